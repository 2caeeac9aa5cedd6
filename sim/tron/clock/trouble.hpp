// What ends a test from outside the tester, and is no fault that the model could show.
#pragma once

#include <cstdint>
#include <string>

#include "models/source/input_error.hpp"
#include "sim/iut/iut.hpp"

namespace horolog::tron {

/// Before the test has started, each kind is an error.
class Trouble : public InputError {
public:
    enum class Kind : std::uint8_t {
        /// A peer has broken the protocol.
        error,
        /// A peer has left.
        lost,
        /// Virtual time has stood still for too long.
        stall,
    };

    Trouble(Kind kind, std::string what) : InputError{{}, std::move(what)}, kind_{kind} {}

    /// Throws an error. Anything else ends the run inconclusive.
    void tell(IutHost& host) const {
        if (kind_ == Kind::error) throw InputError{diagnostic()};
        host.halt(kind_ == Kind::lost ? Halt::lost : Halt::runaway, diagnostic().message);
    }

private:
    Kind kind_;
};

}  // namespace horolog::tron
