// What the C++ run time does for each real thread, done for each virtual one: it has its own
// thread_local variables, and waits while another initialises a function's static variable.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <vector>

namespace horolog::threads {

struct ThreadLocals {
    /// Latest first, on the thread itself.
    void run_destructors();

    /// By the loader's number for the library. Each has room to spare for alignment.
    std::map<std::size_t, std::vector<std::byte>> blocks;
    std::vector<std::function<void()>> destructors;
};

/// Turns this on for the code of one library, given its handle from dlopen. thread_local variables
/// stay shared where the compiler does not reach them through __tls_get_addr, as on ARM.
void support_locals(void* library);

}  // namespace horolog::threads
