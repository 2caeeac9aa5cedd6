# Writes the FILES, one after the other, as the function NAME in the C++ source OUTPUT.
foreach(file IN LISTS FILES)
    file(READ ${file} digits HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," more ${digits})
    string(APPEND bytes ${more})
endforeach()
file(WRITE ${OUTPUT} "#include <string_view>
namespace horolog::reports {
std::string_view ${NAME}() {
    static const char bytes[] = {${bytes}};
    return {bytes, sizeof bytes};
}
}
")
