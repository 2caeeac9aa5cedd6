// A callback that is borrowed for one call. Unlike std::function, it never allocates.
#pragma once

namespace horolog {

template <typename Argument>
class FunctionRef {
public:
    template <typename Function>
    FunctionRef(const Function& function)
        : function_{&function}, call_{[](const void* erased, const Argument& argument) {
              (*static_cast<const Function*>(erased))(argument);
          }} {}

    void operator()(const Argument& argument) const { call_(function_, argument); }

private:
    const void* function_;
    void (*call_)(const void*, const Argument&);
};

}  // namespace horolog
