# Writes the file IMAGE as the C++ source OUTPUT.
file(READ ${IMAGE} digits HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${digits})
file(WRITE ${OUTPUT} "#include <span>
namespace horolog::programs {
std::span<const unsigned char> vdso_bytes() {
    static const unsigned char bytes[] = {${bytes}};
    return bytes;
}
}
")
