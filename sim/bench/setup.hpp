// A bench with its model loaded and its defaults filled in. Many runs can share one.
#pragma once

#include <memory>
#include <vector>

#include "models/interface/specification.hpp"
#include "sim/bench/bench.hpp"
#include "sim/iut/iut.hpp"

namespace horolog {

struct Setup {
    /// Throws InputError.
    explicit Setup(Bench chosen);

    /// Its duration and resolution are set.
    Bench bench;
    std::shared_ptr<const Specification> specification;
    /// About the model, its partition and the options.
    std::vector<Diagnostic> warnings;

    Duration duration() const { return *bench.duration; }
    Duration tick() const { return *bench.resolution; }

    /// Throws InputError if no input or output is declared.
    void require_interface() const;

    /// The approximations that a verdict rests on, by name.
    std::vector<std::string> approximations() const;
};

/// Builds the bench's IUT. Throws InputError if it has none, or it cannot be loaded.
IutFactory make_iut(const Setup& setup);

}  // namespace horolog
