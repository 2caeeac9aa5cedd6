#include "tests/end_to_end/command.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

namespace horolog::testing {

namespace fs = std::filesystem;

fs::path source_dir() { return HOROLOG_SOURCE_DIR; }
fs::path build_dir() { return HOROLOG_BUILD_DIR; }

std::vector<Record> parse_records(const std::string& lines) {
    std::vector<Record> records;
    std::istringstream stream{lines};
    for (std::string line; std::getline(stream, line);) {
        Record& record = records.emplace_back();
        const nlohmann::json object = nlohmann::json::parse(line);
        for (const auto& [key, value] : object.items()) {
            record[key] = value.is_string() ? value.get<std::string>() : value.dump();
        }
    }
    return records;
}

Record Run::record() const {
    const std::vector<Record> all = records();
    if (all.size() != 1) throw std::runtime_error{"expected one result, got: " + out + err};
    return all.front();
}

Scratch::Scratch() {
    std::string name = fs::temp_directory_path() / "horolog-test-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error{"cannot make " + name};
    folder_ = name;
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

void Scratch::write(const std::string& name, const std::string& text) const {
    fs::create_directories((folder_ / name).parent_path());
    std::ofstream{folder_ / name, std::ios::binary} << text;
}

std::string Scratch::read(const std::string& name) const {
    std::ifstream file{folder_ / name, std::ios::binary};
    if (!file) throw std::runtime_error{"cannot read " + name};
    return {std::istreambuf_iterator<char>{file}, {}};
}

Run Scratch::horolog(const std::vector<std::string>& arguments) const {
    std::vector<std::string> words{build_dir() / "bin/horolog"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return execute(std::move(words));
}

Run Scratch::shell(const std::string& command) const {
    return execute({"/bin/bash", "-ec", "PATH=\"$0:$PATH\"; " + command, build_dir() / "bin"});
}

Run Scratch::execute(std::vector<std::string> words) const {
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);

    const pid_t child = ::fork();
    if (child == 0) {
        if (::chdir(folder_.c_str()) != 0) ::_exit(127);
        ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        ::dup2(::open(".out", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), STDOUT_FILENO);
        ::dup2(::open(".err", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), STDERR_FILENO);
        ::execv(argv[0], argv.data());
        ::_exit(127);
    }
    int status = 0;
    rusage usage{};
    ::wait4(child, &status, 0, &usage);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read(".out"),
            read(".err"), usage.ru_maxrss};
}

}  // namespace horolog::testing
