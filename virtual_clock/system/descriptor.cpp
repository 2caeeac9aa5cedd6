#include "virtual_clock/system/descriptor.hpp"

#include <sys/ioctl.h>
#include <termios.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace horolog {

Pipe::Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw std::system_error{errno, std::generic_category(), "cannot make a pipe"};
    }
    reader = Descriptor{ends[0]};
    writer = Descriptor{ends[1]};
}

Terminal::Terminal() : master{posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)} {
    if (master && unlockpt(master.get()) == 0) {
        slave = Descriptor{ioctl(master.get(), TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC)};
    }
    termios settings{};
    if (!slave || tcgetattr(slave.get(), &settings) != 0) {
        throw std::system_error{errno, std::generic_category(), "cannot open a pseudo-terminal"};
    }
    cfmakeraw(&settings);
    tcsetattr(slave.get(), TCSANOW, &settings);
}

}  // namespace horolog
