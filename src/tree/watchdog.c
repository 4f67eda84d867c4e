#include "tree/watchdog.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/progress.h"
#include "base/text.h"
#include "base/workers.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <mntent.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 5000, LEAST_PATIENCE_MS = 250 };

struct place {
    bool is_automounter; /* so each of its entries is a mount to be */
    int patience_ms;     /* that it was given; 0 until it is tried */
    const char *complaint;
};

struct watchdog {
    pthread_mutex_t lock; /* so that a place is tried once, whichever threads come to it */
    struct arena *arena;
    const char *root;
    struct map places;
    bool has_automounter;
    int patience_ms;
};

static _Thread_local int own_patience_ms;

static bool is_local(const char *type)
{
    static const char *const types[] = {
        "ext2",  "ext3",  "ext4",     "xfs",     "btrfs",    "zfs",        "f2fs",
        "tmpfs", "ramfs", "devtmpfs", "devpts",  "overlay",  "squashfs",   "erofs",
        "proc",  "sysfs", "cgroup",   "cgroup2", "efivarfs", "securityfs", "rootfs"};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (text_equal(type, types[i]))
            return true;
    return false;
}

static struct place *add_place(struct watchdog *watchdog, const char *path)
{
    IN_ARENA(watchdog->arena);
    struct place *place = map_get(&watchdog->places, path);
    if (!place)
        map_put(&watchdog->places, text_copy(path), place = NEW(struct place));
    return place;
}

static void add_mount(struct watchdog *watchdog, const struct mntent *mount)
{
    if (is_local(mount->mnt_type) || !path_within(mount->mnt_dir, watchdog->root))
        return;
    const char *path = path_join("/", text_or(path_below(mount->mnt_dir, watchdog->root), ""));
    bool is_automounter = text_equal(mount->mnt_type, "autofs");
    /* Of two mounts on one place, the later is on top. */
    add_place(watchdog, path_tidy(path))->is_automounter = is_automounter;
    watchdog->has_automounter = watchdog->has_automounter || is_automounter;
}

struct watchdog *watchdog_new(const char *root)
{
    char resolved[PATH_MAX], line[2 * PATH_MAX];
    struct watchdog *watchdog = NEW(struct watchdog);
    pthread_mutex_init(&watchdog->lock, NULL);
    watchdog->arena = arena_new_within();
    watchdog->patience_ms = PATIENCE_MS;
    FILE *mounts = realpath(root, resolved) ? setmntent("/proc/self/mounts", "re") : NULL;
    if (!mounts)
        return watchdog;
    watchdog->root = text_copy(resolved);
    for (struct mntent mount; getmntent_r(mounts, &mount, line, sizeof(line));)
        add_mount(watchdog, &mount);
    endmntent(mounts);
    return watchdog;
}

void watchdog_add(struct watchdog *watchdog, const char *path)
{
    if (!watchdog)
        return;
    LOCKED(&watchdog->lock);
    for (const char *above = path; !text_equal(above, "/");)
        if (map_get(&watchdog->places, above = path_parent(above))) {
            add_place(watchdog, path);
            return;
        }
}

int watchdog_set_patience(int milliseconds)
{
    int former = own_patience_ms;
    own_patience_ms = milliseconds;
    return former;
}

/* Opening a directory asks the server even where its attributes are cached. The child keeps only
 * its pipe, or whoever reads our output would wait for it. */
static _Noreturn void enter(const char *path, int pipe_end)
{
    DIR *inherited = opendir("/proc/self/fd");
    for (const struct dirent *entry; inherited && (entry = readdir(inherited));) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        if (fd != pipe_end && fd != dirfd(inherited))
            close(fd);
    }
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *directory = fd < 0 ? NULL : fdopendir(fd);
    _exit(directory && readdir(directory) ? 0 : 1);
}

/* Where no child can be started, the place is trusted. */
static bool answers(const char *path, int patience_ms)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return true;
    pid_t child = fork();
    if (child == 0)
        enter(path, ends[1]);
    close(ends[1]);
    struct pollfd exit_sign = {.fd = ends[0], .events = POLLIN};
    bool has_ended = TEMP_FAILURE_RETRY(poll(&exit_sign, 1, patience_ms)) != 0;
    close(ends[0]);
    if (child > 0) {
        kill(child, SIGKILL);
        waitpid(child, NULL, has_ended ? 0 : WNOHANG);
    }
    return has_ended;
}

static struct place *place_at(struct watchdog *watchdog, const char *path)
{
    struct place *place = map_get(&watchdog->places, path);
    if (place || !watchdog->has_automounter)
        return place;
    const struct place *parent = map_get(&watchdog->places, path_parent(path));
    return parent && parent->is_automounter ? add_place(watchdog, path) : NULL;
}

int watchdog_check(struct watchdog *watchdog, const char *path)
{
    LOCKED(&watchdog->lock);
    struct place *place = path[1] ? place_at(watchdog, path) : NULL;
    /* A target is waited for longer, even if something else came to its place first. */
    if (place &&
        (!place->patience_ms || (place->complaint && own_patience_ms > place->patience_ms))) {
        IN_ARENA(watchdog->arena);
        progress_show("waiting for", path);
        int *patience_ms = own_patience_ms ? &own_patience_ms : &watchdog->patience_ms;
        place->patience_ms = *patience_ms;
        place->complaint = NULL;
        if (!answers(path_join(watchdog->root, path + 1), *patience_ms)) {
            place->complaint = text_format("did not answer within %.3g s", *patience_ms / 1000.0);
            /* One dead server takes many homes with it. */
            *patience_ms = MAX_OF(*patience_ms / 2, LEAST_PATIENCE_MS);
        }
    }
    return place && place->complaint ? ETIMEDOUT : 0;
}

const char *watchdog_complaint(struct watchdog *watchdog, const char *path)
{
    if (!watchdog)
        return NULL;
    LOCKED(&watchdog->lock);
    const struct place *place = map_get(&watchdog->places, path);
    return place ? place->complaint : NULL;
}
