#include "observe/scratch.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "base/user.h"
#include "observe/writers.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DIRECTORY_FLAGS = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC };
enum { DEEPEST = 32, MOST_PASSES = 1000 };

struct removal {
    int holder;
    unsigned moved;
    bool made_progress;
};

static void empty_directory(struct removal *removal, int fd, int depth);

/* What lies too deep is moved to the top for the next pass, which bounds the open descriptors. */
static void remove_entry(struct removal *removal, int parent, const char *name, int depth)
{
    if (unlinkat(parent, name, 0) == 0) {
        removal->made_progress = true;
        return;
    }
    if (errno != EISDIR)
        return;
    /* Root needs no permission, and must not follow a link that has just taken this name. */
    if (geteuid() != 0)
        fchmodat(parent, name, S_IRWXU, 0);
    if (depth == DEEPEST) {
        if (renameat(parent, name, removal->holder, text_format("%u", removal->moved++)) == 0)
            removal->made_progress = true;
        return;
    }
    empty_directory(removal, openat(parent, name, DIRECTORY_FLAGS), depth + 1);
    if (unlinkat(parent, name, AT_REMOVEDIR) == 0)
        removal->made_progress = true;
}

/* It closes the descriptor. */
static void empty_directory(struct removal *removal, int fd, int depth)
{
    if (fd < 0)
        return;
    DIR *directory = fdopendir(fd);
    if (!directory) {
        close(fd);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            remove_entry(removal, fd, entry->d_name, depth);
    closedir(directory);
}

static void remove_holder(struct scratch *scratch)
{
    struct removal removal = {.holder = scratch->holder, .made_progress = true};
    fchmod(scratch->holder, S_IRWXU);
    for (int pass = 0; pass < MOST_PASSES && removal.made_progress; pass++) {
        removal.made_progress = false;
        empty_directory(&removal, openat(scratch->holder, ".", DIRECTORY_FLAGS), 0);
    }
    close(scratch->holder);
    rmdir(path_parent(scratch->path));
    scratch->path = NULL;
}

static int hand_over(const struct scratch *scratch, const struct child *child)
{
    struct own_identity own;
    if (fchownat(scratch->holder, "home", child->uid, child->gid, AT_SYMLINK_NOFOLLOW) != 0 ||
        fchmod(scratch->holder, S_IRWXU | S_IXGRP | S_IXOTH) != 0)
        return errno;
    if (!user_borrow(child->uid, child->gid, &own))
        return EPERM;
    bool is_open = faccessat(AT_FDCWD, scratch->path, W_OK, AT_EACCESS) == 0;
    user_return(&own);
    return is_open ? 0 : EACCES;
}

static int make_in(struct scratch *scratch, const char *place, const struct child *child)
{
    char *holder = path_join(place, "cudaudit-XXXXXX");
    struct writers writers = {.tree = tree_of_host()};
    if (!mkdtemp(holder))
        return errno;
    /* Whoever could replace the directory could redirect what the child writes and reads back. */
    writers_add_path(&writers, holder);
    scratch->holder = writers.found.count ? -1 : open(holder, DIRECTORY_FLAGS);
    if (scratch->holder < 0) {
        rmdir(holder);
        return EACCES;
    }
    scratch->path = path_join(holder, "home");
    int error = 0;
    if (mkdirat(scratch->holder, "home", S_IRWXU) != 0)
        error = errno;
    else if (child->switch_user)
        error = hand_over(scratch, child);
    if (error)
        remove_holder(scratch);
    return error;
}

int scratch_make(struct scratch *scratch, struct child *child)
{
    const char *places[] = {getenv("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm"};
    int error = ENOENT;
    *scratch = (struct scratch){0};
    interrupts_hold();
    for (size_t i = 0; i < COUNT_OF(places) && error; i++)
        if (places[i] && *places[i] == '/')
            error = make_in(scratch, places[i], child);
    if (error) {
        interrupts_release();
        return error;
    }
    child_set_variable(child, text_format("HOME=%s", scratch->path));
    child_set_variable(child, text_format("TMPDIR=%s", scratch->path));
    return 0;
}

void scratch_remove(struct scratch *scratch)
{
    if (!scratch->path)
        return;
    remove_holder(scratch);
    interrupts_release();
}
