/* A child may become another user, so anyone who knows the inner directory's random name may load
 * the auditor and add to the log. The outer one cannot be listed, and only we can read the log. */
#include "observe/watch.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "observe/watch_protocol.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static const char AUDITOR[] = "auditor.so";

static struct bytes auditor_for(const char *log_path, const struct string_list *variables)
{
    struct auditor_settings settings = {0};
    snprintf(settings.log_path, sizeof(settings.log_path), "%s", log_path);
    size_t used = 0;
    LIST_EACH(const char, name, variables) {
        size_t size = strlen(name) + 1;
        if (size == 1 || used + size >= sizeof(settings.variables))
            continue;
        memcpy(settings.variables + used, name, size);
        used += size;
    }
    struct bytes built = embedded_named(AUDITOR);
    uint8_t *copy = memory_copy(built.start, built.size);
    void *place = memmem(copy, built.size, AUDITOR_SETTINGS_MARK, sizeof(AUDITOR_SETTINGS_MARK));
    memcpy(place, &settings, sizeof(settings));
    return (struct bytes){copy, built.size};
}

static bool add_directory(struct watch_directory *directory, const char *path)
{
    list_add(&directory->paths, path);
    return mkdir(path, 0700) == 0 && chmod(path, 0711) == 0;
}

static bool add_file(struct watch_directory *directory, const char *path, struct bytes content,
                     mode_t mode)
{
    list_add(&directory->paths, path);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return false;
    bool is_written =
        write(fd, content.start, content.size) == (ssize_t)content.size && fchmod(fd, mode) == 0;
    return close(fd) == 0 && is_written;
}

/* Each loader puts its own name for the processor in place of $PLATFORM. */
static bool add_platforms(struct watch_directory *directory, const char *inner, const char *names,
                          const char *file)
{
    struct string_list platforms = text_words(names, " ");
    LIST_EACH(const char, platform, &platforms) {
        const char *path = path_join(inner, platform);
        if (list_has_text(&directory->paths, path))
            continue;
        if (!add_directory(directory, path))
            return false;
        list_add(&directory->paths, path_join(path, AUDITOR));
        if (symlink(path_join("..", file), list_last(&directory->paths)) != 0)
            return false;
    }
    return true;
}

static bool fill(struct watch_directory *directory, const struct string_list *variables)
{
    unsigned long long secret[2];
    if (chmod(directory->top, 0711) != 0 || getrandom(secret, sizeof(secret), 0) < 0)
        return false;
    const char *inner = text_format("%s/%llx%llx", directory->top, secret[0], secret[1]);
    directory->log_path = path_join(inner, "log");
    directory->audit_entry = path_join(inner, AUDITOR);
    if (!add_directory(directory, inner) ||
        !add_file(directory, directory->log_path, (struct bytes){(const uint8_t *)"", 0}, 0622) ||
        !add_file(directory, directory->audit_entry, auditor_for(directory->log_path, variables),
                  0644))
        return false;
    struct bytes idle = embedded_named("idle.so");
    if (!idle.size)
        return true;
    directory->audit_entry = text_format("%s/$PLATFORM/%s", inner, AUDITOR);
    return add_file(directory, path_join(inner, "idle.so"), idle, 0644) &&
           add_platforms(directory, inner, "x86_64 haswell xeon_phi", AUDITOR) &&
           add_platforms(directory, inner, "i386 i486 i586 i686", "idle.so");
}

static void remove_all(const struct watch_directory *directory)
{
    for (size_t i = directory->paths.count; i--;)
        remove(directory->paths.items[i]);
}

static bool can_hold_auditor(const char *place)
{
    enum { LONGEST_PLACE = 256 };
    struct statvfs status;
    return place && *place == '/' && strlen(place) < LONGEST_PLACE && !strpbrk(place, ":$") &&
           statvfs(place, &status) == 0 && !(status.f_flag & ST_NOEXEC);
}

/* TMPDIR comes last, since it is often closed to other users. */
const char *watch_directory_make(struct watch_directory *directory,
                                 const struct string_list *variables)
{
    const char *places[] = {"/tmp", "/var/tmp", "/dev/shm", getenv("TMPDIR")};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (!can_hold_auditor(places[i]))
            continue;
        *directory =
            (struct watch_directory){.top = mkdtemp(path_join(places[i], "cudaudit-run-XXXXXX"))};
        if (!directory->top)
            continue;
        list_add(&directory->paths, directory->top);
        if (fill(directory, variables))
            return NULL;
        remove_all(directory);
    }
    return "no temporary directory can hold a library; set TMPDIR to one that can";
}

static void read_file(const char *path, struct buffer *content, size_t limit)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    buffer_read(content, fd, limit);
    close(fd);
}

/* The loader of any program that such a process starts would complain of a missing auditor. */
static bool is_in_some_environment(const char *text)
{
    enum { LARGEST_ENVIRONMENT = 4 << 20 };
    DIR *processes = opendir("/proc");
    if (!processes)
        return false;
    bool is_found = false;
    for (const struct dirent *entry; !is_found && (entry = readdir(processes));) {
        BUFFER(environment);
        if (*entry->d_name >= '1' && *entry->d_name <= '9')
            read_file(text_format("/proc/%s/environ", entry->d_name), &environment,
                      LARGEST_ENVIRONMENT);
        is_found = memmem(buffer_text(&environment), environment.length, text, strlen(text));
    }
    closedir(processes);
    return is_found;
}

void watch_directory_finish(const struct watch_directory *directory, struct buffer *log)
{
    read_file(directory->log_path, log, LARGEST_WATCH_LOG);
    unlink(directory->log_path);
    if (!is_in_some_environment(directory->top))
        remove_all(directory);
}
