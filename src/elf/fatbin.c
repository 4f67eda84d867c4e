#include "elf/fatbin.h"

#include "base/memory.h"
#include "base/text.h"

static const uint32_t CONTAINER_MAGIC = 0xba55ed50;
enum { CONTAINER_HEADER_SIZE = 6, CONTAINER_PAYLOAD_SIZE = 8, SMALLEST_CONTAINER = 16 };
enum {
    ENTRY_KIND = 0,
    ENTRY_HEADER_SIZE = 4,
    ENTRY_PAYLOAD_SIZE = 8,
    ENTRY_MINOR = 24,
    ENTRY_MAJOR = 26,
    ENTRY_ARCHITECTURE = 28,
    ENTRY_FLAGS = 40,
    SMALLEST_ENTRY = 48,
};
enum { KIND_PTX = 1, KIND_CUBIN = 2, FLAG_ARCHITECTURE = 0x100000, FLAG_FAMILY = 0x200000 };
enum { MOST_TARGETS = 256, STRAY_RATIO = 50 };

struct tally {
    struct device_target target; /* first, so that a tally can be listed as its target */
    size_t last_container;
};

static int compare_targets(const void *left_item, const void *right_item)
{
    const struct device_target *left = left_item, *right = right_item;
    if (left->is_ptx != right->is_ptx)
        return left->is_ptx - right->is_ptx;
    if (left->architecture != right->architecture)
        return left->architecture < right->architecture ? -1 : 1;
    return left->suffix - right->suffix;
}

static struct tally *tally_for(struct device_code *code, const struct device_target *target)
{
    LIST_EACH(struct device_target, known, &code->targets)
        if (compare_targets(known, target) == 0)
            return (struct tally *)known;
    if (code->targets.count == MOST_TARGETS)
        return NULL;
    struct tally *tally = NEW(struct tally);
    tally->target = *target;
    list_add(&code->targets, &tally->target);
    return tally;
}

static bool count_entry(struct device_code *code, struct bytes entry)
{
    unsigned kind = bytes_u16(entry, ENTRY_KIND);
    if (kind != KIND_PTX && kind != KIND_CUBIN)
        return true;
    uint64_t flags = bytes_u64(entry, ENTRY_FLAGS);
    struct device_target target = {
        .is_ptx = kind == KIND_PTX,
        .architecture = bytes_u32(entry, ENTRY_ARCHITECTURE),
        .suffix = (char)(flags & FLAG_ARCHITECTURE ? 'a'
                         : flags & FLAG_FAMILY     ? 'f'
                                                   : 0),
        .isa = {2, {bytes_u16(entry, ENTRY_MAJOR), bytes_u16(entry, ENTRY_MINOR)}},
    };
    struct tally *tally = tally_for(code, &target);
    if (!tally)
        return false;
    if (version_compare(target.isa, tally->target.isa) < 0)
        tally->target.isa = target.isa;
    tally->target.entries++;
    tally->target.containers += tally->last_container != code->containers;
    tally->last_container = code->containers;
    return true;
}

static bool walk_entries(struct device_code *code, struct bytes entries)
{
    while (entries.size) {
        uint64_t header = bytes_u32(entries, ENTRY_HEADER_SIZE);
        uint64_t payload = bytes_u64(entries, ENTRY_PAYLOAD_SIZE);
        if (header < SMALLEST_ENTRY || !bytes_hold(entries, header, payload) ||
            !count_entry(code, entries))
            return false;
        entries = bytes_part(entries, header + payload, UINT64_MAX);
    }
    return true;
}

static bool walk_containers(struct device_code *code, struct bytes rest)
{
    while (rest.size) {
        if (bytes_u32(rest, 0) == 0) { /* padding */
            rest = bytes_part(rest, sizeof(uint32_t), UINT64_MAX);
            continue;
        }
        uint64_t header = bytes_u16(rest, CONTAINER_HEADER_SIZE);
        uint64_t payload = bytes_u64(rest, CONTAINER_PAYLOAD_SIZE);
        if (bytes_u32(rest, 0) != CONTAINER_MAGIC || header < SMALLEST_CONTAINER ||
            !bytes_hold(rest, header, payload))
            return false;
        code->containers++;
        if (!walk_entries(code, bytes_part(rest, header, payload)))
            return false;
        rest = bytes_part(rest, header + payload, UINT64_MAX);
    }
    return true;
}

const struct device_code *fatbin_of(struct elf *elf)
{
    if (!elf->content->device_code) {
        IN_ARENA(elf_cache_arena(elf));
        struct device_code *code = NEW(struct device_code);
        code->damaged = !walk_containers(code, elf_section(elf, ".nv_fatbin"));
        list_sort(&code->targets, compare_targets);
        elf->content->device_code = code;
    }
    return elf->content->device_code;
}

bool fatbin_present(struct elf *elf)
{
    return elf_section(elf, ".nv_fatbin").size > 0;
}

const char *device_target_name(const struct device_target *target)
{
    return text_format("%s_%u%.1s", target->is_ptx ? "compute" : "sm", target->architecture,
                       &target->suffix);
}

bool device_target_is_stray(const struct device_code *code, const struct device_target *target)
{
    size_t most = 0;
    LIST_EACH(const struct device_target, other, &code->targets)
        most = MAX_OF(most, other->entries);
    return target->entries * STRAY_RATIO < most;
}
