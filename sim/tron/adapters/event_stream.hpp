// The test phase of SocketAdapter's protocol: events and acknowledgements, split at any byte.
#pragma once

#include <functional>
#include <span>

#include "sim/tron/adapters/configuration.hpp"
#include "sim/tron/clock/mailbox.hpp"

namespace horolog::tron {

inline constexpr std::string_view acknowledgement{"\x80\0\0\x01", 4};

std::string encode_event(std::int32_t id, std::span<const std::int32_t> values);

class EventStream {
public:
    struct Listener {
        std::function<void(Mailbox::Output)> output;
        std::function<void()> acknowledged;
    };

    EventStream(const Configuration& configuration, Listener listener)
        : configuration_{configuration}, listener_{std::move(listener)} {}

    /// Throws Trouble as soon as the bytes cannot be the start of a message.
    void feed(std::string_view bytes);

    bool is_within_message() const { return !unread_.empty(); }

    /// What it means that no more bytes come.
    Trouble end() const;

private:
    /// Gives its size, or 0 if it is not whole yet.
    std::size_t take_message(std::string_view bytes);

    const Configuration& configuration_;
    Listener listener_;
    std::string unread_;
};

}  // namespace horolog::tron
