/* What is new is made under a hidden name and renamed into place. A file that it replaces stays
 * beside it under another. All calls are relative to one descriptor of the directory. */
#include "fix/change.h"

#include "base/path.h"
#include "base/text.h"
#include "fix/ldconfig.h"
#include "fix/store.h"
#include "tree/beneath.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const int64_t NANOSECONDS = 1000000000;

struct spot {
    int directory;
    const char *name, *staged, *kept;
};

#define SPOT(name) __attribute__((cleanup(spot_close))) struct spot name

static void spot_close(struct spot *spot)
{
    descriptor_close(&spot->directory);
}

static struct spot spot_open(const struct worksite *site, const struct change *change)
{
    const char *name = path_name(change->path);
    struct spot spot = {.name = name,
                        .staged = text_format(".%s.cudaudit-%s.new", name, site->tag),
                        .kept = text_format(".%s.cudaudit-%s.kept", name, site->tag)};
    spot.directory = beneath_open(site->root, path_parent(change->path), false);
    return spot;
}

static const char *failure(const struct change *change, int error)
{
    return error ? text_format("%s: %s", change->path, strerror(error)) : NULL;
}

static int outcome_of(long result)
{
    return result < 0 ? errno : 0;
}

struct node node_of(const struct file *entry)
{
    return entry ? (struct node){entry->status, entry->target} : (struct node){0};
}

bool node_exists(const struct node *node)
{
    return node->status.kind != FILE_UNKNOWN;
}

bool node_matches(const struct node *expected, const struct node *found)
{
    const struct file_status *one = &expected->status, *other = &found->status;
    if (one->kind != other->kind || one->kind != FILE_REGULAR)
        return one->kind == other->kind && text_equal(expected->target, found->target);
    /* A file that was not yet written when the journal was has no time. */
    return !one->modified || (one->size == other->size && one->modified == other->modified);
}

static int look(const struct spot *spot, const char *name, struct node *node)
{
    struct stat found;
    char target[PATH_MAX];
    *node = (struct node){0};
    if (fstatat(spot->directory, name, &found, AT_SYMLINK_NOFOLLOW) < 0)
        return errno == ENOENT ? 0 : errno;
    node->status = (struct file_status){
        .inode = found.st_ino,
        .size = (uint64_t)found.st_size,
        .modified = (int64_t)((uint64_t)found.st_mtim.tv_sec * (uint64_t)NANOSECONDS +
                              (uint64_t)found.st_mtim.tv_nsec),
        .mode = found.st_mode & 07777,
        .uid = found.st_uid,
        .gid = found.st_gid,
        .kind = S_ISLNK(found.st_mode)   ? FILE_LINK
                : S_ISREG(found.st_mode) ? FILE_REGULAR
                                         : FILE_SPECIAL};
    if (node->status.kind != FILE_LINK)
        return 0;
    ssize_t length = readlinkat(spot->directory, name, target, sizeof(target));
    if (length < 0)
        return errno;
    node->target = text_slice(target, (size_t)length);
    return 0;
}

static int discard(const struct spot *spot, const char *name)
{
    struct node node;
    int error = look(spot, name, &node);
    return error || !node_exists(&node) ? error : outcome_of(unlinkat(spot->directory, name, 0));
}

/* Through a descriptor, since the directory's owner could put something else under the name. */
static int give_link(const struct spot *spot, const struct file_status *owner)
{
    struct stat made;
    AUTO_CLOSE int fd = openat(spot->directory, spot->staged, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 || fstat(fd, &made) < 0)
        return errno;
    if (!S_ISLNK(made.st_mode) || made.st_nlink != 1)
        return EEXIST;
    if (made.st_uid == owner->uid && made.st_gid == owner->gid)
        return 0;
    bool is_root = geteuid() == 0;
    int error = outcome_of(fchownat(fd, "", is_root ? owner->uid : (uid_t)-1, owner->gid,
                                    AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW));
    /* A user cannot give a link to a group that is not theirs. */
    return is_root ? error : 0;
}

static int stage_link(const struct spot *spot, const struct node *node)
{
    int64_t modified = node->status.modified;
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT},
                               {modified / NANOSECONDS, modified % NANOSECONDS}};
    int error = outcome_of(symlinkat(node->target, spot->directory, spot->staged));
    if (!error)
        error = give_link(spot, &node->status);
    if (!error && modified > 0)
        error = outcome_of(utimensat(spot->directory, spot->staged, times, AT_SYMLINK_NOFOLLOW));
    return error;
}

static const char *stage(const struct worksite *site, const struct change *change,
                         const struct spot *spot)
{
    const struct node *node = &change->after;
    if (change->is_cache)
        return ldconfig_write(site->root, path_join(path_parent(change->path), spot->staged));
    if (node->target)
        return failure(change, stage_link(spot, node));
    return node->content ? failure(change, store_new(spot->directory, spot->staged, node->content))
                         : NULL;
}

static int move(const struct spot *spot, const char *from, const char *to, bool replaces)
{
    int directory = spot->directory;
    if (!replaces && renameat2(directory, from, directory, to, RENAME_NOREPLACE) == 0)
        return 0;
    /* NFS and old kernels lack the flag. */
    if (!replaces && errno != EINVAL && errno != ENOSYS)
        return errno;
    return outcome_of(renameat(directory, from, directory, to));
}

static int switch_over(const struct change *change, const struct spot *spot)
{
    bool keeps = change->before.status.kind == FILE_REGULAR;
    if (!node_exists(&change->after))
        return keeps ? move(spot, spot->name, spot->kept, false) : discard(spot, spot->name);
    if (keeps && linkat(spot->directory, spot->name, spot->directory, spot->kept, 0) < 0)
        return errno;
    return move(spot, spot->staged, spot->name, node_exists(&change->before));
}

const char *change_apply(const struct worksite *site, struct change *change)
{
    SPOT(spot) = spot_open(site, change);
    const char *trouble = spot.directory < 0 ? failure(change, errno) : stage(site, change, &spot);
    if (trouble)
        return trouble;
    struct node found;
    int error = look(&spot, spot.name, &found);
    if (!error && !node_matches(&change->before, &found))
        return text_format("%s: changed since the plan was made", change->path);
    if (error || (error = switch_over(change, &spot)) || (error = store_sync(spot.directory)))
        return failure(change, error);
    if (change->after.status.kind == FILE_REGULAR && !(error = look(&spot, spot.name, &found)))
        change->after.status = found.status;
    return failure(change, error);
}

/* What stands under the name, and what is kept beside it. */
struct sighting {
    struct node found, kept;
    bool undone, done;
    bool original_lost;
};

static int survey(const struct change *change, const struct spot *spot, struct sighting *seen)
{
    int error = look(spot, spot->name, &seen->found);
    if (error || (error = look(spot, spot->kept, &seen->kept)))
        return error;
    seen->undone = node_matches(&change->before, &seen->found);
    seen->done = !seen->undone && node_matches(&change->after, &seen->found);
    seen->original_lost = !seen->undone && change->before.status.kind == FILE_REGULAR &&
                          !node_matches(&change->before, &seen->kept);
    return 0;
}

/* A directory that was deleted took our new link with it, and nothing is left to do. */
static int absence_of_directory(const struct change *change)
{
    return errno == ENOENT && !node_exists(&change->before) ? 0 : errno;
}

const char *change_conflict(const struct worksite *site, const struct change *change)
{
    SPOT(spot) = spot_open(site, change);
    if (spot.directory < 0)
        return failure(change, absence_of_directory(change));
    struct sighting seen;
    int error = survey(change, &spot, &seen);
    if (error || seen.undone)
        return failure(change, error);
    if (!seen.done)
        return text_format("%s: changed since the fix", change->path);
    return seen.original_lost ? text_format("%s: its original, kept as %s, is gone or changed",
                                            change->path, spot.kept)
                              : NULL;
}

static int restore(const struct change *change, const struct spot *spot)
{
    const struct node *before = &change->before;
    if (!node_exists(before))
        return discard(spot, spot->name);
    int error = before->target ? stage_link(spot, before) : 0;
    return error ? error
                 : move(spot, before->target ? spot->staged : spot->kept, spot->name,
                        node_exists(&change->after));
}

static int discard_staged(const struct spot *spot)
{
    int error = discard(spot, text_format("%s~", spot->staged)); /* ldconfig's own draft */
    return error ? error : discard(spot, spot->staged);
}

const char *change_revert(const struct worksite *site, const struct change *change)
{
    SPOT(spot) = spot_open(site, change);
    if (spot.directory < 0)
        return errno == ENOENT || errno == ENOTDIR ? NULL : failure(change, errno);
    struct sighting seen;
    int error = discard_staged(&spot);
    if (error || (error = survey(change, &spot, &seen)))
        return failure(change, error);
    if (seen.done && !seen.original_lost)
        error = restore(change, &spot);
    else if (node_exists(&seen.kept) && seen.kept.status.inode == seen.found.status.inode)
        error = discard(&spot, spot.kept);
    return failure(change, error ? error : store_sync(spot.directory));
}

const char *change_refresh(const struct worksite *site, const struct change *change)
{
    SPOT(spot) = spot_open(site, change);
    const char *trouble = spot.directory < 0 ? failure(change, errno) : stage(site, change, &spot);
    if (trouble)
        return trouble;
    int error = move(&spot, spot.staged, spot.name, true);
    if (!error)
        error = discard(&spot, spot.kept);
    return failure(change, error ? error : store_sync(spot.directory));
}
