/* One read-only segment that starts with the ELF header, as loaders expect of a vDSO. */
SECTIONS {
    clock_page = . - 4096;
    . = SIZEOF_HEADERS;
    .hash : { *(.hash) } :text
    .gnu.hash : { *(.gnu.hash) }
    .dynsym : { *(.dynsym) }
    .dynstr : { *(.dynstr) }
    .gnu.version : { *(.gnu.version) }
    .gnu.version_d : { *(.gnu.version_d) }
    .dynamic : { *(.dynamic) } :text :dynamic
    .text : { *(.rodata*) *(.text*) } :text
    /DISCARD/ : { *(.note*) *(.comment) *(.eh_frame*) }
}

PHDRS {
    text PT_LOAD FLAGS(5) FILEHDR PHDRS;
    dynamic PT_DYNAMIC FLAGS(4);
}

VERSION {
    LINUX_2.6 {
        global: __vdso_*;
        local: *;
    };
}
