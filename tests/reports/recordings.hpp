// Traces of the echo model, written out so that what a report must show is known.
#pragma once

#include <boost/test/unit_test.hpp>

#include "tests/end_to_end/small_models.hpp"

namespace horolog::testing {

inline bool holds(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

class Recordings : public Echo {
public:
    static constexpr const char* header =
        R"j({"format":"horolog-trace","version":1,"seed":7,"bench":{"model":"echo.xta",)j"
        R"j("inputs":["ping(v)"],"outputs":["pong(w)"]}})j"
        "\n";
    static constexpr const char* exchange = R"({"t":1000000,"in":"ping","values":[3]}
{"t":4000000,"out":"pong","values":[3]}
)";

    Recordings() {
        const std::string start = std::string{header} + exchange;
        write("good.jsonl", start + R"({"t":9000000,"end":true,"verdict":"pass"})" + "\n");
        write("early.jsonl", start + R"({"t":10000000,"in":"ping","values":[1]}
{"t":11000001,"out":"pong","values":[1]}
{"t":11000001,"end":true,"verdict":"fail"}
)");
        write("crash.jsonl", start + R"({"t":5000000,"end":true,"verdict":"fail",)" +
                                 R"("reason":"the IUT crashed"})" + "\n");
        write("links.jsonl",
              R"({"t":1000,"from":"a.up","to":"b.down","values":[-2],"arrives":[3500,9000]}
{"t":2000,"from":"a.up","to":"b.down","values":[5],"arrives":[]}
{"t":4000,"out":"done"}
)");
        write("odd.jsonl",
              R"j({"t":1,"out":"</script><img src=x onerror=document.title='run'> $end & \u0001"}
{"t":2,"out":"a b"}
{"t":3,"out":"a_b"}
{"t":4,"end":true,"verdict":"fail","reason":"]]><!-- \u0000 \uffff \u001b[31m $end @script@"}
)j");
    }

    /// Shard `index` of 3, of seeds 1 to 6. Those from 5 on fail alike.
    void write_shard(int index) const {
        std::string text = R"({"format":"horolog-campaign","version":1,"subject":"echo",)"
                           R"("fingerprint":"f","seeds":[1,6],"bench":{},"shard":[)" +
                           std::to_string(index) + ",3]}\n";
        for (const int seed : {index, index + 3}) {
            text += R"({"inputs":2,"outputs":2,"end_ns":11000001,"seed":)" + std::to_string(seed);
            text += seed < 5 ? R"(,"verdict":"pass","cause":"none","reason":""})"
                             : R"j(,"verdict":"fail","cause":"early","trace":"early.jsonl",)j"
                               R"j("reason":"output 'pong(1)' is too early"})j";
            text += "\n";
        }
        write("shard" + std::to_string(index) + ".jsonl", text);
    }

    /// Runs a command that must exit with `code`.
    Run expect(int code, const std::string& arguments) const {
        Run done = run(arguments);
        BOOST_TEST_REQUIRE(done.code == code, arguments << " gives " << done.code << ":\n"
                                                        << done.out << done.err);
        return done;
    }
};

}  // namespace horolog::testing
