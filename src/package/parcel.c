/* Opens a package of any format, which its content tells. */
#include "package/reading.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/progress.h"
#include "base/text.h"

#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ZIP_BLOCK = 128 << 10, ZIP_HEADER_BLOCK = 4096 };

const char *const parcel_format_names[] = {"tar", "zip",    "directory", "deb",
                                           "rpm", "pacman", "conda",     "wheel"};

bool parcel_declares(const struct parcel *parcel)
{
    return parcel->format >= FORMAT_DEB;
}

bool parcel_needs_environment(const struct parcel *parcel)
{
    return parcel->format >= FORMAT_CONDA;
}

const char *parcel_label(const struct parcel *parcel)
{
    return text_or(parcel->name, path_name(path_tidy(parcel->source)));
}

const char *parcel_upstream_version(const struct parcel *parcel)
{
    if (!parcel->version)
        return NULL;
    return pattern_find("^([0-9]+[:!])?(.*really\\.?)?([^-]+)", parcel->version);
}

static void read_deb(struct reading *reading)
{
    struct archive *archive = archive_read_new();
    struct archive_entry *entry;
    struct stream file = stream_of_file(reading);
    bool has_data = false;
    archive_read_support_format_ar(archive);
    if (!stream_feed(&file, archive))
        reading_fail_in(reading, archive);
    while (entry_next(reading, archive, &entry) && reading_declare(reading, 1, 0)) {
        const char *name = text_or(archive_entry_pathname(entry), "");
        struct stream part = stream_of_entry(reading, archive);
        if (text_starts(name, "control.tar"))
            stream_unpack(&part, "DEBIAN");
        else if (text_starts(name, "data.tar"))
            has_data = stream_unpack(&part, "");
    }
    archive_read_free(archive);
    if (!has_data || !map_get(&reading->by_name, "DEBIAN/control"))
        reading_fail(reading, "is cut short, or no Debian package: it has no %s",
                     has_data ? "control file" : "data.tar");
}

/* Only through the central directory, which a cut archive lacks. */
static struct archive *open_zip(struct reading *reading, size_t block_size)
{
    struct archive *archive = archive_read_new();
    archive_read_support_format_zip_seekable(archive);
    if (lseek(reading->fd, 0, SEEK_SET) < 0 ||
        archive_read_open_fd(archive, reading->fd, block_size) != ARCHIVE_OK)
        reading_fail(reading, "is cut short or corrupt: the zip archive has no directory");
    return archive;
}

/* A zip archive states its sizes, so one beyond the limits is refused before it is inflated. */
static void survey_zip(struct reading *reading)
{
    struct reading survey = *reading;
    struct archive *archive = open_zip(&survey, ZIP_HEADER_BLOCK);
    struct archive_entry *entry;
    while (entry_next(&survey, archive, &entry))
        reading_declare(&survey, 1, (uint64_t)archive_entry_size(entry));
    archive_read_free(archive);
    reading->error = survey.error;
}

static void read_zip(struct reading *reading)
{
    survey_zip(reading);
    struct archive *archive = open_zip(reading, ZIP_BLOCK);
    struct archive_entry *entry;
    bool has_info = false, has_files = false;
    reading->parcel->format = FORMAT_ZIP;
    while (entry_next(reading, archive, &entry)) {
        const char *name = text_or(archive_entry_pathname(entry), "");
        struct stream part = stream_of_entry(reading, archive);
        if (text_matches(name, "info-*.tar.zst") && !strchr(name, '/'))
            has_info = stream_unpack(&part, "");
        else if (text_matches(name, "pkg-*.tar.zst") && !strchr(name, '/'))
            has_files = stream_unpack(&part, "");
        else
            entry_add(reading, archive, entry, "");
    }
    archive_read_free(archive);
    if (!has_info && !has_files)
        return;
    if (!has_files || !map_get(&reading->by_name, "info/index.json"))
        reading_fail(reading, "is an incomplete conda package: it has no %s",
                     has_files ? "info/index.json" : "pkg-*.tar.zst");
    list_remove(&reading->parcel->members, map_get(&reading->by_name, "metadata.json"));
}

static void read_archive(struct reading *reading)
{
    char magic[8] = {0};
    /* libarchive gives names in the locale's encoding, and none that it cannot convert. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), before = uselocale(utf8);
    if (pread(reading->fd, magic, sizeof(magic), 0) < 0)
        reading_fail(reading, "%s", strerror(errno));
    else if (memcmp(magic, "!<arch>\n", 8) == 0)
        read_deb(reading);
    else if (memcmp(magic, "\xed\xab\xee\xdb", 4) == 0)
        rpm_read(reading);
    else if (memcmp(magic, "PK\3\4", 4) == 0 || memcmp(magic, "PK\5\6", 4) == 0)
        read_zip(reading);
    else {
        struct stream file = stream_of_file(reading);
        if (stream_unpack(&file, "") && !reading->entries)
            reading_fail(reading, "is corrupt, or no package: it holds no files");
    }
    uselocale(before);
    if (utf8)
        freelocale(utf8);
}

static void add_staged(struct reading *reading, struct file *file)
{
    struct member *member = NEW(struct member);
    *member = (struct member){file->path + 1, file->status.kind, file->status.mode, file->target};
    list_add(&reading->parcel->members, member);
    if (member->kind != FILE_REGULAR)
        return;
    member->payload = payload_new(file->status.size);
    member->payload->file = file;
    int fd = file_open(file);
    if (fd < 0)
        reading_fail(reading, "%s: %s", member->name, strerror(errno));
    else
        close(fd);
}

static void read_staged(struct reading *reading, struct file *directory)
{
    int error;
    const struct list *entries = file_list(directory, &error);
    progress_show("reading", directory->path);
    if (error)
        reading_fail(reading, "%s: %s", directory->path, strerror(error));
    LIST_EACH(const struct directory_entry, entry, entries) {
        struct file *file = file_find_entry(directory, entry->name);
        if (!file)
            reading_fail(reading, "%s: %s", entry->name, strerror(errno));
        if (!file || reading->error || !reading_declare(reading, 1, 0))
            return;
        add_staged(reading, file);
        if (file_is(file, FILE_DIRECTORY))
            read_staged(reading, file);
    }
}

struct parcel *parcel_read(const char *path, const char *source, const char **error)
{
    struct reading reading = {.parcel = NEW(struct parcel)};
    struct stat status;
    struct tree *staging = tree_of_root(path);
    reading.parcel->source = source;
    reading.fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (staging) {
        reading.parcel->format = FORMAT_DIRECTORY;
        read_staged(&reading, staging->root);
    } else if (reading.fd < 0 || fstat(reading.fd, &status) < 0) {
        reading_fail(&reading, "%s", strerror(errno));
    } else if (!S_ISREG(status.st_mode)) {
        reading_fail(&reading, "is neither a regular file nor a directory");
    } else {
        read_archive(&reading);
    }
    if (reading.fd >= 0)
        close(reading.fd);
    *error = reading.error ? reading.error : parcel_describe(reading.parcel);
    return *error ? NULL : reading.parcel;
}
