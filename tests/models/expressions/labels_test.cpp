#include <boost/test/unit_test.hpp>

#include "tests/models/model_text.hpp"

namespace horolog::model_text {
namespace {

struct Case {
    const char* text;
    const char* expected;
};

struct UpdateCase {
    const char* declarations;
    const char* update;
    const char* expected;
};

Network with_update(const std::string& declarations, const std::string& update) {
    return read_xta(one_edge("int n; clock x, y; " + declarations, "assign " + update + ";"));
}

void check_updates(std::initializer_list<UpdateCase> cases) {
    for (const UpdateCase& one : cases) {
        BOOST_TEST_CONTEXT(one.declarations << " / " << one.update) {
            BOOST_CHECK_EQUAL(effect(with_update(one.declarations, one.update)), one.expected);
        }
    }
}

std::string slot_names(const Network& network, const std::vector<SlotId>& ids) {
    std::vector<Slot> slots;
    slots.reserve(ids.size());
    for (const SlotId id : ids) slots.push_back(network.slots[id]);
    return names(slots);
}

BOOST_AUTO_TEST_SUITE(labels)

BOOST_AUTO_TEST_CASE(operators_mean_and_group_as_in_uppaal) {
    for (const Case& one : std::initializer_list<Case>{
             {"-7 / 2", "n=-3"},
             {"-7 % 2", "n=-1"},
             {"010", "n=10"},
             {"2 ** 3 ** 2", "n=64"},
             {"1 << 2 <? 3", "n=3"},
             {"2 == true", ""},
             {"not 0 + 1", "n=2"},
             {"0 imply 0 imply 0", ""},
             {"2 xor 1", ""},
             {"sum (i : int[1,3]) i <= 2", "n=2"},
             {"sum (i : int[1,100]) i", "n=5050"},
             {"forall (i : int[1,0]) false", "n=1"},
             {"abs(-4) + INT8_MAX", "n=131"},
             {"100000 * 3 / 1000", "n=300"},
             {"-2147483648 < 0", "n=1"},
             {"n != 0 && 1 / n", ""},
         }) {
        check_updates({{"", ("n = " + std::string{one.text}).c_str(), one.expected}});
    }
}

BOOST_AUTO_TEST_CASE(updates_run_from_left_to_right) {
    check_updates({
        {"int m;", "n := 2, m = n * 2, n += m", "n=6 m=4"},
        {"int m;", "m = n++, m += ++n", "n=2 m=2"},
        {"int m;", "(n == 0 ? m : n) = 3", "m=3"},
        {"", "++(n = 4)", "n=5"},
        {"bool b;", "b = 5", "b=1"},
        {"", "x = 0, n = 3, y = n, x = 2", "n=3 x:=0 y:=3 x:=2"},
        {"", "x = y = 1", "y:=1 x:=1"},
        {"void f() { x = 7; }", "f(), x = 0", "x:=7 x:=0"},
    });
}

BOOST_AUTO_TEST_CASE(arrays_and_structs_are_values) {
    check_updates({
        {"int a[2] = {1, 2}, b[2];", "b = a, a[0] = 5, n = a == b", "a[0]=5 b[0]=1 b[1]=2"},
        {"typedef int[3,4] id; int a[id];", "a[3] = 1", "a[3]=1"},
        {"const int t[2][3] = {{1, 2, 3}, {4, 5, 6}};", "n = t[n + 1][n + 2]", "n=6"},
        {"struct { int a; bool b[2]; } s = {b: {1, 0}, a: 3};", "n = s.a + s.b[0]", "n=4"},
        {"struct { int a; clock c; } s[2];", "s[n + 1].c = 4, s[1].a = 2", "s[1].a=2 s[1].c:=4"},
        {"typedef scalar[3] S; S s; int a[S];", "a[s] = 1", "a[0]=1"},
    });
}

BOOST_AUTO_TEST_CASE(functions_take_values_and_references) {
    check_updates({
        {"int a[2]; void f(int v[2]) { v[0] = 1; n = v[0]; }", "f(a)", "n=1"},
        {"int a[2]; void f(int &v[2]) { v[1] = 1; }", "f(a)", "a[1]=1"},
        {"void f(clock &c) { c = 2; }", "f(y)", "y:=2"},
        {"int f(const int &v) { return v + 1; }", "n = f(2 * 3)", "n=7"},
        {"int f(int a, int b) { return a * 10 + b; }", "n = f(n + 1, f(n + 2, 3))", "n=33"},
        {"int f() { int k; return ++k + n; }", "n = f(), n = f()", "n=2"},
        {"typedef struct { int a; } T; T f(int v) { T t = {v}; return t; }",
         "n = 5 + (f(n) == f(n + 1))", "n=5"},
        {"int f() { for (i : int[0,9]) if (i * i > 20 + n) return i; return 0; }", "n = f()",
         "n=5"},
        {"void f() { int i; for (i = 0; i < 4; i++) n += i; do n *= 2; while (false); }", "f()",
         "n=12"},
        {"void f() { if (n == 1) n = 5; else if (n == 0) n = 6; else n = 7; }", "f()", "n=6"},
        {"void f() { if (n == 0) if (n == 1) n = 5; else n = 6; }", "f()", "n=6"},
        {"int abs(int v) { return 9; } int sum = 1;", "n = abs(1) + sum", "n=10"},
        {"int f(int v) { return 2 * v; } const int N = f(2); int a[N];", "a[N - 1] = N", "a[3]=4"},
    });
}

BOOST_AUTO_TEST_CASE(a_run_time_error_names_its_place_and_cause) {
    for (const UpdateCase& one : std::initializer_list<UpdateCase>{
             {"", "n = 32768", "5:8: error: the value 32768 is outside the range [-32768, 32767]"},
             {"int a[2];", "a[n + 2] = 0", "5:10: error: the index 2 is outside"},
             {"int a[int[1,2]];", "a[0] = 0", "the index 0 is outside the array's range [1, 2]"},
             {"", "n = 1 / n", "5:14: error: division by zero"},
             {"", "n = 1 << n - 1", "shift by a negative count"},
             {"", "n = (n + 65536) * 65536 * 0", "does not fit 32 bits"},
             {"", "x = n - 1", "a clock cannot be given the negative value -1"},
             {"void f(int[0,1] v) {}", "f(2)", "the range [0, 1] of 'v'"},
             {"int[0,1] f() { return 2; }", "f()", "the range [0, 1] of 'f()'"},
             {"int[0,1] a[1]; int b[1] = {2};", "a = b", "the range [0, 1] of 'a[0]'"},
             {"int f() { if (n) return 1; }", "f()", "ended without returning a value"},
             {"void f() { assert n > 0; }", "f()", "the assertion does not hold"},
             {"void f() { while (true) {} }", "f()", "1:31: error: the evaluation is over"},
         }) {
        const Network network = with_update(one.declarations, one.update);
        CHECK_MENTIONS(error_of([&] { effect(network); }), one.expected);
    }
}

BOOST_AUTO_TEST_CASE(a_guard_gives_one_conjunction_of_bounds) {
    for (const Case& one : std::initializer_list<Case>{
             {"3 < x", "0-x<-3"},
             {"x == 2", "x-0<=2 0-x<=-2"},
             {"x + 1 <= 5", "x-0<=4"},
             {"x - y > n", "y-x<-4"},
             {"x <= y + 2", "x-y<=2"},
             {"c[n - 3] < 2 * n", "c[1]-0<8"},
             {"forall (i : int[0,1]) c[i] <= i", "c[0]-0<=0 c[1]-0<=1"},
             {"forall (i : int[0,99]) i == n imply x < i", "x-0<4"},
             {"x <= 5 || n == 4", ""},
             {"x <= 5 || n == 0", "x-0<=5"},
             {"(x < 1 && n == 0) || n == 4", ""},
             {"x <= 5 && n == 0", "false"},
         }) {
        const Network network = read_xta(
            one_edge("clock x, y, c[2]; int n = 4;", "guard " + std::string{one.text} + ";"));
        BOOST_TEST_CONTEXT(one.text) {
            BOOST_CHECK_EQUAL(guard(network, network.processes[0].edges[0]), one.expected);
        }
    }
}

BOOST_AUTO_TEST_CASE(an_invariant_can_stop_clocks) {
    for (const Case& one : std::initializer_list<Case>{
             {"x' == 0 && y <= 3", "y-0<=3 stop x"},
             {"x' == runs[0] && y' == runs[1]", "stop y"},
             {"forall (i : int[0,1]) c[i]' == (runs[i] ? 0 : 1)", "stop c[0]"},
         }) {
        const Network network =
            read_xta(one_edge("clock x, y, c[2]; bool runs[2] = {1, 0};", "", one.text));
        BOOST_CHECK(network.has_stopwatches);
        BOOST_CHECK_EQUAL(invariant(network, network.processes[0].locations[0]), one.expected);
    }
    BOOST_CHECK(!read_xta(one_edge("clock x;", "", "x' == 1 && x >= 0")).has_stopwatches);
}

BOOST_AUTO_TEST_CASE(a_footprint_keeps_to_the_elements_that_an_index_can_reach) {
    struct Touch {
        const char* update;
        const char* writes;
        const char* sure_writes;
    };
    for (const Touch& one : std::initializer_list<Touch>{
             {"set(2)", "a[2]", "a[2]"},
             {"set(k + 1)", "a[1] a[2]", ""},
             {"g[k][1] = 0", "g[0][1] g[1][1]", ""},
             {"g[1] = g[k]", "g[1][0] g[1][1]", "g[1][0] g[1][1]"},
             {"k == 0 && (n = 1), k = 0", "n k", "k"},
             {"early()", "n k", "k"},
         }) {
        const Network network = with_update(
            "int[0,1] k; int a[4], g[2][2]; void set(int i) { a[i] = 1; }"
            "void early() { k = 0; if (n) return; n = 1; }",
            one.update);
        const Footprint& footprint = network.processes[0].labels[0].update;
        BOOST_CHECK_EQUAL(slot_names(network, footprint.writes), one.writes);
        BOOST_CHECK_EQUAL(slot_names(network, footprint.sure_writes), one.sure_writes);
    }
}

BOOST_AUTO_TEST_CASE(a_plain_int_gives_a_sound_ceiling_but_not_the_scale_of_the_model) {
    const Network network = read_xta(
        one_edge("clock x; int n = 7; int[0,9] k;", "guard x > 3 && x < n;", "x <= 2 * k"));
    BOOST_CHECK((network.clock_constants == std::vector<std::int64_t>{3, 7, 18}));
    BOOST_CHECK_GE(network.processes[0].labels[0].condition.compares.at(0).ceiling, 32767);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace horolog::model_text
