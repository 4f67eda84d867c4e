/* Headers and the dynamic section. Like the loader, this goes by segments, not by sections. */
#include "elf/mapping.h"

#include "base/memory.h"
#include "base/text.h"
#include "tree/beneath.h"

#include <errno.h>
#include <gelf.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

enum { MOST_DYNAMIC_ENTRIES = 2048 };
enum { TAG_RELR = 36 }; /* which older <elf.h> lacks */

/* The values of the tags that may only be read once all tags are known. */
struct dynamic_tags {
    uint64_t by_tag[DT_NUM];
    uint64_t gnu_hash, symbol_versions, version_definitions, version_needs, relative_count;
};

void elf_with_handle(struct elf *elf, void (*read)(struct elf *, Elf *))
{
    elf_version(EV_CURRENT);
    struct bytes whole = elf_whole_if_small(elf);
    AUTO_CLOSE int fd = whole.size ? -1 : file_open(elf->file);
    if (fd < 0 && !whole.size) {
        elf_record_failure(elf, errno);
        return;
    }
    elf_errno(); /* forgets the last file's */
    errno = 0;
    Elf *handle =
        whole.size ? elf_memory((char *)whole.start, whole.size) : elf_begin(fd, ELF_C_READ, NULL);
    read(elf, handle);
    /* Only errno tells a failed read from a corrupt file. */
    if (elf_errno() && errno && errno != EINVAL)
        elf_record_failure(elf, errno);
    elf_end(handle);
}

static const char *read_identification(struct elf *elf)
{
    struct bytes file = elf_bytes(elf, (struct extent){0, sizeof(Elf64_Ehdr)});
    if (file.size < SELFMAG || memcmp(file.start, ELFMAG, SELFMAG) != 0)
        return "is not an ELF file";
    if (file.size < sizeof(Elf64_Ehdr))
        return "is cut short within its header";
    elf->has_header = true;
    elf->is_64_bit = file.start[EI_CLASS] == ELFCLASS64;
    elf->big_endian = file.start[EI_DATA] == ELFDATA2MSB;
    elf->os_abi = file.start[EI_OSABI];
    elf->abi_version = file.start[EI_ABIVERSION];
    elf->has_dirty_padding = bytes_number(file, EI_PAD, EI_NIDENT - EI_PAD);
    uint16_t machine = bytes_u16(file, offsetof(Elf64_Ehdr, e_machine));
    elf->machine = elf->big_endian ? __builtin_bswap16(machine) : machine;
    return NULL;
}

static const char *add_segment(struct elf *elf, const GElf_Phdr *header)
{
    uint64_t size = elf->file->status.size;
    if (header->p_offset > size || header->p_filesz > size - header->p_offset)
        return text_format("is cut short: it has %" PRIu64 " of at least %" PRIu64 " bytes", size,
                           header->p_offset + header->p_filesz);
    struct segment segment = {header->p_vaddr,
                              {header->p_offset, header->p_filesz},
                              header->p_flags & PF_X,
                              header->p_flags & PF_W,
                              header->p_align};
    list_add_copy(&elf->segments, &segment);
    return NULL;
}

static const char *read_segments(struct elf *elf, Elf *handle, size_t count, GElf_Phdr *dynamic)
{
    /* With no word on the stack, x86 assumes that it must be executable. */
    elf->executable_stack = elf->machine == EM_X86_64 || elf->machine == EM_386;
    for (size_t i = 0; i < count; i++) {
        GElf_Phdr header;
        if (!gelf_getphdr(handle, (int)i, &header))
            return "is cut short or corrupt within its program headers";
        const char *damage = header.p_type == PT_LOAD ? add_segment(elf, &header) : NULL;
        if (damage)
            return damage;
        if (header.p_type == PT_DYNAMIC)
            *dynamic = header;
        if (header.p_type == PT_TLS) {
            elf->tls_size = header.p_memsz;
            elf->tls_alignment = header.p_align;
        }
        if (header.p_type == PT_GNU_STACK)
            elf->executable_stack = header.p_flags & PF_X;
        if (header.p_type != PT_INTERP)
            continue;
        const char *text =
            bytes_string(elf_bytes(elf, (struct extent){header.p_offset, PATH_MAX}), 0);
        if (text)
            elf->interpreter = text_copy(text);
    }
    return elf->segments.count ? NULL : "has no loadable segment";
}

static void note_tag(struct elf *elf, struct dynamic_tags *tags, const GElf_Dyn *entry)
{
    uint64_t value = entry->d_un.d_val;
    switch (entry->d_tag) {
    case DT_GNU_HASH:
        tags->gnu_hash = value;
        break;
    case DT_VERSYM:
        tags->symbol_versions = value;
        break;
    case DT_VERDEF:
        tags->version_definitions = value;
        break;
    case DT_VERNEED:
        tags->version_needs = value;
        break;
    case DT_RELACOUNT:
        tags->relative_count = value;
        break;
    case TAG_RELR:
        elf->has_packed_relocations = true;
        break;
    case DT_BIND_NOW:
        elf->binds_now = true;
        break;
    case DT_FLAGS:
        elf->binds_now = elf->binds_now || (value & DF_BIND_NOW);
        elf->marks_static_tls = value & DF_STATIC_TLS;
        break;
    case DT_FLAGS_1:
        elf->binds_now = elf->binds_now || (value & DF_1_NOW);
        elf->forbids_dlopen = value & DF_1_NOOPEN;
        elf->no_default_paths = value & DF_1_NODEFLIB;
        elf->is_program = elf->is_program || (value & DF_1_PIE);
        break;
    default:
        if (entry->d_tag >= 0 && entry->d_tag < DT_NUM)
            tags->by_tag[entry->d_tag] = value;
    }
}

static struct extent table_at(const struct elf *elf, uint64_t address, uint64_t size)
{
    return address ? elf_extent_at(elf, address, size) : (struct extent){0, 0};
}

/* A table that does not state its size ends before the next one. Its segment may go on for hundreds
 * of megabytes. */
static struct extent unsized_table_at(const struct elf *elf, const struct dynamic_tags *tags,
                                      uint64_t address)
{
    const uint64_t *tag = tags->by_tag;
    const uint64_t starts[] = {tag[DT_STRTAB],        tag[DT_SYMTAB],
                               tag[DT_HASH],          tags->gnu_hash,
                               tags->symbol_versions, tags->version_definitions,
                               tags->version_needs,   tag[DT_RELA],
                               tag[DT_JMPREL],        tag[DT_INIT]};
    uint64_t size = UINT64_MAX;
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (starts[i] > address)
            size = MIN_OF(size, starts[i] - address);
    return table_at(elf, address, size);
}

static void locate_tables(struct elf *elf, const struct dynamic_tags *tags)
{
    const uint64_t *tag = tags->by_tag;
    elf->strings = table_at(elf, tag[DT_STRTAB], tag[DT_STRSZ] ? tag[DT_STRSZ] : UINT64_MAX);
    if (!elf->is_64_bit)
        return; /* CUDA is 64-bit, so no other file's symbols are ever needed */
    elf->symbols = unsized_table_at(elf, tags, tag[DT_SYMTAB]);
    elf->sysv_hash = unsized_table_at(elf, tags, tag[DT_HASH]);
    elf->gnu_hash = unsized_table_at(elf, tags, tags->gnu_hash);
    elf->symbol_versions = unsized_table_at(elf, tags, tags->symbol_versions);
    /* Relative relocations come first, are by far the most, and name no symbol. */
    uint64_t skipped = MIN_OF(tags->relative_count * sizeof(Elf64_Rela), tag[DT_RELASZ]);
    elf->relocations[0] = table_at(elf, tag[DT_RELA] + skipped, tag[DT_RELASZ] - skipped);
    elf->relocations[1] = table_at(elf, tag[DT_JMPREL], tag[DT_PLTRELSZ]);
}

/* Only the string table states its size. The others are in proportion to it. */
static void allow_bulk_lookups(struct elf *elf)
{
    uint64_t size = elf->strings.size;
    elf_in_bulk(bytes_part(elf_bytes(elf, elf->gnu_hash), 0, size / 8));
    elf_in_bulk(bytes_part(elf_bytes(elf, elf->symbols), 0, size / 2));
    elf_in_bulk(elf_bytes(elf, elf->strings));
}

static bool read_name(struct elf *elf, const GElf_Dyn *entry)
{
    const char **field = entry->d_tag == DT_SONAME    ? &elf->soname
                         : entry->d_tag == DT_RPATH   ? &elf->rpath
                         : entry->d_tag == DT_RUNPATH ? &elf->runpath
                                                      : NULL;
    bool is_auxiliary = entry->d_tag == DT_AUXILIARY;
    if (!field && !is_auxiliary && entry->d_tag != DT_NEEDED && entry->d_tag != DT_FILTER)
        return true;
    const char *name = bytes_string(elf_bytes(elf, elf->strings), entry->d_un.d_val);
    if (name && field)
        *field = text_copy(name);
    else if (name && is_auxiliary)
        list_add(&elf->auxiliaries, text_copy(name));
    else if (name)
        list_add(&elf->needed, text_copy(name));
    return name != NULL;
}

static const char *read_dynamic(struct elf *elf, Elf *handle, const GElf_Phdr *header)
{
    struct extent extent = elf_extent_at(
        elf, header->p_vaddr, MIN_OF(header->p_filesz, MOST_DYNAMIC_ENTRIES * sizeof(GElf_Dyn)));
    Elf_Data *data = elf_getdata_rawchunk(handle, (int64_t)extent.offset, extent.size, ELF_T_DYN);
    struct dynamic_tags tags = {0};
    GElf_Dyn entry;
    int count = 0;
    while (data && count < MOST_DYNAMIC_ENTRIES && gelf_getdyn(data, count, &entry) &&
           entry.d_tag != DT_NULL) {
        note_tag(elf, &tags, &entry);
        count++;
    }
    if (count == MOST_DYNAMIC_ENTRIES)
        return text_format("has more than the limit of %d dynamic entries", MOST_DYNAMIC_ENTRIES);
    locate_tables(elf, &tags);
    if (!elf->strings.size)
        return "has a corrupt dynamic section";
    for (int i = 0; i < count; i++)
        if (!gelf_getdyn(data, i, &entry) || !read_name(elf, &entry))
            return "has a corrupt dynamic section";
    if (elf->runpath)
        elf->rpath = NULL;
    elf->is_dynamic = true;
    if (!elf->big_endian && !elf_read_versions(elf, tags.version_definitions, tags.version_needs))
        return "has corrupt version tables";
    allow_bulk_lookups(elf);
    return NULL;
}

static const char *read_with(struct elf *elf, Elf *handle)
{
    GElf_Ehdr header;
    if (!handle || !gelf_getehdr(handle, &header) || header.e_version != EV_CURRENT ||
        header.e_phentsize != gelf_fsize(handle, ELF_T_PHDR, 1, EV_CURRENT))
        return "has a corrupt ELF header";
    if (header.e_type != ET_DYN && header.e_type != ET_EXEC)
        return "is neither a shared library nor a program";
    elf->is_program = header.e_type == ET_EXEC;
    GElf_Phdr dynamic = {0};
    const char *damage = read_segments(elf, handle, header.e_phnum, &dynamic);
    if (damage || dynamic.p_filesz)
        return damage ? damage : read_dynamic(elf, handle, &dynamic);
    return elf->is_program ? NULL : "has no dynamic section";
}

static void read_headers(struct elf *elf, Elf *handle)
{
    elf->damage = read_with(elf, handle);
}

static const char *summarise(struct elf *elf)
{
    if (!file_is(elf->file, FILE_REGULAR))
        return file_is(elf->file, FILE_DIRECTORY) ? "is a directory" : "is not a regular file";
    if (!elf->file->status.size)
        return "is empty";
    const char *damage = read_identification(elf);
    if (damage)
        return damage;
    elf_with_handle(elf, read_headers);
    return elf->damage;
}

struct arena *elf_cache_arena(const struct elf *elf)
{
    return cache_arena(elf->file->tree->contents);
}

static struct elf_content *content_of(struct file *file)
{
    struct content_cache *cache = file->tree->contents;
    struct elf_content *content = cache_get(cache, file_identity(file));
    if (content)
        return content;
    IN_ARENA(cache_arena(cache));
    content = NEW(struct elf_content);
    content->path = text_copy(file->path);
    content->summary = (struct elf){.file = file, .content = content};
    content->summary.damage = summarise(&content->summary);
    if (content->read_error)
        content->summary = (struct elf){.content = content, .read_error = content->read_error};
    content->summary.file = NULL;
    return cache_put(cache, file_identity(file), content);
}

struct elf *elf_of(struct file *file)
{
    if (!file->elf) {
        IN_ARENA(file->tree->arena);
        file->elf = memory_copy(&content_of(file)->summary, sizeof(struct elf));
        file->elf->file = file;
    }
    if (file->elf->content->read_error)
        file_record_failure(file, file->elf->content->read_error);
    return file->elf;
}

struct elf_memo {
    const struct elf_memo *next;
    const char *name;
    const void *value;
};

/* Of two that threads add at once, one may be lost, and is then only read again. */
void elf_memo_put(struct elf *elf, const char *name, const void *value, size_t size)
{
    IN_ARENA(elf_cache_arena(elf));
    struct elf_memo memo = {elf->content->memos, text_copy(name), memory_copy(value, size)};
    elf->content->memos = memory_copy(&memo, sizeof(memo));
}

const void *elf_memo_get(const struct elf *elf, const char *name)
{
    for (const struct elf_memo *memo = elf->content->memos; memo; memo = memo->next)
        if (text_equal(memo->name, name))
            return memo->value;
    return NULL;
}

bool elf_is_sound(const struct elf *elf)
{
    return !elf->read_error && !elf->damage;
}

bool elf_same_machine(const struct elf *left, const struct elf *right)
{
    return left->machine == right->machine && left->is_64_bit == right->is_64_bit &&
           left->big_endian == right->big_endian;
}

const char *elf_machine_name(const struct elf *elf)
{
    switch (elf->machine) {
    case EM_X86_64:
        return "x86_64";
    case EM_AARCH64:
        return "aarch64";
    case EM_PPC64:
        return elf->big_endian ? "ppc64" : "ppc64le";
    case EM_386:
        return "i386";
    default:
        return NULL;
    }
}

bool elf_has_magic(const struct file *file)
{
    BUFFER(start);
    return file_read(file, SELFMAG, &start) == 0 && text_equal(start.bytes, ELFMAG);
}
