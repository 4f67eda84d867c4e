/* Files are mapped, so that only the pages that are looked at are read. They are mapped in parts,
 * since a framework's libraries are larger than the address space that a cluster allows. */
#include "elf/mapping.h"

#include "base/memory.h"
#include "tree/beneath.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MOST_KEPT_MAPPINGS = 2048,
    MOST_KEPT_BYTES = 1 << 30,
    GRANULE = 512 * 1024, /* so that one mapping serves a small file, or neighbouring tables */
    SMALLEST_BULK = 128 * 1024,
};

struct mapping {
    struct mapping *next;    /* of the same file and thread */
    struct mapping *earlier; /* of the same thread */
    struct elf_content *content;
    struct content_cache *cache;
    uint64_t offset;
    struct bytes bytes;
};

/* A signal handler has no argument through which to reach these. */
static _Thread_local struct mapping *newest, window;
static _Thread_local size_t kept_count, kept_bytes;
static size_t kept_limit = MOST_KEPT_BYTES;
static uintptr_t page_size;

static bool zero_from(const struct mapping *mapping, const void *address)
{
    uintptr_t offset = (uintptr_t)address - (uintptr_t)mapping->bytes.start;
    if (offset >= mapping->bytes.size)
        return false;
    offset -= offset % page_size;
    if (mmap((void *)(mapping->bytes.start + offset), mapping->bytes.size - offset, PROT_READ,
             MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
        return false;
    size_t slot = mapping->content->read_error ? MOST_SHRUNKEN : mapping->cache->shrunken_count++;
    if (slot < MOST_SHRUNKEN)
        mapping->cache->shrunken[slot] = mapping->content->path;
    mapping->content->read_error = EIO;
    return true;
}

/* Touching a page that the disk cannot give, or one past the new end of a file, raises SIGBUS.
 * Zeros take the place of the rest. */
static void on_bus_error(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (zero_from(&window, info->si_addr))
        return;
    for (const struct mapping *mapping = newest; mapping; mapping = mapping->earlier)
        if (zero_from(mapping, info->si_addr))
            return;
    signal(number, SIG_DFL);
}

static void prepare(void)
{
    page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0)
        kept_limit = (size_t)MIN_OF(address_space.rlim_cur / 4, (rlim_t)MOST_KEPT_BYTES);
    struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO};
    sigaction(SIGBUS, &action, NULL);
}

void elf_record_failure(struct elf *elf, int error)
{
    /* The file was there a moment ago, so its absence is no answer. */
    if (error == ENOENT || error == ENOTDIR || error == ELOOP)
        error = ESTALE;
    elf->content->read_error = file_record_failure(elf->file, error);
}

struct extent elf_extent_in_file(const struct elf *elf, struct extent extent)
{
    if (!elf->content || extent.offset >= elf->file->status.size)
        return (struct extent){0, 0};
    extent.size = MIN_OF(extent.size, elf->file->status.size - extent.offset);
    return extent;
}

static bool map_around(struct elf *elf, struct extent extent, struct mapping *mapping)
{
    uint64_t offset = extent.offset / GRANULE * GRANULE;
    uint64_t end = (extent.offset + extent.size + GRANULE - 1) / GRANULE * GRANULE;
    size_t size = (size_t)(MIN_OF(end, elf->file->status.size) - offset);
    int earlier_error = errno; /* for elf_with_handle */
    static pthread_once_t prepared = PTHREAD_ONCE_INIT;
    pthread_once(&prepared, prepare);
    worker_on_end(elf_forget_files);
    AUTO_CLOSE int fd = file_open(elf->file);
    void *start = fd < 0 ? MAP_FAILED : mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, (off_t)offset);
    if (start == MAP_FAILED) {
        elf_record_failure(elf, errno);
        return false;
    }
    errno = earlier_error;
    *mapping = (struct mapping){.content = elf->content,
                                .cache = elf->file->tree->contents,
                                .offset = offset,
                                .bytes = {start, size}};
    return true;
}

static bool covers(const struct mapping *mapping, struct extent extent)
{
    return extent.offset >= mapping->offset &&
           bytes_hold(mapping->bytes, extent.offset - mapping->offset, extent.size);
}

static struct bytes view_of(const struct mapping *mapping, struct extent extent)
{
    if (!mapping)
        return (struct bytes){NULL, 0};
    return bytes_part(mapping->bytes, extent.offset - mapping->offset, extent.size);
}

static const struct mapping *kept_mapping(const struct elf *elf, struct extent extent)
{
    const struct mapping *mapping = elf->content->mappings[worker_number()];
    while (mapping && !covers(mapping, extent))
        mapping = mapping->next;
    return mapping;
}

static const struct mapping *keep_mapping(struct elf *elf, struct extent extent)
{
    struct mapping made;
    if (!map_around(elf, extent, &made))
        return NULL;
    /* Left to guess, the kernel reads up to a megabyte around each page that is touched. */
    madvise((void *)made.bytes.start, made.bytes.size, MADV_RANDOM);
    struct mapping **own = &elf->content->mappings[worker_number()];
    made.next = *own;
    made.earlier = newest;
    struct mapping *mapping = memory_resize(NULL, sizeof(made));
    *mapping = made;
    kept_count++;
    kept_bytes += made.bytes.size;
    return *own = newest = mapping;
}

struct bytes elf_bytes(struct elf *elf, struct extent extent)
{
    extent = elf_extent_in_file(elf, extent);
    if (!extent.size)
        return (struct bytes){NULL, 0};
    const struct mapping *mapping = kept_mapping(elf, extent);
    return view_of(mapping ? mapping : keep_mapping(elf, extent), extent);
}

struct bytes elf_whole_if_small(struct elf *elf)
{
    if (elf->file->status.size > GRANULE)
        return (struct bytes){NULL, 0};
    return elf_bytes(elf, (struct extent){0, GRANULE});
}

static void close_window(void)
{
    if (window.bytes.size)
        munmap((void *)window.bytes.start, window.bytes.size);
    window = (struct mapping){0};
}

struct bytes elf_window(struct elf *elf, struct extent extent, size_t limit)
{
    extent.size = MIN_OF(extent.size, limit);
    extent = elf_extent_in_file(elf, extent);
    if (!extent.size)
        return (struct bytes){NULL, 0};
    if (window.content == elf->content && covers(&window, extent))
        return view_of(&window, extent);
    const struct mapping *kept = kept_mapping(elf, extent);
    if (kept)
        return elf_in_bulk(view_of(kept, extent));
    close_window();
    return view_of(map_around(elf, extent, &window) ? &window : NULL, extent);
}

struct bytes elf_in_bulk(struct bytes bytes)
{
    if (bytes.size < SMALLEST_BULK)
        return bytes;
    size_t lead = (uintptr_t)bytes.start % page_size;
    madvise((void *)(bytes.start - lead), lead + bytes.size, MADV_NORMAL);
    return bytes;
}

struct extent elf_extent_at(const struct elf *elf, uint64_t address, uint64_t size)
{
    LIST_EACH(const struct segment, segment, &elf->segments) {
        uint64_t into = address - segment->address;
        if (address >= segment->address && into < segment->extent.size)
            return (struct extent){segment->extent.offset + into,
                                   MIN_OF(size, segment->extent.size - into)};
    }
    return (struct extent){0, 0};
}

struct bytes elf_bytes_at(struct elf *elf, uint64_t address, uint64_t size)
{
    return elf_bytes(elf, elf_extent_at(elf, address, size));
}

void elf_forget_files(void)
{
    while (newest) {
        struct mapping *mapping = newest;
        newest = mapping->earlier;
        mapping->content->mappings[worker_number()] = NULL;
        munmap((void *)mapping->bytes.start, mapping->bytes.size);
        free(mapping);
    }
    kept_count = kept_bytes = 0;
    close_window();
}

void elf_release_mappings(void)
{
    if (kept_count >= MOST_KEPT_MAPPINGS || kept_bytes >= kept_limit)
        elf_forget_files();
}

struct string_list elf_shrunken_files(const struct tree *tree)
{
    struct string_list paths = {0};
    for (size_t i = 0; i < MOST_SHRUNKEN && tree->contents->shrunken[i]; i++)
        list_add_text_once(&paths, tree->contents->shrunken[i]);
    return paths;
}
