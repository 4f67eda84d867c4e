/* What lies around a change: who else may use the place, and whether we may write there. */
#include "fix/plan.h"

#include "base/path.h"
#include "base/text.h"
#include "tree/beneath.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void add_if_readable(struct string_list *targets, struct file *directory)
{
    int error;
    file_list(directory, &error);
    if (!error)
        list_add_text_once(targets, directory->path);
}

static void add_sibling_environments(struct string_list *targets, struct file *prefix)
{
    LIST_EACH(const struct directory_entry, entry, file_list(prefix->parent, NULL)) {
        struct file *sibling = file_find_directory(prefix->parent, entry->name);
        if (sibling && prefix->parent != prefix->tree->root && directory_is_environment(sibling))
            add_if_readable(targets, sibling);
    }
}

/* The application whose lib directory this is. The system's and an environment's are known. */
static struct file *application_around(const struct model *model, struct file *directory)
{
    struct file_list cached = loader_cached_directories(model->system);
    LIST_EACH(const struct environment, environment, &model->inventory->environments)
        if (path_within(directory->path, environment->prefix->path))
            return NULL;
    struct file *parent = directory->parent;
    if (parent->parent != parent->tree->root && !text_equal(parent->path, "/usr/local") &&
        !text_starts(parent->path, "/usr/lib"))
        return parent;
    bool is_shared = list_has(&cached, directory) || parent == parent->tree->root ||
                     text_equal(directory->path, "/usr/local") || path_within(parent->path, "/etc");
    return is_shared ? NULL : directory;
}

struct string_list affected_targets(const struct planner *planner, const struct model *model,
                                    const struct file_change_list *changes)
{
    /* The system comes first, so that each consumer of a plain scan is there as that shows it. */
    struct string_list targets = list_of_text("/");
    list_add_all(&targets, &planner->simulator.options.targets);
    LIST_EACH(const struct process, process, &model->processes)
        if (process->consumer->environment)
            add_sibling_environments(&targets, process->consumer->environment->prefix);
    LIST_EACH(const struct file_change, change, changes) {
        struct file *directory = tree_find(model->inventory->tree, path_parent(change->path));
        struct file *application = directory ? application_around(model, directory) : NULL;
        if (application)
            add_if_readable(&targets, application);
    }
    return targets;
}

const char *change_permission_error(const struct planner *planner, const struct file_change *change)
{
    const char *path = path_parent(change->path);
    const struct file *judged = tree_find(planner->simulator.tree, path);
    struct stat real;
    AUTO_CLOSE int directory = beneath_open(planner->root, path, false);
    if (directory < 0 || fstat(directory, &real) < 0)
        return text_format("%s: %s", path, strerror(errno));
    if (!judged || judged->status.inode != real.st_ino || judged->status.device != real.st_dev)
        return text_format("%s is not the directory that was examined", path);
    if (faccessat(directory, ".", W_OK, 0) < 0)
        return errno == EROFS
                   ? text_format("%s is on a read-only file system", path)
                   : text_format("this user cannot write to %s; run the fix with sudo", path);
    /* Only root could give it back to its owner. */
    if (geteuid() != 0 && entry_state_exists(&change->before) &&
        change->before.status.uid != geteuid() &&
        tree_find_entry(planner->simulator.tree, change->path))
        return text_format("%s is another user's; run the fix with sudo", change->path);
    return NULL;
}
