#include "tree/tree.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>

struct failure_watch failure_watch_begin(struct tree *tree, struct read_failure_list *list)
{
    struct failure_watch outer = tree->watch;
    outer.tree = tree;
    tree->watch = (struct failure_watch){tree, list, arena_current()};
    return outer;
}

void failure_watch_end(const struct failure_watch *outer)
{
    outer->tree->watch = *outer;
}

/* These say what is there. sysfs gives EINVAL for an attribute that does not apply, and an overlay
 * ENODATA for a file whose content nothing needs. */
static bool is_answer(int error)
{
    return !error || error == ENOENT || error == ENOTDIR || error == ELOOP ||
           error == ENAMETOOLONG || error == EISDIR || error == EINVAL || error == ENODATA;
}

/* Security modules and hidepid deny much of these, whatever the mode. */
static bool is_denied_by_policy(const char *path, int error)
{
    return (error == EACCES || error == EPERM) && !strstr(path, "nvidia") &&
           (path_within(path, "/sys") || path_within(path, "/proc"));
}

static void remember_if_unsteady(struct content_cache *contents, const struct read_failure *failure)
{
    if (contents->unsteady_read || failure->is_private || failure->error == EFBIG ||
        failure->error == ETIMEDOUT)
        return;
    IN_ARENA(cache_arena(contents));
    contents->unsteady_read = text_format("%s %s", failure->path, failure->cause);
}

static struct read_failure *add_failure(struct tree *tree, struct read_failure failure)
{
    IN_ARENA(tree->arena);
    failure.path = text_copy(failure.path);
    failure.is_private = failure.is_private || is_denied_by_policy(failure.path, failure.error);
    failure.cause =
        text_or(failure.cause, watchdog_complaint(tree->contents->watchdog, failure.path));
    if (failure.cause)
        failure.cause = text_copy(failure.cause);
    else
        failure.cause = text_format("cannot be read: %s", strerror(failure.error));
    struct read_failure *kept = memory_copy(&failure, sizeof(failure));
    map_put(&tree->failure_by_path, kept->path, kept);
    list_add(&tree->failures, kept);
    remember_if_unsteady(tree->contents, kept);
    return kept;
}

static int record(struct tree *tree, struct read_failure met)
{
    if (is_answer(met.error))
        return errno = met.error;
    struct read_failure *failure = map_get(&tree->failure_by_path, met.path);
    if (!failure)
        failure = add_failure(tree, met);
    if (tree->watch.list && failure->last_watcher != tree->watch.list) {
        IN_ARENA(tree->watch.arena);
        failure->last_watcher = tree->watch.list;
        list_add(tree->watch.list, failure);
    }
    return errno = met.error;
}

int tree_record_failure(struct tree *tree, const char *path, int error)
{
    return record(tree, (struct read_failure){.path = path, .error = error});
}

int file_record_failure(const struct file *file, int error)
{
    bool is_directory = file_is(file, FILE_DIRECTORY);
    mode_t for_all = is_directory ? 0555 : 0444;
    bool is_private = error == EACCES && (file->status.mode & for_all) != for_all;
    return record(file->tree, (struct read_failure){.path = file->path,
                                                    .error = error,
                                                    .is_private = is_private,
                                                    .is_directory = is_directory});
}

void tree_record_cause(struct tree *tree, const char *path, int error, const char *cause)
{
    record(tree, (struct read_failure){.path = path, .cause = cause, .error = error});
}

const struct read_failure *tree_failure_at(const struct tree *tree, const char *path)
{
    return map_get(&tree->failure_by_path, path);
}
