#include "virtual_clock/threads/imports.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <span>
#include <system_error>
#include <utility>

namespace horolog::threads {
namespace {

/// 0 if the library's dynamic section has no such entry.
Elf64_Xword value_of(const link_map& map, Elf64_Sxword tag) {
    for (const Elf64_Dyn* entry = map.l_ld; entry->d_tag != DT_NULL; ++entry) {
        if (entry->d_tag == tag) return entry->d_un.d_val;
    }
    return 0;
}

template <class Item>
const Item* table_of(const link_map& map, Elf64_Sxword tag) {
    // The loader has already added the base on some processors.
    const Elf64_Addr address = value_of(map, tag);
    return reinterpret_cast<const Item*>(address < map.l_addr ? map.l_addr + address : address);
}

void overwrite(Elf64_Addr slot, void* value) {
    // The loader may have made the table read-only.
    const Elf64_Addr page = slot - slot % static_cast<Elf64_Addr>(getpagesize());
    if (mprotect(reinterpret_cast<void*>(page), slot - page + sizeof value,
                 PROT_READ | PROT_WRITE) != 0) {
        throw std::system_error{errno, std::generic_category(), "mprotect"};
    }
    std::memcpy(reinterpret_cast<void*>(slot), &value, sizeof value);
}

}  // namespace

bool redirect_import(void* library, std::string_view symbol, void* replacement) {
    const link_map* map = nullptr;
    dlinfo(library, RTLD_DI_LINKMAP, &map);
    const auto* symbols = table_of<Elf64_Sym>(*map, DT_SYMTAB);
    const auto* names = table_of<char>(*map, DT_STRTAB);

    bool imported = false;
    // Calls go through the first table, and through the second with -fno-plt or a function pointer.
    for (const auto& [start, size] : {std::pair{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}}) {
        const std::span relocations{table_of<Elf64_Rela>(*map, start),
                                    value_of(*map, size) / sizeof(Elf64_Rela)};
        for (const Elf64_Rela& relocation : relocations) {
            const Elf64_Sym& target = symbols[ELF64_R_SYM(relocation.r_info)];
            if (target.st_shndx == SHN_UNDEF && symbol == names + target.st_name) {
                overwrite(map->l_addr + relocation.r_offset, replacement);
                imported = true;
            }
        }
    }
    return imported;
}

}  // namespace horolog::threads
