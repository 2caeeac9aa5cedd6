# What the program supervisor adds to the virtual_clock layer: libseccomp, and a vDSO that is
# embedded in the library, so that no file must be found at run time.
target_link_libraries(horolog_virtual_clock PRIVATE PkgConfig::seccomp)

set(vdso_folder ${PROJECT_SOURCE_DIR}/virtual_clock/programs/vdso)
add_library(horolog_vdso MODULE ${vdso_folder}/vdso.c)
# These replace the project's options: it runs in other programs, with no sanitizer or C library.
set_target_properties(horolog_vdso PROPERTIES
    COMPILE_OPTIONS "-O2;-Wall;-Wextra;-fno-stack-protector;-fno-sanitize=all"
    LINK_OPTIONS "-nostdlib;-s;-fno-sanitize=all;-T;${vdso_folder}/vdso.ld;\
LINKER:-soname=linux-vdso.so.1,--hash-style=both,--build-id=none,--no-undefined"
    LINK_DEPENDS ${vdso_folder}/vdso.ld
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/vdso)

# The image becomes a list of numbers, as ccache does not see into the assembler's .incbin.
set(vdso_bytes ${PROJECT_BINARY_DIR}/vdso/vdso_bytes.cpp)
add_custom_command(OUTPUT ${vdso_bytes}
    COMMAND ${CMAKE_COMMAND} -DIMAGE=$<TARGET_FILE:horolog_vdso> -DOUTPUT=${vdso_bytes}
        -P ${vdso_folder}/embed.cmake
    DEPENDS horolog_vdso ${vdso_folder}/embed.cmake)
target_sources(horolog_virtual_clock PRIVATE ${vdso_bytes})
