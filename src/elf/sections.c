#include "elf/mapping.h"

#include "base/text.h"

#include <gelf.h>

static struct extent find_section(Elf *handle, const char *name)
{
    size_t names;
    if (!handle || elf_getshdrstrndx(handle, &names) != 0)
        return (struct extent){0, 0};
    for (Elf_Scn *section = NULL; (section = elf_nextscn(handle, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type != SHT_NOBITS &&
            text_equal(elf_strptr(handle, names, header.sh_name), name))
            return (struct extent){header.sh_offset, header.sh_size};
    }
    return (struct extent){0, 0};
}

struct bytes elf_section(struct elf *elf, const char *name)
{
    Elf *handle = elf->has_header ? elf_open_handle(elf) : NULL;
    struct extent extent = find_section(handle, name);
    elf_end(handle);
    return elf_in_bulk(elf_bytes(elf, extent));
}

struct bytes elf_constants(struct elf *elf)
{
    struct bytes section = elf_section(elf, ".rodata");
    /* mold keeps the strings in sections of their own, which follow. */
    struct bytes strings = elf_section(elf, ".rodata.str1.1");
    if (section.size && strings.size && strings.start > section.start)
        section.size = (size_t)(strings.start - section.start) + strings.size;
    if (section.size)
        return section;
    struct extent last = {0, 0};
    LIST_EACH(const struct segment, segment, &elf->segments)
        if (!segment->writable)
            last = segment->extent;
    return elf_in_bulk(elf_bytes(elf, last));
}

struct bytes elf_code(struct elf *elf)
{
    struct bytes section = elf_section(elf, ".text");
    LIST_EACH(const struct segment, segment, &elf->segments)
        if (!section.size && segment->executable)
            section = elf_bytes(elf, segment->extent);
    return section;
}
