// Keeps the kernel in step with a virtual clock that other threads share. The kernel moves only to
// times that the clock has reached, and the tester acts only once those threads are all blocked.
#pragma once

#include <memory>

#include "sim/iut/iut.hpp"
#include "sim/tron/clock/mailbox.hpp"

namespace horolog::tron {

/// The outputs in the mailbox count as the IUT's. The mailbox has a clock, and outlives the result.
std::unique_ptr<Iut> follow_clock(std::unique_ptr<Iut> iut, const IutContext& context,
                                  Mailbox& mailbox);

}  // namespace horolog::tron
