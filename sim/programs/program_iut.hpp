// Ordinary programs as IUTs on the virtual clock.
#pragma once

#include "sim/programs/program_host.hpp"

namespace horolog {

/// Makes factories whose programs, within one run, share a host.
class ProgramFactories {
public:
    /// The run gives the seed.
    explicit ProgramFactories(ProgramHost::Options options) : options_{std::move(options)} {}

    /// `outputs` are the declared names.
    IutFactory make(ProgramSpec spec, LineRules rules, std::vector<std::string> outputs) const;

private:
    ProgramHost::Options options_;
    std::shared_ptr<std::weak_ptr<ProgramHost>> host_ =
        std::make_shared<std::weak_ptr<ProgramHost>>();
};

}  // namespace horolog
