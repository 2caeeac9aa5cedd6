// What an adapter for UPPAAL TRON is written against. A library for `tron -I LIBRARY` exports:
//
//     extern "C" TestAdapter* adapter_new(Reporter* reporter, int argc, const char* args[]);
//     extern "C" void adapter_delete(TestAdapter* adapter);
//
// adapter_new declares the interface, the time unit and the timeout, and gives null if it cannot.
// args[0] is the adapter's name. adapter_delete runs once the verdict is recorded.
//
// Old adapters are built as C++98, so this header keeps to that.
#pragma once

#include <inttypes.h>

extern "C" {

/// The tester, as an adapter sees it. A negative result is an error code.
struct Reporter {
    /// An output, from any thread. It has one value for each variable that is bound to it.
    void (*report_now)(Reporter*, int32_t id, uint16_t count, const int32_t values[]);
    /// These two declare a channel, and give its id, which is positive.
    int32_t (*getInputEncoding)(Reporter*, const char* channel);
    int32_t (*getOutputEncoding)(Reporter*, const char* channel);
    /// An event carries its variables in the order in which they were bound.
    int32_t (*addVarToInput)(Reporter*, int32_t id, const char* variable);
    int32_t (*addVarToOutput)(Reporter*, int32_t id, const char* variable);
    int32_t (*setTimeUnit)(Reporter*, const int64_t& microseconds);
    int32_t (*setTimeout)(Reporter*, int32_t units);
    const char* (*getErrorMessage)(Reporter*, int32_t code);
    int32_t (*getInitialValue)(Reporter*, const char* variable);
};

/// An adapter derives from this, and sets both functions.
struct TestAdapter {
    /// Its return is time zero.
    void (*start)(TestAdapter*);
    /// Hands over an input. It must not wait.
    void (*perform)(TestAdapter*, int32_t id, uint16_t count, const int32_t values[]);
    Reporter* const rep;

    TestAdapter(Reporter* reporter) : start(0), perform(0), rep(reporter) {}
    virtual ~TestAdapter() {}
};

/// A program that links the tester passes its own two functions to these, and then calls
/// tron_main with `-I main`. That gives the exit code of `tron`.
void set_main_adapter_new(void* function);
void set_main_adapter_delete(void* function);
int tron_main(int argc, const char* args[]);
}
