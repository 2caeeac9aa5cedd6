add_custom_target(iut_examples)

# Builds the sources of one folder as iut_examples/<name>.so, where its bench files look for it.
function(horolog_example name)
    file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
    add_library(example_${name} MODULE ${sources})
    target_link_libraries(example_${name} PRIVATE horolog::horolog ${ARGN})
    set_target_properties(example_${name} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_dependencies(iut_examples example_${name})
endfunction()

horolog_example(light)
horolog_example(coffee)
horolog_example(dimmer)
horolog_example(cooling)
horolog_example(shutter horolog::systemc)
