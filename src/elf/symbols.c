#include "elf/symbols.h"

#include "base/memory.h"

#include <elf.h>
#include <string.h>

enum { VERSION_HIDDEN = 0x8000, FIRST_LATER_VERSION = 3 };

struct gnu_table {
    struct bytes bytes;
    uint32_t bucket_count, first_symbol, bloom_words, bloom_shift;
    uint64_t buckets, chains;
};

struct symbol_query symbol_query_for(const char *name, const char *version)
{
    uint32_t hash = 5381;
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        hash = hash * 33 + *at;
    return (struct symbol_query){name, version, hash};
}

static uint32_t sysv_hash_of(const char *name)
{
    uint32_t hash = 0;
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        hash = (hash << 4) + *at;
        hash = (hash ^ (hash & 0xf0000000) >> 24) & 0x0fffffff;
    }
    return hash;
}

static bool read_symbol(struct bytes table, size_t index, Elf64_Sym *symbol)
{
    if (!table.start || !bytes_hold(table, index * sizeof(*symbol), sizeof(*symbol)))
        return false;
    memcpy(symbol, table.start + index * sizeof(*symbol), sizeof(*symbol));
    return true;
}

static unsigned version_index_of(struct elf *elf, size_t symbol_index)
{
    return bytes_u16(elf_bytes(elf, elf->symbol_versions), symbol_index * sizeof(uint16_t));
}

/* A versioned reference also accepts a definition that has no version at all. */
static bool version_fits(struct elf *elf, size_t symbol_index, const char *wanted)
{
    unsigned raw = version_index_of(elf, symbol_index), index = raw & ~(unsigned)VERSION_HIDDEN;
    bool hidden = raw & VERSION_HIDDEN;
    if (!wanted)
        return index < FIRST_LATER_VERSION || !hidden;
    const char *name = index < elf->version_names.count ? elf->version_names.items[index] : "";
    return *name ? strcmp(name, wanted) == 0 : !hidden;
}

static bool matches(struct elf *elf, size_t index, const struct symbol_query *query,
                    struct symbol *found)
{
    Elf64_Sym symbol;
    if (!read_symbol(elf_bytes(elf, elf->symbols), index, &symbol) ||
        symbol.st_shndx == SHN_UNDEF || ELF64_ST_BIND(symbol.st_info) == STB_LOCAL)
        return false;
    const char *name = bytes_string(elf_bytes(elf, elf->strings), symbol.st_name);
    if (!name || strcmp(name, query->name) != 0 || !version_fits(elf, index, query->version))
        return false;
    if (found)
        *found = (struct symbol){symbol.st_value, symbol.st_size};
    return true;
}

static struct gnu_table gnu_table_of(struct elf *elf)
{
    struct bytes bytes = elf_bytes(elf, elf->gnu_hash);
    struct gnu_table table = {.bytes = bytes,
                              .bucket_count = bytes_u32(bytes, 0),
                              .first_symbol = bytes_u32(bytes, 4),
                              .bloom_words = bytes_u32(bytes, 8),
                              .bloom_shift = bytes_u32(bytes, 12) % 32};
    table.buckets = 16 + (uint64_t)table.bloom_words * 8;
    table.chains = table.buckets + (uint64_t)table.bucket_count * 4;
    return table;
}

/* Outside the table this reads as the end of a chain. */
static uint32_t chain_word(const struct gnu_table *table, uint64_t index)
{
    uint64_t at = table->chains + (index - table->first_symbol) * 4;
    return bytes_hold(table->bytes, at, 4) ? bytes_u32(table->bytes, at) : 1;
}

static bool find_by_gnu_hash(struct elf *elf, const struct symbol_query *query,
                             struct symbol *found)
{
    struct gnu_table table = gnu_table_of(elf);
    uint32_t hash = query->gnu_hash;
    if (!table.bucket_count || !table.bloom_words)
        return false;
    uint64_t word =
        bytes_u64(table.bytes, 16 + (uint64_t)(hash / 64 & (table.bloom_words - 1)) * 8);
    if (!(word >> hash % 64 & word >> (hash >> table.bloom_shift) % 64 & 1))
        return false;
    uint64_t index =
        bytes_u32(table.bytes, table.buckets + (uint64_t)(hash % table.bucket_count) * 4);
    for (; index && index >= table.first_symbol; index++) {
        uint32_t entry = chain_word(&table, index);
        if ((entry | 1) == (hash | 1) && matches(elf, index, query, found))
            return true;
        if (entry & 1)
            break;
    }
    return false;
}

static bool find_by_sysv_hash(struct elf *elf, const struct symbol_query *query,
                              struct symbol *found)
{
    struct bytes table = elf_bytes(elf, elf->sysv_hash);
    uint64_t bucket_count = bytes_u32(table, 0);
    if (!bucket_count)
        return false;
    uint64_t steps_left = MIN_OF(bytes_u32(table, 4), table.size / 4);
    uint64_t index = bytes_u32(table, 8 + sysv_hash_of(query->name) % bucket_count * 4);
    for (; index && steps_left--; index = bytes_u32(table, 8 + (bucket_count + index) * 4))
        if (matches(elf, index, query, found))
            return true;
    return false;
}

bool elf_defines(struct elf *elf, const struct symbol_query *query, struct symbol *found)
{
    return elf->gnu_hash.size ? find_by_gnu_hash(elf, query, found)
                              : find_by_sysv_hash(elf, query, found);
}

struct bytes elf_symbol_bytes(struct elf *elf, const char *name, uint64_t *address)
{
    struct symbol_query query = symbol_query_for(name, NULL);
    struct symbol symbol;
    if (!elf_defines(elf, &query, &symbol))
        return (struct bytes){NULL, 0};
    if (address)
        *address = symbol.address;
    return elf_bytes_at(elf, symbol.address, symbol.size);
}

static size_t each_relocated_index(struct elf *elf, bool *flags, size_t flag_count)
{
    size_t end = 0, most = elf->symbols.size / sizeof(Elf64_Sym);
    for (size_t i = 0; i < COUNT_OF(elf->relocations); i++) {
        struct bytes table = elf_bytes(elf, elf->relocations[i]);
        for (size_t at = 0; at < table.size; at += sizeof(Elf64_Rela)) {
            size_t index = ELF64_R_SYM(bytes_u64(table, at + offsetof(Elf64_Rela, r_info)));
            if (index < flag_count)
                flags[index] = true;
            if (index < most)
                end = MAX_OF(end, index + 1);
        }
    }
    return end;
}

bool *elf_relocated_symbols(struct elf *elf, size_t *count)
{
    *count = each_relocated_index(elf, NULL, 0);
    bool *flags = memset(memory_resize(NULL, *count), 0, *count);
    each_relocated_index(elf, flags, *count);
    return flags;
}

/* A library's GNU table holds definitions only, so its imports come before the first entry. That
 * fails for a program, which hashes the functions whose address it takes, and for an empty table,
 * whose first entry means nothing. */
static size_t end_of_imports(struct elf *elf)
{
    if (!elf->gnu_hash.size)
        return bytes_u32(elf_bytes(elf, elf->sysv_hash), 4);
    struct gnu_table table = gnu_table_of(elf);
    if (elf->is_program || table.first_symbol <= 1)
        return each_relocated_index(elf, NULL, 0);
    return table.first_symbol;
}

static const struct version_need *need_with_index(const struct elf *elf, unsigned index)
{
    if (index > VER_NDX_GLOBAL)
        LIST_EACH(const struct version_need, need, &elf->version_needs)
            if (need->index == index)
                return need;
    return NULL;
}

void elf_each_import(struct elf *elf, void (*visit)(const struct import *, void *), void *context)
{
    struct bytes symbols = elf_bytes(elf, elf->symbols), strings = elf_bytes(elf, elf->strings);
    size_t end = end_of_imports(elf);
    Elf64_Sym symbol;
    for (size_t index = 1; index < end && read_symbol(symbols, index, &symbol); index++) {
        if (symbol.st_shndx != SHN_UNDEF || ELF64_ST_BIND(symbol.st_info) != STB_GLOBAL)
            continue;
        const char *name = bytes_string(strings, symbol.st_name);
        if (!name || !*name)
            continue;
        const struct version_need *need =
            need_with_index(elf, version_index_of(elf, index) & ~(unsigned)VERSION_HIDDEN);
        struct import import = {symbol_query_for(name, need ? need->name : NULL), need, index};
        visit(&import, context);
    }
}
