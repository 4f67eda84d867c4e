/* From libarchive's entries to members, within the limits. */
#include "package/reading.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/progress.h"
#include "base/text.h"
#include "inventory/packages.h"
#include "package/sieve.h"

#include <archive_entry.h>
#include <elf.h>
#include <inttypes.h>
#include <string.h>

/* Beyond this size only ELF files and records are ever looked into. */
enum { LARGEST_PLAIN_KEPT = 4 << 20, PROGRESS_STEP = 16 << 20 };
static const uint64_t MOST_UNPACKED = (uint64_t)MOST_UNPACKED_GIB << 30;

bool reading_fail(struct reading *reading, const char *format, ...)
{
    BUFFER(message);
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);
    if (!reading->error)
        reading->error = buffer_finish(&message);
    return false;
}

bool reading_fail_in(struct reading *reading, struct archive *archive)
{
    return reading_fail(reading, "is cut short or corrupt: %s",
                        text_trim(text_or(archive_error_string(archive), "the data ends early")));
}

static bool fail_as_too_large(struct reading *reading)
{
    return reading_fail(reading, "exceeds the limit of %d GiB unpacked", MOST_UNPACKED_GIB);
}

bool reading_declare(struct reading *reading, uint64_t entries, uint64_t size)
{
    if ((reading->entries += entries) > MOST_MEMBERS)
        return reading_fail(reading, "exceeds the limit of %d members", MOST_MEMBERS);
    if (size > MOST_UNPACKED || (reading->declared += size) > MOST_UNPACKED)
        return fail_as_too_large(reading);
    return true;
}

bool reading_advance(struct reading *reading, size_t size)
{
    uint64_t before = reading->unpacked;
    reading->unpacked += size;
    if (before / PROGRESS_STEP != reading->unpacked / PROGRESS_STEP)
        progress_show(text_format("unpacked %" PRIu64 " MiB of", reading->unpacked >> 20),
                      path_name(reading->parcel->source));
    return reading->unpacked <= MOST_UNPACKED || fail_as_too_large(reading);
}

bool entry_next(struct reading *reading, struct archive *archive, struct archive_entry **entry)
{
    if (reading->error)
        return false;
    int status = archive_read_next_header(archive, entry);
    /* A name in another encoding draws a warning, and is kept as its bytes. */
    if (status == ARCHIVE_OK || (status == ARCHIVE_WARN && archive_entry_pathname(*entry) &&
                                 strstr(text_or(archive_error_string(archive), ""), "convert")))
        return true;
    return status != ARCHIVE_EOF && reading_fail_in(reading, archive);
}

static size_t count_slashes(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '/';
    return count;
}

/* An absolute name is taken from the package's top, as tar takes it. NULL after a failure. */
static const char *confine(struct reading *reading, const char *prefix, const char *name)
{
    if (!name)
        reading_fail(reading, "has a member whose name cannot be read");
    else if (strlen(name) > LONGEST_PATH || count_slashes(name) > DEEPEST_NAME)
        reading_fail(reading, "exceeds the limit of %d bytes or %d levels in a member's name",
                     LONGEST_PATH, DEEPEST_NAME);
    else if (text_equal(name, "..") || text_starts(name, "../") || text_ends(name, "/..") ||
             strstr(name, "/../"))
        reading_fail(reading, "has a member with \"..\" in its name: %s", name);
    return reading->error ? NULL : path_tidy(text_format("/%s/%s", prefix, name)) + 1;
}

static size_t new_directories(const struct parcel *parcel, const char *name)
{
    const struct member *previous = list_last(&parcel->members);
    size_t shared = 0;
    while (previous && name[shared] && name[shared] == previous->name[shared])
        shared++;
    return count_slashes(name + shared + (name[shared] == '/'));
}

/* Given the member's first block. Returns 0 or an errno value. */
static int keep_if_needed(const struct member *member, const void *start, size_t size)
{
    struct payload *payload = member->payload;
    payload->is_elf =
        payload->size >= SELFMAG && memcmp(start, ELFMAG, MIN_OF(size, (size_t)SELFMAG)) == 0;
    bool is_needed = payload->is_elf || payload->size <= LARGEST_PLAIN_KEPT ||
                     name_is_shared_object(member->name) || text_ends(member->name, "/RECORD");
    return is_needed ? payload_keep(payload) : 0;
}

static bool read_content(struct reading *reading, struct archive *archive, struct member *member)
{
    struct payload *payload = member->payload;
    struct sieve sieve = {0};
    bool is_zip = archive_format(archive) == ARCHIVE_FORMAT_ZIP, is_first = true;
    for (;;) {
        const void *block;
        size_t size;
        la_int64_t offset;
        int status = archive_read_data_block(archive, &block, &size, &offset);
        if (status != ARCHIVE_OK)
            return status == ARCHIVE_EOF || reading_fail_in(reading, archive);
        if (!size)
            continue;
        if (!bytes_hold((struct bytes){NULL, payload->size}, (uint64_t)offset, size))
            return reading_fail(reading, "is corrupt: %s is longer than it says", member->name);
        int error = is_first ? keep_if_needed(member, block, size) : 0;
        is_first = false;
        if (!error)
            error = payload->is_elf ? sieve_write(&sieve, payload, (uint64_t)offset, block, size)
                                    : payload_write(payload, (uint64_t)offset, block, size);
        if (error)
            return reading_fail(reading, "cannot write a temporary file in %s: %s; set TMPDIR",
                                spool_directory(), strerror(error));
        if (is_zip && !reading_advance(reading, size))
            return false;
    }
}

static bool share_content(struct reading *reading, struct member *member, const char *name)
{
    const struct member *first = name ? map_get(&reading->by_name, name) : NULL;
    if (!first)
        return reading_fail(reading, "is corrupt: %s is a hard link to nothing in the archive",
                            member->name);
    member->kind = first->kind;
    member->target = first->target;
    member->payload = first->payload;
    return true;
}

static enum file_kind kind_of(struct archive_entry *entry)
{
    mode_t type = archive_entry_filetype(entry);
    return type == AE_IFREG   ? FILE_REGULAR
           : type == AE_IFDIR ? FILE_DIRECTORY
           : type == AE_IFLNK ? FILE_LINK
                              : FILE_SPECIAL;
}

bool entry_add(struct reading *reading, struct archive *archive, struct archive_entry *entry,
               const char *prefix)
{
    const char *name = confine(reading, prefix, archive_entry_pathname(entry));
    const char *original = archive_entry_hardlink(entry);
    const char *target = text_or(archive_entry_symlink(entry), "");
    uint64_t size = (uint64_t)archive_entry_size(entry);
    if (!name || !reading_declare(reading, 1 + new_directories(reading->parcel, name), size))
        return false;
    if (strlen(target) > LONGEST_PATH)
        return reading_fail(reading, "exceeds the limit of %d bytes in a link", LONGEST_PATH);
    struct member *member = NEW(struct member);
    *member = (struct member){name, kind_of(entry), archive_entry_perm(entry)};
    if (original && !share_content(reading, member, confine(reading, prefix, original)))
        return false;
    if (!original && member->kind == FILE_LINK)
        member->target = text_copy(target);
    if (!original && member->kind == FILE_REGULAR)
        member->payload = payload_new(size);
    list_add(&reading->parcel->members, member);
    map_put(&reading->by_name, name, member);
    /* cpio gives the data of hard links with the last name. */
    if (!member->payload || (original && !size))
        return true;
    member->payload->size = size;
    return read_content(reading, archive, member);
}
