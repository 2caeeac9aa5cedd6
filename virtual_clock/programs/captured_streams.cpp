#include "virtual_clock/programs/captured_streams.hpp"

#include <sys/ioctl.h>
#include <termios.h>

#include <cstdlib>

namespace horolog::programs {

CapturedStreams::CapturedStreams() : master_{posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)} {
    if (master_ && unlockpt(master_.get()) == 0) {
        terminal_ = Descriptor{ioctl(master_.get(), TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC)};
    }
    termios settings{};
    if (!terminal_ || tcgetattr(terminal_.get(), &settings) != 0) fail_to("open a pseudo-terminal");
    cfmakeraw(&settings);
    tcsetattr(terminal_.get(), TCSANOW, &settings);
    fstat(terminal_.get(), &identity_);
    fcntl(input_.writer.get(), F_SETFL, O_NONBLOCK);
}

bool CapturedStreams::is_stdout(const struct stat& file) const {
    return file.st_dev == identity_.st_dev && file.st_ino == identity_.st_ino;
}

bool CapturedStreams::flush_input() {
    if (queued_.empty()) return false;
    const ssize_t written = write(input_.writer.get(), queued_.data(), queued_.size());
    if (written <= 0) return false;
    queued_.erase(0, static_cast<std::size_t>(written));
    return true;
}

}  // namespace horolog::programs
