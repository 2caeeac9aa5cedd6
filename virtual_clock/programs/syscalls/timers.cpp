#include "virtual_clock/programs/syscalls/timers.hpp"

#include <sys/syscall.h>
#include <sys/time.h>

#include <algorithm>
#include <climits>

#include "virtual_clock/programs/syscalls/handlers.hpp"

namespace horolog::programs {
namespace {

using namespace std::chrono_literals;

/// Reads an itimerspec or an itimerval. An absolute time counts from `origin`.
template <typename Setting>
std::optional<Countdown> read_countdown(const Call& call, Word address, Duration elapsed,
                                        std::optional<Duration> origin = {}) {
    const auto setting = call.tracee.read<Setting>(address);
    const auto value = to_duration(setting.it_value);
    const auto interval = to_duration(setting.it_interval);
    if (!value || !interval) return std::nullopt;
    if (*value == 0ns) return Countdown{};
    return Countdown{origin ? *value - *origin : saturated_sum(elapsed, *value), *interval};
}

void report(const Call& call, Word address, const Countdown& countdown, Duration elapsed) {
    if (address == 0) return;
    call.tracee.write(address, itimerspec{to_timespec(countdown.interval),
                                          to_timespec(countdown.remaining(elapsed))});
}

/// Serves timer_settime and timerfd_settime, whose flags for an absolute time are the same.
long set_countdown(Call& call, Countdown& countdown, Duration elapsed, Duration origin) {
    const bool is_absolute = (call.integer(1) & TIMER_ABSTIME) != 0;
    const auto next = read_countdown<itimerspec>(
        call, call.arguments[2], elapsed, is_absolute ? std::optional{origin} : std::nullopt);
    if (!next) return -EINVAL;
    report(call, call.arguments[3], countdown, elapsed);
    countdown = *next;
    return 0;
}

// Timers that send a signal

void fire(Machine& machine, Process& process, int key, SignalTimer& timer) {
    if (!timer.origin || timer.signal == 0) return;
    const long count = timer.countdown.take_expirations(process.program.clock.elapsed(machine.now));
    if (count == 0) return;
    machine.signals_sent = true;
    if (key < 0) {
        kill(process.id, timer.signal);
        return;
    }
    // A timer has at most one signal queued. Further expirations are its overrun.
    SignalSet pending = process.threads.front()->tracee.shared_signals();
    for (const Thread* thread : process.threads) {
        if (thread->tracee.id() == timer.thread) pending = thread->tracee.own_signals();
    }
    const bool is_shared_signal = std::ranges::count_if(process.timers, [&](const auto& entry) {
                                      return entry.second.signal == timer.signal;
                                  }) > 1;
    const bool is_queued = (pending & signal_bit(timer.signal)) != 0 && !is_shared_signal;
    timer.overrun = static_cast<int>(
        std::min<long>(is_queued ? timer.overrun + count : count - 1, DELAYTIMER_MAX));
    if (is_queued) return;

    siginfo_t signal{};
    signal.si_signo = timer.signal;
    signal.si_code = SI_TIMER;
    signal.si_timerid = key;
    signal.si_overrun = timer.overrun;
    signal.si_value = timer.value;
    if (timer.thread != 0) {
        syscall(SYS_rt_tgsigqueueinfo, process.id, timer.thread, timer.signal, &signal);
    } else {
        syscall(SYS_rt_sigqueueinfo, process.id, timer.signal, &signal);
    }
}

SignalTimer& interval_timer(Call& call, int which) {
    SignalTimer& timer = call.process.timers[Process::timer_key(which)];
    if (which == ITIMER_REAL) timer.origin = 0ns;
    return timer;
}

Duration elapsed_for(const Call& call, const SignalTimer& timer) {
    return timer.origin ? call.elapsed() : 0ns;
}

Outcome set_alarm(Call& call) {
    Countdown& countdown = interval_timer(call, ITIMER_REAL).countdown;
    const Duration left = countdown.remaining(call.elapsed());
    const std::chrono::seconds delay{static_cast<unsigned>(call.arguments[0])};
    countdown = delay == 0s ? Countdown{} : Countdown{saturated_sum(call.elapsed(), delay)};
    return result(left == 0ns ? 0 : std::max<long>((left + 500ms) / 1s, 1));
}

Outcome use_interval_timer(Call& call) {
    if (call.integer(0) < ITIMER_REAL || call.integer(0) > ITIMER_PROF) return result(-EINVAL);
    SignalTimer& timer = interval_timer(call, call.integer(0));
    const Duration elapsed = elapsed_for(call, timer);
    const itimerval old{to_timeval(timer.countdown.interval),
                        to_timeval(timer.countdown.remaining(elapsed))};
    const bool sets = call.number == SYS_setitimer;
    if (sets) {
        const auto next = call.arguments[1] == 0
                              ? Countdown{}
                              : read_countdown<itimerval>(call, call.arguments[1], elapsed);
        if (!next) return result(-EINVAL);
        timer.countdown = *next;
    }
    if (const Word address = call.arguments[sets ? 2 : 1]) call.tracee.write(address, old);
    return sets ? result(0) : fruitless(0);
}

Outcome create_timer(Call& call) {
    const clockid_t clock = call.integer(0);
    const int key = call.process.timers_created;
    SignalTimer timer{.origin = call.process.program.clock.origin(clock), .value = {key}};
    if (!timer.origin && !is_cpu_clock(clock)) return result(-EINVAL);
    if (call.arguments[1] != 0) {
        const auto event = call.tracee.read<sigevent>(call.arguments[1]);
        const bool is_silent = event.sigev_notify == SIGEV_NONE;
        if (!is_silent && (event.sigev_signo <= 0 || event.sigev_signo >= NSIG)) {
            return result(-EINVAL);
        }
        timer.signal = is_silent ? 0 : event.sigev_signo;
        timer.value = event.sigev_value;
        if (event.sigev_notify == SIGEV_THREAD_ID) {
            for (const Thread* thread : call.process.threads) {
                const pid_t id = thread->tracee.id();
                if (inner_id(id) == event._sigev_un._tid) timer.thread = id;
            }
            if (timer.thread == 0) return result(-EINVAL);
        }
    }
    call.tracee.write(call.arguments[2], key);
    call.process.timers.emplace(call.process.timers_created++, timer);
    return result(0);
}

Outcome use_timer(Call& call) {
    const auto found = call.process.timers.find(call.integer(0));
    if (call.integer(0) < 0 || found == call.process.timers.end()) return result(-EINVAL);
    SignalTimer& timer = found->second;
    const Duration elapsed = elapsed_for(call, timer);
    switch (call.number) {
        case SYS_timer_getoverrun: return result(timer.overrun);
        case SYS_timer_delete: call.process.timers.erase(found); return result(0);
        case SYS_timer_gettime:
            report(call, call.arguments[1], timer.countdown, elapsed);
            return fruitless(0);
        default: break;
    }
    const long outcome = set_countdown(call, timer.countdown, elapsed, timer.origin.value_or(0ns));
    fire(call.machine, call.process, found->first, timer);
    return {.kind = Outcome::Kind::result, .value = outcome, .yields = call.machine.signals_sent};
}

// Timer descriptors

Instant deadline_of(const TimerFile& timer) {
    return timer.is_raised ? Instant::max() : timer.clock->when(timer.countdown.expiry);
}

void raise_if_due(const Machine& machine, TimerFile& timer) {
    if (deadline_of(timer) > machine.now) return;
    timer.stand_in.raise();
    timer.is_raised = true;
}

void lower(Call& call, TimerFile& timer) {
    if (std::exchange(timer.is_raised, false)) StandIn::lower(call.file().copy);
}

Outcome open_timer_file(Call& call) {
    const ProgramClock& clock = call.process.program.clock;
    const auto origin = clock.origin(call.integer(0));
    if (!origin || (call.integer(1) & ~(O_CLOEXEC | O_NONBLOCK)) != 0) return result(-EINVAL);
    std::vector<TimerFile>& files = call.machine.timer_files;
    std::erase_if(files, [](const TimerFile& file) { return file.stand_in.is_closed(); });
    StandIn stand_in = call.open_stand_in(call.integer(1));
    const int number = stand_in.number;
    if (number >= 0) files.push_back({std::move(stand_in), &clock, *origin});
    return result(number);
}

Outcome use_timer_file(Call& call) {
    TimerFile* timer = find_timer_file(call.machine, call.file());
    if (timer == nullptr) return result(call.file() ? -EINVAL : -EBADF);
    if (call.number == SYS_timerfd_gettime) {
        report(call, call.arguments[1], timer->countdown, call.elapsed());
        return fruitless(0);
    }
    const long outcome = set_countdown(call, timer->countdown, call.elapsed(), timer->origin);
    if (outcome == 0) lower(call, *timer);
    raise_if_due(call.machine, *timer);
    return result(outcome);
}

}  // namespace

Instant next_timer(const Machine& machine) {
    Instant first = Instant::max();
    for (const TimerFile& timer : machine.timer_files) first = std::min(first, deadline_of(timer));
    for (const Process& process : machine.processes) {
        for (const auto& [key, timer] : process.timers) {
            if (!timer.origin || timer.signal == 0) continue;
            first = std::min(first, process.program.clock.when(timer.countdown.expiry));
        }
    }
    return first;
}

void fire_timers(Machine& machine) {
    for (TimerFile& timer : machine.timer_files) raise_if_due(machine, timer);
    for (Process& process : machine.processes) {
        try {
            for (auto& [key, timer] : process.timers) fire(machine, process, key, timer);
        } catch (const Gone&) {
            // The next look at its signals buries it.
        }
    }
}

TimerFile* find_timer_file(Machine& machine, const File& file) {
    if (!file.is_socket()) return nullptr;
    for (TimerFile& timer : machine.timer_files) {
        if (timer.stand_in.inode == file.status.st_ino) return &timer;
    }
    return nullptr;
}

Outcome read_timer_file(Call& call, TimerFile& timer, const Transfer& transfer) {
    if (transfer.size() < sizeof(std::uint64_t)) return result(-EINVAL);
    const long count = timer.countdown.take_expirations(timer.clock->elapsed(call.machine.now));
    if (count == 0) {
        return call.file().copy.is_blocking() ? call.wait_for_file(POLLIN) : fruitless(-EAGAIN);
    }
    lower(call, timer);
    return result(
        transfer.scatter(call.tracee, {reinterpret_cast<const char*>(&count), sizeof count}));
}

void add_timers(Rules& rules) {
    rules.add({SYS_alarm}, set_alarm);
    rules.add({SYS_setitimer, SYS_getitimer}, use_interval_timer);
    rules.add({SYS_timer_create}, create_timer);
    rules.add({SYS_timer_settime, SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete},
              use_timer);
    rules.add({SYS_timerfd_create}, open_timer_file);
    rules.add({SYS_timerfd_settime, SYS_timerfd_gettime}, use_timer_file);
}

}  // namespace horolog::programs
