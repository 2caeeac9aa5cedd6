#include "sim/programs/program_iut.hpp"

namespace horolog {

IutFactory ProgramFactories::make(ProgramSpec spec, LineRules rules,
                                  std::vector<std::string> outputs) const {
    return [*this, spec = std::move(spec), rules = std::move(rules),
            outputs = std::move(outputs)](const IutContext& context) {
        std::shared_ptr<ProgramHost> host = host_->lock();
        if (!host) {
            ProgramHost::Options options = options_;
            options.seed = context.seed;
            options.supervising = [&run = context.host](bool runs) { run.own_code_runs(runs); };
            *host_ = host = std::make_shared<ProgramHost>(context.kernel, std::move(options));
        }
        return host->add(spec, {spec.name(), rules, outputs, context.host}, context.drift);
    };
}

}  // namespace horolog
