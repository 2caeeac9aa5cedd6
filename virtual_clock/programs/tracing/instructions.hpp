// The instructions by which a program gets the time or random numbers without a system call.
//
// The kernel can make rdtsc fault. Nothing does that for rdrand and rdseed, and few processors can
// hide them from cpuid. Their one common user is std::random_device, so we find them in the code of
// libstdc++, and of static programs, and replace their first byte by one that faults.
#pragma once

#include <optional>

#include "virtual_clock/programs/tracing/tracee.hpp"

namespace horolog::programs {

void trap_random_instructions(const Tracee& tracee, Word code, std::size_t size);
/// Takes the address and number of the program headers.
void trap_random_instructions_of_executable(const Tracee& tracee, Word headers, Word count);

struct Instruction {
    enum class Kind : std::uint8_t { rdtsc, rdtscp, random };
    Kind kind;
    /// The register that takes a random number, as the processor numbers them.
    unsigned target = 0;
};

/// For a thread that stands at a SIGSEGV: the instruction of ours that caused it, if any.
std::optional<Instruction> faulting_instruction(const Tracee& tracee);

/// Steps over the instruction as if it had given `value`.
void complete(Tracee& tracee, Instruction instruction, std::uint64_t value);

}  // namespace horolog::programs
