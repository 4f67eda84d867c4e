/* Files are mapped, so that only the pages that are looked at are read. */
#include "elf/mapping.h"

#include "base/memory.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_KEPT_MAPPINGS = 1024, MOST_SHRUNKEN = 64, SMALLEST_BULK = 128 * 1024 };

/* A signal handler has no argument through which to reach these. */
static struct elf_content_list mapped_files;
static const struct elf_content *volatile shrunken[MOST_SHRUNKEN];
static volatile sig_atomic_t shrunken_count;
static uintptr_t page_size;

/* Touching a page past the new end of a file raises SIGBUS. Zeros take the place of the rest. */
static void on_bus_error(int number, siginfo_t *info, void *context)
{
    (void)context;
    LIST_EACH(const struct elf_content, content, &mapped_files) {
        struct bytes mapped = content->mapped;
        uintptr_t offset = (uintptr_t)info->si_addr - (uintptr_t)mapped.start;
        if (offset >= mapped.size)
            continue;
        offset -= offset % page_size;
        if (mmap((void *)(mapped.start + offset), mapped.size - offset, PROT_READ,
                 MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
            break;
        if (shrunken_count < MOST_SHRUNKEN)
            shrunken[shrunken_count++] = content;
        return;
    }
    signal(number, SIG_DFL);
}

static void guard_against_shrinking(void)
{
    if (page_size)
        return;
    page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO};
    sigaction(SIGBUS, &action, NULL);
}

int elf_map(struct elf *elf)
{
    if (!elf->content)
        return ENOENT;
    if (elf->content->mapped.start)
        return 0;
    int fd = file_open(elf->file);
    if (fd < 0)
        return errno;
    guard_against_shrinking();
    size_t size = (size_t)elf->file->status.size;
    void *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    int error = start == MAP_FAILED ? errno : 0;
    close(fd);
    if (!error) {
        /* Left to guess, the kernel reads up to a megabyte around each page that is touched. */
        madvise(start, size, MADV_RANDOM);
        elf->content->mapped = (struct bytes){start, size};
        IN_ARENA(elf_cache_arena(elf));
        list_add(&mapped_files, elf->content);
    }
    return error;
}

struct bytes elf_in_bulk(struct bytes bytes)
{
    if (bytes.size < SMALLEST_BULK)
        return bytes;
    size_t lead = (uintptr_t)bytes.start % page_size;
    madvise((void *)(bytes.start - lead), lead + bytes.size, MADV_NORMAL);
    return bytes;
}

struct bytes elf_bytes(struct elf *elf, struct extent extent)
{
    if (!extent.size || elf_map(elf) != 0)
        return (struct bytes){NULL, 0};
    return bytes_part(elf->content->mapped, extent.offset, extent.size);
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

void elf_release_mappings(void)
{
    if (mapped_files.count < MOST_KEPT_MAPPINGS)
        return;
    LIST_EACH(struct elf_content, content, &mapped_files) {
        munmap((void *)content->mapped.start, content->mapped.size);
        content->mapped = (struct bytes){NULL, 0};
    }
    mapped_files.count = 0;
}

struct string_list elf_shrunken_files(void)
{
    struct string_list paths = {0};
    for (int i = 0; i < shrunken_count; i++)
        list_add_text_once(&paths, shrunken[i]->path);
    return paths;
}
