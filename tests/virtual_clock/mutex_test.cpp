// Virtual mutexes, under the standard library's locks.
#include <boost/test/unit_test.hpp>

#include "tests/virtual_clock/virtual_run.hpp"

namespace horolog::testing {
namespace {

using namespace std::chrono_literals;
using this_thread::sleep_for;

/// Two threads each add one to a count, with a switch between reading and writing.
std::string count_in_two_threads(bool locked) {
    mutex guard;
    int count = 0;
    const auto add = [&] {
        std::unique_lock lock{guard, std::defer_lock};
        if (locked) lock.lock();
        const int read = count;
        this_thread::yield();
        count = read + 1;
    };
    thread other{add};
    add();
    other.join();
    return std::to_string(count);
}

BOOST_AUTO_TEST_SUITE(virtual_mutexes)

BOOST_AUTO_TEST_CASE(a_mutex_prevents_a_lost_update) {
    CHECK_RESULTS([] { return count_in_two_threads(false); }, "1", "2");
    CHECK_RESULTS([] { return count_in_two_threads(true); }, "2");
}

BOOST_AUTO_TEST_CASE(a_timed_mutex_gives_up_at_its_deadline_or_is_had_on_release) {
    const auto body = [] {
        timed_mutex guard;
        const jthread holder{[&] {
            const std::lock_guard lock{guard};
            sleep_for(10ms);
        }};
        sleep_for(1ms);
        BOOST_TEST(!guard.try_lock());
        BOOST_TEST(!guard.try_lock_for(2ms));
        const std::string gave_up = stamp();
        const std::unique_lock lock{guard, steady_clock::now() + 1h};
        BOOST_TEST(lock.owns_lock());
        return gave_up + " " + stamp();
    };
    CHECK_RESULTS(body, "3ms 10ms");
}

BOOST_AUTO_TEST_CASE(a_recursive_mutex_is_free_after_its_last_unlock) {
    const auto body = [] {
        recursive_timed_mutex guard;
        const jthread holder{[&] {
            const std::lock_guard outer{guard};
            {
                const std::unique_lock inner{guard, 1ms};
                sleep_for(2ms);
            }
            sleep_for(3ms);
        }};
        sleep_for(1ms);
        const std::lock_guard lock{guard};
        return stamp();
    };
    CHECK_RESULTS(body, "5ms");
}

BOOST_AUTO_TEST_CASE(a_scoped_lock_takes_mutexes_in_any_order) {
    const auto body = [] {
        mutex first;
        recursive_mutex second;
        thread other{[&] {
            const std::scoped_lock lock{first, second};
            sleep_for(1ms);
        }};
        {
            const std::scoped_lock lock{second, first};
            sleep_for(1ms);
        }
        other.join();
        return stamp();
    };
    CHECK_RESULTS(body, "2ms");
}

BOOST_AUTO_TEST_CASE(some_seeds_find_a_wrong_order_of_locking_and_name_the_cycle) {
    const auto body = [] {
        mutex first;
        mutex second;
        const auto take = [](mutex& outer, mutex& inner) {
            const std::lock_guard held{outer};
            const std::lock_guard wanted{inner};
        };
        const jthread other{"other", [&] { take(first, second); }};
        take(second, first);
        return "fine";
    };
    CHECK_RESULTS(body, "fine",
                  "main waits for a mutex held by thread 'other'; thread 'other' waits for a mutex "
                  "held by main",
                  "thread 'other' waits for a mutex held by main; main waits for a mutex held by "
                  "thread 'other'");
}

BOOST_AUTO_TEST_CASE(misuse_of_a_mutex_is_named) {
    const auto what = [](void (*use)(mutex&)) {
        mutex guard;
        return run_virtually([&] { use(guard); }).what;
    };
    BOOST_TEST(what([](mutex& guard) { guard.lock(), guard.lock(); }) ==
               "main waits for a mutex held by itself");
    BOOST_TEST(what([](mutex& guard) { guard.unlock(); }) ==
               "main unlocked a mutex that it does not hold");
    BOOST_TEST(what([](mutex& guard) {
                   thread{"gone", [&] { guard.lock(); }}.join();
                   guard.lock();
               }) == "main waits for a mutex held by thread 'gone', which has ended");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(virtual_condition_variables)

using Conditions = std::tuple<condition_variable, condition_variable_any>;

BOOST_AUTO_TEST_CASE_TEMPLATE(a_wait_with_a_predicate_loses_no_wake_up, Condition, Conditions) {
    const auto body = [] {
        mutex guard;
        Condition changed;
        bool ready = false;
        const jthread notifier{[&] {
            std::unique_lock lock{guard};
            ready = true;
            lock.unlock();
            changed.notify_one();
        }};
        std::unique_lock lock{guard};
        changed.wait(lock, [&] { return ready; });
        return stamp();
    };
    CHECK_RESULTS(body, "0ms");
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_bare_wait_can_lose_one, Condition, Conditions) {
    const auto body = [] {
        mutex guard;
        Condition changed;
        const jthread notifier{[&] { changed.notify_one(); }};
        std::unique_lock lock{guard};
        const bool timed_out = changed.wait_for(lock, 9ms) == std::cv_status::timeout;
        return (timed_out ? "timeout at " : "woken at ") + stamp();
    };
    CHECK_RESULTS(body, "timeout at 9ms", "woken at 0ms");
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_timed_wait_keeps_its_deadline, Condition, Conditions) {
    const auto body = [] {
        mutex guard;
        Condition changed;
        int count = 0;
        const jthread notifier{[&] {
            for (; count < 9; changed.notify_all()) {
                sleep_for(2ms);
                ++count;
            }
        }};
        std::unique_lock lock{guard};
        BOOST_TEST(!changed.wait_for(lock, 5ms, [&] { return count == 4; }));
        const std::string gave_up = stamp();
        BOOST_TEST(
            changed.wait_until(lock, steady_clock::time_point::max(), [&] { return count == 4; }));
        return gave_up + " " + stamp();
    };
    CHECK_RESULTS(body, "5ms 8ms");
}

BOOST_AUTO_TEST_CASE_TEMPLATE(the_seed_picks_whom_notify_one_wakes, Condition, Conditions) {
    const auto body = [] {
        mutex guard;
        Condition changed;
        std::string log;
        const auto wait = [&](const char* name) {
            std::unique_lock lock{guard};
            changed.wait(lock);
            log += stamp() == "1ms" ? name : "+";
        };
        {
            const jthread a{wait, "a"}, b{wait, "b"}, c{wait, "c"};
            sleep_for(1ms);
            changed.notify_one();
            sleep_for(1ms);
            changed.notify_all();
        }
        return log;
    };
    CHECK_RESULTS(body, "a++", "b++", "c++");
}

BOOST_AUTO_TEST_CASE(a_request_to_stop_ends_a_wait_whenever_it_comes) {
    const auto body = [] {
        recursive_mutex guard;
        condition_variable_any changed;
        jthread{[&](const std::stop_token& stop) {
            std::unique_lock lock{guard};
            BOOST_TEST(!changed.wait_for(lock, stop, 1h, [] { return false; }));
        }} = jthread{};
        return stamp();
    };
    CHECK_RESULTS(body, "0ms");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace horolog::testing
