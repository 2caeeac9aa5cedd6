find_package(PkgConfig REQUIRED)
find_package(Boost REQUIRED COMPONENTS context)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
pkg_check_modules(systemc REQUIRED IMPORTED_TARGET systemc)
pkg_check_modules(tomlplusplus REQUIRED IMPORTED_TARGET tomlplusplus)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# Debian builds SystemC as C++17, and a symbol that names the standard must match at link time.
add_library(horolog_systemc INTERFACE)
add_library(horolog::systemc ALIAS horolog_systemc)
target_link_libraries(horolog_systemc INTERFACE PkgConfig::systemc)
target_compile_definitions(horolog_systemc INTERFACE SC_CPLUSPLUS=201703L)
