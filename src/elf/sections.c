#include "elf/mapping.h"

#include "base/memory.h"
#include "base/text.h"

#include <gelf.h>
#include <string.h>

enum { LONGEST_NAME = 64 };

static void read_sections(struct elf *elf, Elf *handle)
{
    size_t names;
    if (!handle || elf_getshdrstrndx(handle, &names) != 0)
        return;
    struct elf_section_list *sections = NEW(struct elf_section_list);
    for (Elf_Scn *scn = NULL; (scn = elf_nextscn(handle, scn));) {
        GElf_Shdr header;
        if (!gelf_getshdr(scn, &header) || header.sh_type == SHT_NOBITS)
            continue;
        const char *name = elf_strptr(handle, names, header.sh_name);
        if (!name || strnlen(name, LONGEST_NAME) == LONGEST_NAME)
            continue;
        struct extent extent = {header.sh_offset, header.sh_size};
        struct elf_section section = {text_copy(name), elf_extent_in_file(elf, extent)};
        list_add_copy(sections, &section);
    }
    elf->content->sections = sections;
}

struct extent elf_section_extent(struct elf *elf, const char *name)
{
    if (!elf->has_header)
        return (struct extent){0, 0};
    if (!elf->content->sections) {
        IN_ARENA(elf_cache_arena(elf));
        elf_with_handle(elf, read_sections);
        if (!elf->content->sections)
            elf->content->sections = NEW(struct elf_section_list);
    }
    const struct elf_section_list *sections = elf->content->sections;
    LIST_EACH(const struct elf_section, section, sections)
        if (text_equal(section->name, name))
            return section->extent;
    return (struct extent){0, 0};
}

struct bytes elf_section(struct elf *elf, const char *name)
{
    return elf_in_bulk(elf_bytes(elf, elf_section_extent(elf, name)));
}

struct bytes elf_constants(struct elf *elf, size_t limit)
{
    struct extent section = elf_section_extent(elf, ".rodata");
    /* mold keeps the strings in sections of their own, which follow. */
    struct extent strings = elf_section_extent(elf, ".rodata.str1.1");
    if (section.size && strings.size && strings.offset > section.offset)
        section.size = strings.offset - section.offset + strings.size;
    if (!section.size)
        LIST_EACH(const struct segment, segment, &elf->segments)
            if (!segment->writable)
                section = segment->extent;
    return elf_window(elf, section, limit);
}

struct bytes elf_code(struct elf *elf, size_t limit)
{
    struct extent section = elf_section_extent(elf, ".text");
    LIST_EACH(const struct segment, segment, &elf->segments)
        if (!section.size && segment->executable)
            section = segment->extent;
    return elf_window(elf, section, limit);
}
