// Virtual threads, sleep and the clock, and the ways in which threads end a run.
#include <boost/test/unit_test.hpp>
#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "tests/virtual_clock/virtual_run.hpp"

namespace horolog::testing {
namespace {

using namespace std::chrono_literals;
using this_thread::sleep_for;
using threads::Trouble;

static_assert(std::chrono::is_clock_v<steady_clock>);

std::string three_race() {
    std::string order;
    {
        const auto note = [&](char name) {
            this_thread::sleep_until(steady_clock::time_point{1s});
            order += name;
        };
        const jthread a{note, 'a'};
        const jthread b{note, 'b'};
        const jthread c{note, 'c'};
    }
    return order;
}

BOOST_AUTO_TEST_SUITE(virtual_threads)

BOOST_AUTO_TEST_CASE(time_passes_only_in_sleep_and_exactly) {
    const auto body = [] {
        sleep_for(-5s);
        this_thread::yield();
        sleep_for(std::chrono::duration<double>{0.3});
        this_thread::sleep_until(steady_clock::now() + 24h + 1ns);
        this_thread::sleep_until(steady_clock::time_point{});
        return std::to_string(steady_clock::now().time_since_epoch().count());
    };
    CHECK_RESULTS(body, "86400300000001");
}

BOOST_AUTO_TEST_CASE(the_longest_sleep_is_for_ever_and_no_deadlock) {
    const auto body = [] {
        sleep_for(1s);
        sleep_for(std::chrono::hours::max());
        return "woke";
    };
    CHECK_RESULTS(body, "blocked");
}

BOOST_AUTO_TEST_CASE(a_thread_takes_its_arguments_and_join_waits_for_it) {
    const auto body = [] {
        std::string seen;
        thread worker{[](std::unique_ptr<int> length, std::string& out) {
                          sleep_for(*length * 1ms);
                          out = "done at ";
                      },
                      std::make_unique<int>(4), std::ref(seen)};
        thread moved = std::move(worker);
        BOOST_TEST(moved.get_id() != this_thread::get_id());
        moved.join();
        BOOST_CHECK_THROW(moved.join(), std::system_error);
        return seen + stamp();
    };
    CHECK_RESULTS(body, "done at 4ms");
}

BOOST_AUTO_TEST_CASE(a_detached_thread_runs_on) {
    const auto body = [] {
        std::string seen;
        thread{[&] { sleep_for(2ms), seen = stamp(); }}.detach();
        sleep_for(5ms);
        return seen;
    };
    CHECK_RESULTS(body, "2ms");
}

BOOST_AUTO_TEST_CASE(a_jthread_is_stopped_and_joined_when_it_is_replaced) {
    const auto body = [] {
        jthread worker{[](const std::stop_token& stop) {
            while (!stop.stop_requested()) sleep_for(4ms);
        }};
        sleep_for(5ms);
        worker = jthread{};
        return stamp();
    };
    CHECK_RESULTS(body, "8ms");
}

BOOST_AUTO_TEST_CASE(the_seed_decides_a_race_and_can_give_every_order) {
    CHECK_RESULTS(three_race, "abc", "acb", "bac", "bca", "cab", "cba");
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        std::string first;
        std::string second;
        run_virtually([&] { first = three_race(); }, seed);
        run_virtually([&] { second = three_race(); }, seed);
        BOOST_TEST(first == second);
    }
}

BOOST_AUTO_TEST_CASE(each_thread_has_its_own_errno_and_exception) {
    const auto body = [] {
        std::string seen;
        const auto work = [&](int number) {
            try {
                throw std::runtime_error{std::to_string(number)};
            } catch (...) {
                errno = number;
                sleep_for(number * 1ms);
                const int kept = errno;
                seen += std::to_string(kept) + threads::describe_exception();
            }
        };
        thread one{work, 1};
        thread two{work, 2};
        one.join();
        two.join();
        return seen;
    };
    CHECK_RESULTS(body, "1122");
}

BOOST_AUTO_TEST_CASE(an_exception_that_leaves_a_thread_is_a_crash) {
    const Ending ending = run_virtually([] {
        jthread{"cook", [] { throw std::runtime_error{"burnt"}; }}.join();
    });
    BOOST_TEST((ending.trouble == Trouble::crash));
    BOOST_TEST(ending.what == "thread 'cook' threw: burnt");
}

BOOST_AUTO_TEST_CASE(a_standstill_names_what_each_thread_waits_for) {
    const Ending ending = run_virtually([] {
        mutex guard;
        condition_variable never;
        const jthread waiter{"waiter", [&] {
                                 std::unique_lock lock{guard};
                                 never.wait(lock);
                             }};
    });
    BOOST_TEST((ending.trouble == Trouble::deadlock));
    BOOST_TEST(ending.what ==
               "no thread can go on: main waits to join thread 'waiter'; thread 'waiter' waits for "
               "a notification");
}

BOOST_AUTO_TEST_CASE(endless_activity_names_only_the_busy_threads) {
    const Ending ending = run_virtually([] {
        const jthread idle{"idle", [] { sleep_for(1h); }};
        const auto poll = [] {
            while (steady_clock::now() < steady_clock::time_point{1s}) this_thread::yield();
        };
        const jthread one{"one", poll};
        const jthread two{"two", poll};
    });
    BOOST_TEST((ending.trouble == Trouble::runaway));
    BOOST_TEST(ending.what.starts_with("thread 'one', thread 'two' took over"), ending.what);
}

BOOST_AUTO_TEST_CASE(the_limit_on_steps_starts_afresh_in_each_instant) {
    const Ending ending = run_virtually([] {
        for (std::uint64_t step = 0; step < 2 * threads::max_steps_per_instant; ++step) {
            if (steady_clock::now(); step % 1000 == 0) sleep_for(1ns);
        }
    });
    BOOST_TEST(ending.finished);
}

BOOST_AUTO_TEST_CASE(outside_a_run_whatever_needs_time_is_refused) {
    BOOST_CHECK_THROW(sleep_for(1ms), std::logic_error);
    BOOST_CHECK_THROW(thread{[] {}}, std::logic_error);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace horolog::testing
