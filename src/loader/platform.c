/* What is compiled into a loader differs by distribution, so it is read from the loader itself. */
#include "loader/system.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "elf/evidence.h"

#include <ctype.h>
#include <elf.h>
#include <string.h>
#include <unistd.h>

enum { LIBC_STRING_REACH = 1 << 20, SMALLEST_PAGE = 4096 };

static const struct machine {
    uint16_t number;
    const char *name, *triplet, *interpreter;
} machines[] = {
#ifdef __aarch64__
    {EM_AARCH64, "aarch64", "aarch64-linux-gnu", "/lib/ld-linux-aarch64.so.1"},
    {EM_X86_64, "x86_64", "x86_64-linux-gnu", "/lib64/ld-linux-x86-64.so.2"},
#else
    {EM_X86_64, "x86_64", "x86_64-linux-gnu", "/lib64/ld-linux-x86-64.so.2"},
    {EM_AARCH64, "aarch64", "aarch64-linux-gnu", "/lib/ld-linux-aarch64.so.1"},
#endif
    {EM_PPC64, "powerpc64le", "powerpc64le-linux-gnu", "/lib64/ld64.so.2"},
    {EM_386, "i686", "i386-linux-gnu", "/lib/ld-linux.so.2"},
};

/* The first in the table whose loader the tree has; the table starts with our own. */
static const struct machine *machine_for(struct tree *tree, const struct elf *like)
{
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        if (like ? like->machine == machines[i].number : !!tree_find(tree, machines[i].interpreter))
            return &machines[i];
    return &machines[0];
}

static bool is_directory_string(const char *text)
{
    return text && *text == '/' && text_ends(text, "/") && strstr(text, "/lib") &&
           !strchr(text, ' ');
}

/* They stand in the loader as one run of strings, each with a slash at both ends. */
static struct string_list directories_in_loader(struct elf *loader)
{
    struct string_list directories = {0};
    struct bytes constants = elf_constants(loader, LIBC_STRING_REACH);
    for (size_t at = 0; at < constants.size && !directories.count; at++) {
        if (constants.start[at] != '/')
            continue;
        for (const char *text; is_directory_string(text = bytes_string(constants, at));) {
            list_add(&directories, path_tidy(text));
            at += strlen(text) + 1;
        }
    }
    return directories;
}

/* The longest path in the loader with this ending: Guix's also holds the ending by itself. */
static const char *path_in_loader(struct elf *loader, const char *ending, const char *usual)
{
    const char *best = "";
    struct bytes constants = elf_constants(loader, LIBC_STRING_REACH);
    for (size_t at = 0; at < constants.size; at++) {
        if (constants.start[at] != '/')
            continue;
        const char *text = bytes_string(constants, at);
        size_t length = 0;
        while (text && isgraph((unsigned char)text[length]))
            length++;
        if (length > strlen(best) && !text[length] && text_ends(text, ending))
            best = text;
        at += length;
    }
    return *best ? text_copy(best) : usual;
}

/* The names of tunables are among its data, and its messages among the constants. */
static bool holds_text(struct elf *loader, const char *text)
{
    LIST_EACH(const struct segment, segment, &loader->segments) {
        struct extent extent = {segment->extent.offset,
                                MIN_OF(segment->extent.size, (uint64_t)LIBC_STRING_REACH)};
        struct bytes bytes = elf_bytes(loader, extent);
        if (bytes.start && memmem(bytes.start, bytes.size, text, strlen(text)))
            return true;
    }
    return false;
}

static bool says(struct elf *loader, const char *text)
{
    const bool *known = elf_memo_get(loader, text);
    if (known)
        return *known;
    bool holds = holds_text(loader, text);
    elf_memo_put(loader, text, &holds, sizeof(holds));
    return holds;
}

static void read_loader(struct platform *platform, struct elf *loader)
{
    platform->default_directories = directories_in_loader(loader);
    platform->cache_path = path_in_loader(loader, "/ld.so.cache", platform->cache_path);
    platform->preload_path = path_in_loader(loader, ".so.preload", platform->preload_path);
    platform->heeds_segment_alignment = says(loader, "address/offset not properly aligned");
    platform->checks_packed_relocations = says(loader, "DT_RELR without");
    platform->validates_tunables = says(loader, "invalid GLIBC_TUNABLES");
    platform->has_tls_tunables = says(loader, "optional_static_tls");
    platform->cannot_force_stack =
        says(loader, "glibc.rtld.execstack") && !says(loader, "as tunable requires");
}

/* Guix's loader takes the cache of the store item that holds the program. NULL for any other. */
static const char *cache_of_store_item(struct tree *tree, const struct elf *program)
{
    static const char item_pattern[] = "^/gnu/store/[^/]+";
    if (!program || !program->file || !program->interpreter ||
        !pattern_find(item_pattern, program->interpreter))
        return NULL;
    const char *item = pattern_find(item_pattern, program->file->path);
    const char *path = item ? path_join(item, "etc/ld.so.cache") : NULL;
    return path && tree_find(tree, path) ? path : NULL;
}

static struct string_list usual_directories(struct tree *tree, const struct machine *machine)
{
    const char *multiarch = text_format("/lib/%s /usr/lib/%s", machine->triplet, machine->triplet);
    struct string_list directories = text_words(multiarch, " ");
    if (!tree_find(tree, directories.items[0]) && !tree_find(tree, directories.items[1]))
        directories.count = 0;
    struct string_list plain = text_words("/lib64 /usr/lib64 /lib /usr/lib", " ");
    list_add_all(&directories, &plain);
    return directories;
}

static struct version glibc_version(struct elf *libc)
{
    struct version version = evidence_from_string(libc, " release version #.#", LIBC_STRING_REACH);
    LIST_EACH(const char, name, &libc->version_definitions) {
        struct version defined = version_cut(version_parse(text_after(name, "GLIBC_")), 2);
        if (version_compare(defined, version) > 0)
            version = defined;
    }
    return version;
}

static void read_libc(const struct loader_system *system, struct platform *platform)
{
    struct string_list paths = {0};
    const char *cached = loader_cached_path(system, platform, "libc.so.6");
    if (cached)
        list_add(&paths, cached);
    LIST_EACH(const char, directory, &platform->default_directories)
        list_add(&paths, path_join(directory, "libc.so.6"));
    LIST_EACH(const char, path, &paths) {
        struct file *file = tree_find(system->inventory->tree, path);
        if (file && elf_same_machine(elf_of(file), &platform->machine)) {
            platform->has_libc = true;
            platform->glibc = glibc_version(elf_of(file));
            return;
        }
    }
}

/* Every combination of the names, the fullest first: tls/x86_64, tls, x86_64. */
static void add_legacy_subdirectories(struct platform *platform, const struct string_list *names)
{
    for (unsigned chosen = (1U << names->count) - 1; chosen; chosen--) {
        struct string_list parts = {0};
        for (size_t i = 0; i < names->count; i++)
            if (chosen >> (names->count - 1 - i) & 1)
                list_add(&parts, names->items[i]);
        list_add_text_once(&platform->subdirectories, text_join(&parts, "/"));
    }
}

struct processor {
    int level; /* of x86-64 */
    bool is_intel;
};

static struct processor this_processor(void)
{
    struct processor processor = {.level = 1};
#ifdef __x86_64__
    __builtin_cpu_init();
    processor.is_intel = __builtin_cpu_is("intel");
    if (__builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt"))
        processor.level = 2;
    if (processor.level == 2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
        __builtin_cpu_supports("fma"))
        processor.level = 3;
    if (processor.level == 3 && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        processor.level = 4;
#endif
    return processor;
}

/* glibc-hwcaps came with glibc 2.33, and the older scheme left with 2.37. */
static void add_subdirectories(struct platform *platform)
{
    struct processor processor = this_processor();
    bool is_x86 = platform->machine.machine == EM_X86_64;
    if (is_x86 && processor.is_intel && processor.level >= 3)
        platform->name = "haswell";
    if (is_x86 && !range_admits("<2.33", platform->glibc))
        for (int level = processor.level; level >= 2; level--)
            list_add(&platform->subdirectories, text_format("glibc-hwcaps/x86-64-v%d", level));
    if (!range_admits("<2.37", platform->glibc))
        return;
    struct string_list names = {0};
    list_add(&names, "tls");
    list_add(&names, platform->name);
    if (is_x86 && processor.is_intel && processor.level == 4)
        list_add(&names, "avx512_1");
    if (is_x86)
        list_add(&names, "x86_64");
    add_legacy_subdirectories(platform, &names);
}

struct platform *loader_platform(struct loader_system *system, const struct elf *like)
{
    struct tree *tree = system->inventory->tree;
    const struct machine *machine = machine_for(tree, like);
    struct elf kind = {.machine = like ? like->machine : machine->number,
                       .is_64_bit = like ? like->is_64_bit : machine->number != EM_386,
                       .big_endian = like && like->big_endian};
    const char *interpreter = like && like->interpreter ? like->interpreter : machine->interpreter;
    const char *item_cache = cache_of_store_item(tree, like);
    LIST_EACH(struct platform, platform, &system->platforms)
        if (elf_same_machine(&platform->machine, &kind) &&
            text_equal(platform->interpreter, interpreter) &&
            text_equal(platform->item_cache, item_cache))
            return platform;

    struct platform *platform = NEW(struct platform);
    *platform = (struct platform){.machine = kind,
                                  .interpreter = interpreter,
                                  .name = machine->name,
                                  .page_size = SMALLEST_PAGE,
                                  .cache_path = SYSTEM_CACHE_PATH,
                                  .preload_path = "/etc/ld.so.preload",
                                  .item_cache = item_cache};
    if (tree->is_host && machine == &machines[0])
        platform->page_size = (uint64_t)sysconf(_SC_PAGESIZE);
    list_add(&system->platforms, platform);
    struct file *loader = tree_find(tree, interpreter);
    if (loader && elf_is_sound(elf_of(loader)))
        read_loader(platform, elf_of(loader));
    platform->cache_path = text_or(item_cache, platform->cache_path);
    loader_read_platform_files(system, platform);
    if (!platform->default_directories.count)
        platform->default_directories = usual_directories(tree, machine);
    platform->lib = strstr(list_first(&platform->default_directories), "/lib") + 1;
    read_libc(system, platform);
    add_subdirectories(platform);
    return platform;
}
