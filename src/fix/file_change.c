/* A new entry is created under a hidden name and renamed into place. A replaced file is kept under
 * another hidden name, for undo. All calls are relative to one directory descriptor. */
#include "fix/file_change.h"

#include "base/path.h"
#include "base/text.h"
#include "fix/durable_file.h"
#include "fix/ldconfig.h"
#include "tree/beneath.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const int64_t NANOSECONDS = 1000000000;

struct open_entry {
    int directory;
    const char *name, *staged, *kept;
};

#define OPEN_ENTRY(name) __attribute__((cleanup(open_entry_close))) struct open_entry name

static void open_entry_close(struct open_entry *entry)
{
    descriptor_close(&entry->directory);
}

static struct open_entry open_entry_of(const struct fix_root *root,
                                       const struct file_change *change)
{
    const char *name = path_name(change->path);
    struct open_entry entry = {.name = name,
                               .staged = text_format(".%s.cudaudit-%s.new", name, root->tag),
                               .kept = text_format(".%s.cudaudit-%s.kept", name, root->tag)};
    entry.directory = beneath_open(root->path, path_parent(change->path), false);
    return entry;
}

static const char *failure(const struct file_change *change, int error)
{
    return error ? text_format("%s: %s", change->path, strerror(error)) : NULL;
}

static int errno_of(long result)
{
    return result < 0 ? errno : 0;
}

struct entry_state entry_state_of(const struct file *entry)
{
    return entry ? (struct entry_state){entry->status, entry->target} : (struct entry_state){0};
}

bool entry_state_exists(const struct entry_state *node)
{
    return node->status.kind != FILE_UNKNOWN;
}

bool entry_state_matches(const struct entry_state *expected, const struct entry_state *found)
{
    const struct file_status *one = &expected->status, *other = &found->status;
    if (one->kind != other->kind || one->kind != FILE_REGULAR)
        return one->kind == other->kind && text_equal(expected->target, found->target);
    /* The journal is written before our own files are, so it may have no mtime to compare. */
    return !one->modified || (one->size == other->size && one->modified == other->modified);
}

static enum file_kind kind_of_mode(mode_t mode)
{
    if (S_ISLNK(mode))
        return FILE_LINK;
    return S_ISREG(mode) ? FILE_REGULAR : FILE_SPECIAL;
}

static int read_entry_state(const struct open_entry *entry, const char *name,
                            struct entry_state *node)
{
    struct stat found;
    char target[PATH_MAX];
    *node = (struct entry_state){0};
    if (fstatat(entry->directory, name, &found, AT_SYMLINK_NOFOLLOW) < 0)
        return errno == ENOENT ? 0 : errno;
    node->status = (struct file_status){
        .inode = found.st_ino,
        .size = (uint64_t)found.st_size,
        .modified = (int64_t)((uint64_t)found.st_mtim.tv_sec * (uint64_t)NANOSECONDS +
                              (uint64_t)found.st_mtim.tv_nsec),
        .mode = found.st_mode & 07777,
        .uid = found.st_uid,
        .gid = found.st_gid,
        .kind = kind_of_mode(found.st_mode)};
    if (node->status.kind != FILE_LINK)
        return 0;
    ssize_t length = readlinkat(entry->directory, name, target, sizeof(target));
    if (length < 0)
        return errno;
    node->target = text_slice(target, (size_t)length);
    return 0;
}

static int discard(const struct open_entry *entry, const char *name)
{
    struct entry_state node;
    int error = read_entry_state(entry, name, &node);
    return error || !entry_state_exists(&node) ? error
                                               : errno_of(unlinkat(entry->directory, name, 0));
}

/* Sets the staged link's owner through a descriptor, since the directory's owner could swap the
 * entry for something else. */
static int give_link(const struct open_entry *entry, const struct file_status *owner)
{
    struct stat made;
    AUTO_CLOSE int fd = openat(entry->directory, entry->staged, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 || fstat(fd, &made) < 0)
        return errno;
    if (!S_ISLNK(made.st_mode) || made.st_nlink != 1)
        return EEXIST;
    if (made.st_uid == owner->uid && made.st_gid == owner->gid)
        return 0;
    bool is_root = geteuid() == 0;
    int error = errno_of(fchownat(fd, "", is_root ? owner->uid : (uid_t)-1, owner->gid,
                                  AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW));
    /* A user cannot give a link to a group that is not theirs. */
    return is_root ? error : 0;
}

static int stage_link(const struct open_entry *entry, const struct entry_state *node)
{
    int64_t modified = node->status.modified;
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT},
                               {modified / NANOSECONDS, modified % NANOSECONDS}};
    int error = errno_of(symlinkat(node->target, entry->directory, entry->staged));
    if (!error)
        error = give_link(entry, &node->status);
    if (!error && modified > 0)
        error = errno_of(utimensat(entry->directory, entry->staged, times, AT_SYMLINK_NOFOLLOW));
    return error;
}

static const char *stage(const struct fix_root *root, const struct file_change *change,
                         const struct open_entry *entry)
{
    const struct entry_state *node = &change->after;
    if (change->is_cache)
        return ldconfig_write(root->path, path_join(path_parent(change->path), entry->staged));
    if (node->target)
        return failure(change, stage_link(entry, node));
    return node->content
               ? failure(change, store_new(entry->directory, entry->staged, node->content))
               : NULL;
}

static int move(const struct open_entry *entry, const char *from, const char *to, bool replaces)
{
    int directory = entry->directory;
    if (!replaces && renameat2(directory, from, directory, to, RENAME_NOREPLACE) == 0)
        return 0;
    /* NFS and old kernels lack the flag. */
    if (!replaces && errno != EINVAL && errno != ENOSYS)
        return errno;
    return errno_of(renameat(directory, from, directory, to));
}

static int switch_over(const struct file_change *change, const struct open_entry *entry)
{
    bool keeps = change->before.status.kind == FILE_REGULAR;
    if (!entry_state_exists(&change->after))
        return keeps ? move(entry, entry->name, entry->kept, false) : discard(entry, entry->name);
    if (keeps && linkat(entry->directory, entry->name, entry->directory, entry->kept, 0) < 0)
        return errno;
    return move(entry, entry->staged, entry->name, entry_state_exists(&change->before));
}

const char *change_apply(const struct fix_root *root, struct file_change *change)
{
    OPEN_ENTRY(entry) = open_entry_of(root, change);
    const char *trouble =
        entry.directory < 0 ? failure(change, errno) : stage(root, change, &entry);
    if (trouble)
        return trouble;
    struct entry_state found;
    int error = read_entry_state(&entry, entry.name, &found);
    if (!error && !entry_state_matches(&change->before, &found))
        return text_format("%s: changed since the plan was made", change->path);
    if (error || (error = switch_over(change, &entry)) || (error = store_sync(entry.directory)))
        return failure(change, error);
    if (change->after.status.kind == FILE_REGULAR &&
        !(error = read_entry_state(&entry, entry.name, &found)))
        change->after.status = found.status;
    return failure(change, error);
}

/* What stands under the name, and what is kept beside it. */
struct revert_state {
    struct entry_state found, kept;
    bool undone, done;
    bool original_lost;
};

static int read_revert_state(const struct file_change *change, const struct open_entry *entry,
                             struct revert_state *seen)
{
    int error = read_entry_state(entry, entry->name, &seen->found);
    if (error || (error = read_entry_state(entry, entry->kept, &seen->kept)))
        return error;
    seen->undone = entry_state_matches(&change->before, &seen->found);
    seen->done = !seen->undone && entry_state_matches(&change->after, &seen->found);
    seen->original_lost = !seen->undone && change->before.status.kind == FILE_REGULAR &&
                          !entry_state_matches(&change->before, &seen->kept);
    return 0;
}

/* A deleted directory is no error if the change only created an entry: nothing is left to undo. */
static int absence_of_directory(const struct file_change *change)
{
    return errno == ENOENT && !entry_state_exists(&change->before) ? 0 : errno;
}

const char *change_conflict(const struct fix_root *root, const struct file_change *change)
{
    OPEN_ENTRY(entry) = open_entry_of(root, change);
    if (entry.directory < 0)
        return failure(change, absence_of_directory(change));
    struct revert_state seen;
    int error = read_revert_state(change, &entry, &seen);
    if (error || seen.undone)
        return failure(change, error);
    if (!seen.done)
        return text_format("%s: changed since the fix", change->path);
    return seen.original_lost ? text_format("%s: its original, kept as %s, is gone or changed",
                                            change->path, entry.kept)
                              : NULL;
}

static int restore(const struct file_change *change, const struct open_entry *entry)
{
    const struct entry_state *before = &change->before;
    if (!entry_state_exists(before))
        return discard(entry, entry->name);
    int error = before->target ? stage_link(entry, before) : 0;
    if (error)
        return error;
    const char *original = before->target ? entry->staged : entry->kept;
    return move(entry, original, entry->name, entry_state_exists(&change->after));
}

static int discard_staged(const struct open_entry *entry)
{
    int error = discard(entry, text_format("%s~", entry->staged)); /* ldconfig's own draft */
    return error ? error : discard(entry, entry->staged);
}

const char *change_revert(const struct fix_root *root, const struct file_change *change)
{
    OPEN_ENTRY(entry) = open_entry_of(root, change);
    if (entry.directory < 0)
        return errno == ENOENT || errno == ENOTDIR ? NULL : failure(change, errno);
    struct revert_state seen;
    int error = discard_staged(&entry);
    if (error || (error = read_revert_state(change, &entry, &seen)))
        return failure(change, error);
    if (seen.done && !seen.original_lost)
        error = restore(change, &entry);
    else if (entry_state_exists(&seen.kept) && seen.kept.status.inode == seen.found.status.inode)
        error = discard(&entry, entry.kept);
    return failure(change, error ? error : store_sync(entry.directory));
}

const char *change_refresh(const struct fix_root *root, const struct file_change *change)
{
    OPEN_ENTRY(entry) = open_entry_of(root, change);
    const char *trouble =
        entry.directory < 0 ? failure(change, errno) : stage(root, change, &entry);
    if (trouble)
        return trouble;
    int error = move(&entry, entry.staged, entry.name, true);
    if (!error)
        error = discard(&entry, entry.kept);
    return failure(change, error ? error : store_sync(entry.directory));
}
