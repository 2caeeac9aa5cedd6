// Redirects the calls that one shared library makes to functions outside it. The rest of the
// process, horolog included, still reaches the real ones.
#pragma once

#include <string_view>

namespace horolog::threads {

/// `library` is a handle from dlopen with RTLD_NOW, and `symbol` a name as the linker spells it.
/// Returns whether the library imports that function.
bool redirect_import(void* library, std::string_view symbol, void* replacement);

template <class Result, class... Arguments>
bool redirect_import(void* library, std::string_view symbol, Result (*replacement)(Arguments...)) {
    return redirect_import(library, symbol, reinterpret_cast<void*>(replacement));
}

}  // namespace horolog::threads
