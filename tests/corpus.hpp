// Published models, which are not part of the project. HOROLOG_CORPUS names their folder.
#pragma once

#include <boost/test/unit_test.hpp>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace horolog::testing {

/// A precondition for a test case.
inline boost::test_tools::assertion_result has_corpus(boost::unit_test::test_unit_id /*test*/) {
    boost::test_tools::assertion_result found{std::getenv("HOROLOG_CORPUS") != nullptr};
    found.message() << "HOROLOG_CORPUS is not set";
    return found;
}

struct PublishedModel {
    std::filesystem::path path;
    /// symbolic, stopwatch, smc or game.
    std::string kind;

    bool is_symbolic() const { return kind == "symbolic" || kind == "stopwatch"; }
};

inline std::vector<PublishedModel> published_models() {
    const auto folder = std::filesystem::path{std::getenv("HOROLOG_CORPUS")} / "uppaal";
    std::ifstream manifest{folder / "MANIFEST.tsv"};
    std::vector<PublishedModel> models;
    std::string line;
    std::getline(manifest, line);
    while (std::getline(manifest, line)) {
        std::istringstream row{line};
        std::vector<std::string> fields(6);
        for (std::string& field : fields) std::getline(row, field, '\t');
        models.push_back({folder / fields.front(), fields.back()});
    }
    BOOST_TEST_REQUIRE(!models.empty());
    return models;
}

}  // namespace horolog::testing
