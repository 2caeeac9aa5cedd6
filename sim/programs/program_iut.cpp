#include "sim/programs/program_iut.hpp"

namespace horolog {
namespace {

class LoneProgram : public Iut {
public:
    LoneProgram(const IutContext& context, ProgramHost::Options options, ProgramSpec spec,
                std::vector<std::string> outputs)
        : host_{context.kernel, std::move(options)},
          program_{host_.add(std::move(spec), context.host, std::move(outputs))} {}

    void input(std::string_view name, std::span<const std::int32_t> values) override {
        program_->input(name, values);
    }

    bool is_due() const override { return program_->is_due(); }
    bool buffers_inputs() const override { return program_->buffers_inputs(); }
    Duration added_delay() const override { return program_->added_delay(); }
    std::string hindrance() const override { return program_->hindrance(); }

private:
    ProgramHost host_;
    std::unique_ptr<Iut> program_;
};

}  // namespace

IutFactory program_iut(ProgramSpec spec, std::vector<std::string> outputs,
                       ProgramHost::Options options) {
    return [spec = std::move(spec), outputs = std::move(outputs),
            options = std::move(options)](const IutContext& context) {
        ProgramSpec chosen = spec;
        for (const auto& [name, value] : context.settings) chosen.environment[name] = value;
        ProgramHost::Options seeded = options;
        seeded.seed = context.seed;
        seeded.supervising = [&host = context.host](bool runs) { host.own_code_runs(runs); };
        return std::make_unique<LoneProgram>(context, std::move(seeded), std::move(chosen), outputs);
    };
}

}  // namespace horolog
