#include "loader/cache.h"

#include "base/memory.h"

#include <elf.h>
#include <string.h>

static const char OLD_MAGIC[] = "ld.so-1.7.0", NEW_MAGIC[] = "glibc-ld.so.cache1.1";
enum { OLD_COUNT = 12, OLD_ENTRIES = 16, OLD_ENTRY_SIZE = 12 };
enum { NEW_COUNT = 20, NEW_ENTRIES = 48, NEW_ENTRY_SIZE = 24, NEW_ALIGNMENT = 8 };
enum { ENTRY_FLAGS = 0, ENTRY_NAME = 4, ENTRY_PATH = 8, ENTRY_HARDWARE = 16 };
enum { FOR_LIBC6 = 0x3, FOR_X86_64 = 0x300, FOR_PPC64 = 0x500, FOR_AARCH64 = 0xa00 };

static bool starts_with(struct bytes content, const char *magic)
{
    return content.start && content.size >= strlen(magic) &&
           memcmp(content.start, magic, strlen(magic)) == 0;
}

static const char *read_entries(struct bytes table, uint64_t count, size_t entry_size,
                                struct bytes strings, struct cache_entry_list *entries)
{
    if (!bytes_hold(table, 0, count * entry_size))
        return "is cut short";
    for (uint64_t i = 0; i < count; i++) {
        struct bytes record = bytes_part(table, i * entry_size, entry_size);
        struct cache_entry entry = {
            .name = bytes_string(strings, bytes_u32(record, ENTRY_NAME)),
            .path = bytes_string(strings, bytes_u32(record, ENTRY_PATH)),
            .flags = bytes_u32(record, ENTRY_FLAGS),
            .needs_hardware = bytes_u64(record, ENTRY_HARDWARE) != 0,
        };
        if (!entry.name || !entry.path)
            return "is cut short or corrupt";
        list_add_copy(entries, &entry);
    }
    return NULL;
}

/* Behind an old table, the loader does not find the names of the glibc-hwcaps subdirectories, and
 * so passes over their entries. */
static const char *read_appended(struct bytes content, struct cache_entry_list *entries)
{
    struct cache_entry_list all = {0};
    const char *problem = cache_parse(content, &all);
    LIST_EACH(const struct cache_entry, entry, &all)
        if (!entry->needs_hardware || !strstr(entry->path, "/glibc-hwcaps/"))
            list_add(entries, entry);
    return problem;
}

const char *cache_parse(struct bytes content, struct cache_entry_list *entries)
{
    if (starts_with(content, NEW_MAGIC))
        return content.size < NEW_ENTRIES
                   ? "is cut short"
                   : read_entries(bytes_part(content, NEW_ENTRIES, UINT64_MAX),
                                  bytes_u32(content, NEW_COUNT), NEW_ENTRY_SIZE, content, entries);
    if (!starts_with(content, OLD_MAGIC))
        return content.size ? "is in no known format" : "is empty";
    uint64_t count = bytes_u32(content, OLD_COUNT), end = OLD_ENTRIES + count * OLD_ENTRY_SIZE;
    struct bytes newer =
        bytes_part(content, (end + NEW_ALIGNMENT - 1) / NEW_ALIGNMENT * NEW_ALIGNMENT, UINT64_MAX);
    if (starts_with(newer, NEW_MAGIC))
        return read_appended(newer, entries);
    return read_entries(bytes_part(content, OLD_ENTRIES, UINT64_MAX), count, OLD_ENTRY_SIZE,
                        bytes_part(content, end, UINT64_MAX), entries);
}

uint32_t cache_flags_for(const struct elf *elf)
{
    return FOR_LIBC6 | (elf->machine == EM_X86_64    ? FOR_X86_64
                        : elf->machine == EM_AARCH64 ? FOR_AARCH64
                        : elf->machine == EM_PPC64   ? FOR_PPC64
                                                     : 0);
}
