#include "observe/dummy_executable.h"

#include "base/text.h"
#include "loader/search.h"

#include <libelf.h>
#include <string.h>

enum {
    SEGMENT_HEADERS,
    SEGMENT_INTERPRETER,
    SEGMENT_LOAD,
    SEGMENT_DYNAMIC,
    SEGMENT_STACK,
    SEGMENTS
};
enum { PAGE_ALIGNMENT = 0x10000 };

struct fixed_part {
    Elf64_Ehdr header;
    Elf64_Phdr segments[SEGMENTS];
    Elf64_Sym no_symbol; /* its first bytes also serve as the table of symbol versions */
};

static void add_entry(struct buffer *dynamic, Elf64_Sxword tag, uint64_t value)
{
    buffer_add_bytes(dynamic, &(Elf64_Dyn){tag, {value}}, sizeof(Elf64_Dyn));
}

static size_t add_string(struct buffer *strings, const char *text)
{
    size_t offset = strings->length;
    buffer_add_bytes(strings, text, strlen(text) + 1);
    return offset;
}

static Elf64_Phdr segment(uint32_t type, uint32_t flags, size_t offset, size_t size)
{
    return (Elf64_Phdr){.p_type = type,
                        .p_flags = flags,
                        .p_offset = offset,
                        .p_vaddr = offset,
                        .p_filesz = size,
                        .p_memsz = size,
                        .p_align = type == PT_LOAD ? PAGE_ALIGNMENT : sizeof(uint64_t)};
}

static Elf64_Ehdr header_for(const struct elf *machine)
{
    return (Elf64_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_DYN,
        .e_machine = machine->machine,
        .e_version = EV_CURRENT,
        .e_phoff = offsetof(struct fixed_part, segments),
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_phentsize = sizeof(Elf64_Phdr),
        .e_phnum = SEGMENTS,
    };
}

/* One record for each version, since the loader does not mind a file being named again. */
static void add_version_needs(struct buffer *table, struct buffer *strings, const struct elf *elf)
{
    enum { RECORD_SIZE = sizeof(Elf64_Verneed) + sizeof(Elf64_Vernaux), FIRST_INDEX = 2 };
    LIST_EACH(const struct version_need, need, &elf->version_needs) {
        Elf64_Verneed file = {.vn_version = VER_NEED_CURRENT,
                              .vn_cnt = 1,
                              .vn_file = (Elf64_Word)add_string(strings, need->file),
                              .vn_aux = sizeof(file),
                              .vn_next = need == list_last(&elf->version_needs) ? 0 : RECORD_SIZE};
        Elf64_Vernaux version = {.vna_hash = (Elf64_Word)elf_hash(need->name),
                                 .vna_flags = need->weak ? VER_FLG_WEAK : 0,
                                 .vna_other = FIRST_INDEX,
                                 .vna_name = (Elf64_Word)add_string(strings, need->name)};
        buffer_add_bytes(table, &file, sizeof(file));
        buffer_add_bytes(table, &version, sizeof(version));
    }
}

void dummy_executable_build(const struct process *process, struct buffer *program)
{
    const struct object *original = process->program;
    const char *run_path = text_or(original->elf->runpath, original->elf->rpath);
    BUFFER(strings);
    BUFFER(versions);
    BUFFER(dynamic);
    add_string(&strings, "");
    size_t interpreter = add_string(&strings, process->platform->interpreter);
    LIST_EACH(const char, name, &original->elf->needed)
        add_entry(&dynamic, DT_NEEDED,
                  add_string(&strings, search_expand(process, original, name)));
    if (run_path)
        add_entry(&dynamic, original->elf->runpath ? DT_RUNPATH : DT_RPATH,
                  add_string(&strings, search_expand(process, original, run_path)));
    add_version_needs(&versions, &strings, original->elf);
    while (strings.length % sizeof(uint64_t))
        add_string(&strings, "");
    struct fixed_part fixed = {.header = header_for(&process->platform->machine)};
    add_entry(&dynamic, DT_FLAGS_1,
              DF_1_PIE | (original->elf->no_default_paths ? DF_1_NODEFLIB : 0));
    add_entry(&dynamic, DT_STRTAB, sizeof(fixed));
    add_entry(&dynamic, DT_STRSZ, strings.length);
    add_entry(&dynamic, DT_SYMTAB, offsetof(struct fixed_part, no_symbol));
    add_entry(&dynamic, DT_SYMENT, sizeof(Elf64_Sym));
    if (versions.length) {
        add_entry(&dynamic, DT_VERNEED, sizeof(fixed) + strings.length);
        add_entry(&dynamic, DT_VERNEEDNUM, original->elf->version_needs.count);
        add_entry(&dynamic, DT_VERSYM, offsetof(struct fixed_part, no_symbol));
    }
    add_entry(&dynamic, DT_NULL, 0);

    size_t dynamic_start = sizeof(fixed) + strings.length + versions.length;
    fixed.segments[SEGMENT_HEADERS] =
        segment(PT_PHDR, PF_R, fixed.header.e_phoff, sizeof(fixed.segments));
    fixed.segments[SEGMENT_INTERPRETER] = segment(PT_INTERP, PF_R, sizeof(fixed) + interpreter,
                                                  strlen(process->platform->interpreter) + 1);
    fixed.segments[SEGMENT_LOAD] = segment(PT_LOAD, PF_R | PF_W, 0, dynamic_start + dynamic.length);
    fixed.segments[SEGMENT_DYNAMIC] =
        segment(PT_DYNAMIC, PF_R | PF_W, dynamic_start, dynamic.length);
    fixed.segments[SEGMENT_STACK] =
        segment(PT_GNU_STACK, PF_R | PF_W | (original->elf->executable_stack ? PF_X : 0), 0, 0);
    buffer_add_bytes(program, &fixed, sizeof(fixed));
    buffer_add_bytes(program, strings.bytes, strings.length);
    buffer_add_bytes(program, buffer_text(&versions), versions.length);
    buffer_add_bytes(program, dynamic.bytes, dynamic.length);
}
