// A file descriptor that closes itself, and the few questions that we ask of any descriptor.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <utility>

namespace horolog {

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

// These throw std::system_error, and their descriptors close on exec.

struct Pipe {
    Pipe();

    Descriptor reader;
    Descriptor writer;
};

/// A pseudo-terminal that passes bytes unchanged. Most programs flush each line that they write to
/// one, which they do not do for a pipe.
struct Terminal {
    Terminal();

    Descriptor master;
    Descriptor slave;
};

}  // namespace horolog
