// A file descriptor that closes itself, and the few questions that we ask of any descriptor.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <utility>

namespace horolog::programs {

class Descriptor {
public:
    Descriptor() = default;
    /// A negative number, as a failed call returns, gives an empty one.
    explicit Descriptor(long number) : number_{number < 0 ? -1 : static_cast<int>(number)} {}
    Descriptor(Descriptor&& other) noexcept : number_{std::exchange(other.number_, -1)} {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() {
        if (number_ >= 0) close(number_);
    }

    int get() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }

    /// What poll() reports at this moment.
    short poll_now(short events) const {
        pollfd question{number_, events, 0};
        return poll(&question, 1, 0) > 0 ? question.revents : short{0};
    }

    int flags() const { return fcntl(number_, F_GETFL); }
    bool is_blocking() const { return (flags() & O_NONBLOCK) == 0; }

private:
    int number_ = -1;
};

struct Pipe {
    /// Both ends close on exec. Throws SupervisorError.
    Pipe();

    Descriptor reader;
    Descriptor writer;
};

/// Keeps a file from blocking while it lives. The flag is shared by all copies of a descriptor, so
/// it holds for the program too.
class NonBlocking {
public:
    explicit NonBlocking(const Descriptor& file) : number_{file.get()}, flags_{file.flags()} {
        if ((flags_ & O_NONBLOCK) == 0) fcntl(number_, F_SETFL, flags_ | O_NONBLOCK);
    }
    ~NonBlocking() {
        if ((flags_ & O_NONBLOCK) == 0) fcntl(number_, F_SETFL, flags_);
    }
    NonBlocking(const NonBlocking&) = delete;
    NonBlocking& operator=(const NonBlocking&) = delete;

private:
    int number_;
    int flags_;
};

/// Throws a SupervisorError that reads "cannot `action`: " and the text of errno.
[[noreturn]] void fail_to(const char* action);

}  // namespace horolog::programs
