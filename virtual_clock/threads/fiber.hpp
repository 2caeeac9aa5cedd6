// A function with a stack of its own, which runs only between resume() and suspend(). It has its
// own errno and its own exceptions in flight, as a real thread has.
#pragma once

#include <functional>
#include <memory>

namespace horolog::threads {

class Fiber {
public:
    /// `body` must not throw. Throws std::bad_alloc if there is no room for the stack.
    explicit Fiber(std::function<void()> body);

    /// An unfinished fiber is abandoned: its stack and all that it refers to stay for ever.
    /// Unwinding it would run foreign destructors, which can block, throw or abort.
    ~Fiber();
    Fiber(const Fiber&) = delete;
    Fiber& operator=(const Fiber&) = delete;

    /// From outside. Returns when the fiber suspends or finishes.
    void resume();
    /// From inside.
    void suspend();
    bool is_finished() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace horolog::threads
