#include "audit/running.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { LARGEST_FILE = 256 << 20, NANOSECONDS = 1000000000 };
static const char DELETED[] = " (deleted)";

static int read_entry(unsigned pid, const char *name, struct buffer *content)
{
    int fd = open(text_format("/proc/%u/%s", pid, name), O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno;
    int error = buffer_read(content, fd, LARGEST_FILE);
    close(fd);
    return error;
}

static const char *read_link(unsigned pid, const char *name)
{
    char target[PATH_MAX];
    ssize_t length = readlink(text_format("/proc/%u/%s", pid, name), target, sizeof(target));
    return length > 0 ? text_slice(target, (size_t)length) : NULL;
}

/* The kernel spells a chroot's paths from our root, and a container's from its own. */
static const char *inside(const char *root, const char *path)
{
    if (!path)
        return NULL;
    if (text_ends(path, DELETED))
        path = text_slice(path, strlen(path) - strlen(DELETED));
    const char *below = path_below(path, root);
    return below ? path_join("/", below) : text_equal(path, root) ? "/" : path;
}

static bool is_shared_with_us(unsigned pid, const char *name)
{
    struct stat theirs, ours;
    return stat(text_format("/proc/%u/%s", pid, name), &theirs) != 0 ||
           stat(path_join("/proc/self", name), &ours) != 0 ||
           (theirs.st_dev == ours.st_dev && theirs.st_ino == ours.st_ino);
}

/* Later loads get lower addresses, so backwards is roughly the order of loading. */
static struct load_event_list mappings_in(const char *maps, const char *root)
{
    struct string_list lines = text_words(maps, "\n");
    struct load_event_list events = {0};
    struct map seen = {0};
    for (size_t i = lines.count; i--;) {
        const char *path = strchr(lines.items[i], '/');
        if (!path || !strstr(path_name(path), ".so") || map_get(&seen, path))
            continue;
        map_put(&seen, path, path);
        struct load_event event = {.path = inside(root, path), .deleted = text_ends(path, DELETED)};
        event.name = event.path;
        list_add_copy(&events, &event);
    }
    return events;
}

static struct variables variables_in(const struct buffer *block)
{
    struct string_list assignments = {0};
    for (size_t at = 0; at < block->length; at += strlen(block->bytes + at) + 1)
        list_add(&assignments, block->bytes + at);
    char **vector = memory_alloc((assignments.count + 1) * sizeof(*vector));
    for (size_t i = 0; i < assignments.count; i++)
        vector[i] = (char *)assignments.items[i];
    return variables_from(vector);
}

static int64_t now_by(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * NANOSECONDS + now.tv_nsec;
}

/* The kernel rounds it down to a tick, so this is the end of that tick. */
static int64_t start_of(unsigned pid)
{
    enum { START_AFTER_NAME = 20 };
    BUFFER(status);
    read_entry(pid, "stat", &status);
    struct string_list fields = text_words(strrchr(buffer_text(&status), ')'), " ");
    if (fields.count <= START_AFTER_NAME)
        return 0;
    int64_t ticks = strtoll(fields.items[START_AFTER_NAME], NULL, 10) + 1;
    return now_by(CLOCK_REALTIME) - now_by(CLOCK_BOOTTIME) +
           ticks * (NANOSECONDS / sysconf(_SC_CLK_TCK));
}

static const char *trouble_with(unsigned pid, int error)
{
    const char *cause = error == ENOENT ? "there is no such process"
                        : error == EACCES || error == EPERM
                            ? "it may not be read; run as its user or as root"
                        : error && error != ESRCH ? strerror(error)
                                                  : "it has ended, or is a kernel thread";
    return text_format("process %u: %s", pid, cause);
}

struct running_process *running_read(unsigned pid, const char **error)
{
    BUFFER(maps);
    BUFFER(environment);
    BUFFER(command);
    int failure = read_entry(pid, "maps", &maps);
    failure = failure ? failure : read_entry(pid, "environ", &environment);
    read_entry(pid, "cmdline", &command);
    const char *root = read_link(pid, "root"), *program = read_link(pid, "exe");
    if (failure || !root || !program) {
        *error = trouble_with(pid, failure);
        return NULL;
    }
    bool is_here = is_shared_with_us(pid, "root") && is_shared_with_us(pid, "ns/mnt");
    struct running_process *running = NEW(struct running_process);
    *running = (struct running_process){
        .pid = pid,
        .root = is_here ? NULL : text_format("/proc/%u/root", pid),
        .directory = inside(root, read_link(pid, "cwd")),
        .program = inside(root, program),
        .command = text_copy(buffer_text(&command)),
        .variables = variables_in(&environment),
        .loads = mappings_in(buffer_text(&maps), root),
        .started = start_of(pid),
    };
    return running;
}
