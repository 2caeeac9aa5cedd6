# Embeds the markup, style and scripts of the HTML report. The scripts share a scope, in this order.
set(page_folder ${PROJECT_SOURCE_DIR}/sim/reports/page)
set(page_markup page.html)
set(page_style page.css)
set(page_script elements.js time.js run.js timeline_painter.js timeline.js allowed.js inspector.js
    automata.js overview.js main.js)

foreach(part markup style script)
    list(TRANSFORM page_${part} PREPEND ${page_folder}/)
    set(source ${PROJECT_BINARY_DIR}/page_${part}.cpp)
    add_custom_command(OUTPUT ${source}
        COMMAND ${CMAKE_COMMAND} -DNAME=page_${part} "-DFILES=${page_${part}}" -DOUTPUT=${source}
            -P ${page_folder}/embed.cmake
        DEPENDS ${page_${part}} ${page_folder}/embed.cmake
        VERBATIM)
    target_sources(horolog_sim PRIVATE ${source})
endforeach()
