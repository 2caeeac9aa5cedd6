// Exits and waits for children. Clone and exec need no handler, as ptrace reports them.
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "virtual_clock/programs/syscalls/futex.hpp"
#include "virtual_clock/programs/syscalls/handlers.hpp"

namespace horolog::programs {
namespace {

/// We reach a process's descriptors through its leader, so a leader that exits first stays parked
/// until it is the last. To the others it looks gone.
Outcome exit_thread(Call& call) {
    Thread& thread = call.thread;
    if (call.process.threads.size() == 1) return pass();
    if (&thread != call.process.threads.front()) {
        thread.is_leaving = true;
        return pass();
    }
    thread.is_held = true;
    if (const Word address = std::exchange(thread.exit_word, 0)) {
        call.tracee.write(address, 0);
        wake_changed_futexes(call.machine);
    }
    return wait({}, 0);
}

Outcome set_exit_word(Call& call) {
    call.thread.exit_word = call.arguments[0];
    return pass();
}

Outcome no_child_yet(int options) {
    return (options & WNOHANG) != 0 ? fruitless(0) : wait({.topic = Topic::exit}, restart_if_asked);
}

void hide_usage(const Call& call, Word address) {
    if (address != 0) call.tracee.write(address, rusage{});
}

Outcome wait_for_child(Call& call) {
    const long child = call.execute_with(2, call.arguments[2] | WNOHANG);
    if (child == 0) return no_child_yet(call.integer(2));
    if (child > 0) hide_usage(call, call.arguments[3]);
    return result(child);
}

Outcome wait_for_child_information(Call& call) {
    Arguments arguments = call.arguments;
    arguments[2] = call.lend(siginfo_t{});
    arguments[3] |= WNOHANG;
    if (const long failure = call.tracee.execute(call.number, arguments)) return result(failure);
    const auto child = call.tracee.read<siginfo_t>(arguments[2]);
    if (call.arguments[2] != 0) call.tracee.write(call.arguments[2], child);
    if (child.si_pid != 0) {
        hide_usage(call, call.arguments[4]);
        return result(0);
    }
    if (call.integer(0) == P_PIDFD && (call.integer(3) & WNOHANG) == 0 &&
        !File{call.process, call.arguments[1]}.copy.is_blocking()) {
        return fruitless(-EAGAIN);
    }
    return no_child_yet(call.integer(3));
}

}  // namespace

void add_processes(Rules& rules) {
    rules.add({SYS_exit}, exit_thread);
    rules.add({SYS_set_tid_address}, set_exit_word);
    rules.add({SYS_wait4}, wait_for_child);
    rules.add({SYS_waitid}, wait_for_child_information);
}

}  // namespace horolog::programs
