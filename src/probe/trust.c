#include "probe/trust.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "checks/model.h"
#include "loader/search.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

static const uid_t SEVERAL_USERS = (uid_t)-1;
enum { NOBODY = 65534 };
enum { ACCOUNT_NAME = 0, ACCOUNT_ID = 2, ACCOUNT_GROUP = 3, GROUP_MEMBERS = 3, LEAST_FIELDS = 4 };

struct controller {
    uid_t uid;
    const char *path; /* one of the places that this user controls */
};

struct inquiry {
    struct image *image;
    struct tree *tree;
    struct list controllers; /* other than root and ourselves */
    struct map seen;
};

/* The local files only: a static program cannot ask a directory service. */
static struct list records_of(struct tree *tree, const char *path)
{
    struct list records = {0}, lines = text_words(tree_text(tree, path), "\n");
    LIST_EACH(const char, line, &lines) {
        struct list fields = text_split(line, ":");
        if (fields.count >= LEAST_FIELDS)
            list_add(&records, memory_copy(&fields, sizeof(fields)));
    }
    return records;
}

static unsigned number_in(const struct list *record, size_t field)
{
    return (unsigned)strtoul(record->items[field], NULL, 10);
}

static void add_controller(struct inquiry *inquiry, uid_t uid, const char *path)
{
    if (uid == 0 || uid == geteuid())
        return;
    LIST_EACH(const struct controller, known, &inquiry->controllers)
        if (known->uid == uid)
            return;
    list_add(&inquiry->controllers,
             memory_copy(&(struct controller){uid, path}, sizeof(struct controller)));
}

/* With an access list, the group's bits are only a mask over entries that are not read here. */
static void add_group(struct inquiry *inquiry, const struct file *file)
{
    const char *key = text_format("group %u", file->status.gid);
    if (getxattr(file->path, "system.posix_acl_access", NULL, 0) > 0)
        add_controller(inquiry, SEVERAL_USERS, file->path);
    if (map_get(&inquiry->seen, key))
        return;
    map_put(&inquiry->seen, key, key);
    struct list groups = records_of(inquiry->tree, "/etc/group");
    struct list accounts = records_of(inquiry->tree, "/etc/passwd");
    const struct list *group = NULL;
    LIST_EACH(const struct list, record, &groups)
        if (number_in(record, ACCOUNT_ID) == file->status.gid)
            group = record;
    if (!group) {
        add_controller(inquiry, SEVERAL_USERS, file->path);
        return;
    }
    struct list members = text_words(group->items[GROUP_MEMBERS], ",");
    size_t members_found = 0;
    LIST_EACH(const struct list, account, &accounts) {
        bool is_listed = list_has_text(&members, account->items[ACCOUNT_NAME]);
        members_found += is_listed;
        if (is_listed || number_in(account, ACCOUNT_GROUP) == file->status.gid)
            add_controller(inquiry, number_in(account, ACCOUNT_ID), file->path);
    }
    if (members_found < members.count)
        add_controller(inquiry, SEVERAL_USERS, file->path);
}

static void add_writers(struct inquiry *inquiry, const struct file *file)
{
    if (file->status.mode & S_IWOTH)
        add_controller(inquiry, SEVERAL_USERS, file->path);
    else if (file->status.mode & S_IWGRP)
        add_group(inquiry, file);
}

/* In a sticky directory others cannot replace what exists, but they can add what does not. */
static void consider_path(struct inquiry *inquiry, const char *path)
{
    struct list visited = {0};
    if (!path || map_get(&inquiry->seen, path))
        return;
    map_put(&inquiry->seen, path, path);
    const struct file *end = tree_trace(inquiry->tree, path, &visited);
    LIST_EACH(const struct file, file, &visited) {
        add_controller(inquiry, file->status.uid, file->path);
        bool is_guarded = file_is(file, FILE_DIRECTORY) && (file->status.mode & S_ISVTX);
        if (!file_is(file, FILE_LINK) && !is_guarded)
            add_writers(inquiry, file);
    }
    for (const char *existing = path; !end; end = tree_find(inquiry->tree, existing))
        existing = path_parent(existing);
    add_writers(inquiry, end);
    const struct file *last = list_last(&visited);
    if (file_is(last, FILE_DIRECTORY) && last != end && !tree_find(inquiry->tree, path))
        add_writers(inquiry, last);
}

static void consider_directory(struct inquiry *inquiry, const char *path)
{
    if (map_get(&inquiry->seen, path))
        return;
    consider_path(inquiry, path);
    struct file *directory = tree_find(inquiry->tree, path);
    LIST_EACH(const char, name, &inquiry->image->platform->subdirectories)
        if (file_find(directory, text_slice(name, strcspn(name, "/"))))
            consider_path(inquiry, path_join(path, name));
}

static void consider_object(struct inquiry *inquiry, struct object *object)
{
    struct list directories = search_directories(inquiry->image, object);
    LIST_EACH(const char, path, &directories)
        consider_directory(inquiry, path);
}

/* libcuda and the probe open these by name, outside the model. */
static void consider_driver_parts(struct inquiry *inquiry)
{
    struct image *image = inquiry->image;
    LIST_EACH(const struct library, library, &image->system->inventory->knowledge->libraries) {
        struct load trial = {.name = library->soname, .requester = image->program};
        if (!library->driver || !library->soname || !image_uses_gpu(image))
            continue;
        search_library(image, &trial, SEARCH_EVERYWHERE);
        consider_path(inquiry, trial.opened_as);
    }
}

static void consider_image(struct inquiry *inquiry)
{
    struct image *image = inquiry->image;
    struct list preloads =
        text_words(variables_get(&image->consumer->variables, "LD_PRELOAD"), ": ");
    consider_path(inquiry, image->consumer->program);
    consider_path(inquiry, image->platform->interpreter);
    consider_object(inquiry, image->program);
    consider_driver_parts(inquiry);
    LIST_EACH(const char, name, &preloads)
        if (strchr(name, '/'))
            consider_path(inquiry, search_expand(image, image->program, name));
    LIST_EACH(const char, path, &image->platform->default_directories)
        consider_directory(inquiry, path);
    LIST_EACH(const struct request, request, &image->requests)
        LIST_EACH(const struct load, load, &request->loads) {
            bool is_path = strchr(load->name, '/');
            if (load->via == VIA_LOADED)
                continue;
            consider_path(inquiry, load->opened_as);
            consider_path(inquiry,
                          is_path ? search_expand(image, load->requester, load->name)
                                  : loader_cached_path(image->system, image->platform, load->name));
            if (load_is_first(load))
                consider_object(inquiry, load->object);
        }
}

static bool is_code(const char *name)
{
    return text_matches(name, "*.py") || text_matches(name, "*.pyc") ||
           text_matches(name, "*.pth") || strstr(name, ".so");
}

static void consider_modules(struct inquiry *inquiry, const char *path)
{
    consider_path(inquiry, path);
    struct file *directory = tree_find_directory(inquiry->tree, path);
    const char *key = directory ? text_format("modules %s", directory->path) : NULL;
    if (!key || map_get(&inquiry->seen, key))
        return;
    map_put(&inquiry->seen, key, key);
    LIST_EACH(const struct directory_entry, entry, file_list(directory, NULL))
        if (entry->kind != FILE_REGULAR || is_code(entry->name))
            consider_modules(inquiry, path_join(directory->path, entry->name));
}

static void consider_site(struct inquiry *inquiry, const char *site)
{
    struct list files = tree_glob(inquiry->tree, site, "*.pth");
    consider_modules(inquiry, site);
    LIST_EACH(const char, file, &files) {
        struct list lines = text_words(tree_text(inquiry->tree, file), "\n");
        LIST_EACH(const char, line, &lines)
            if (*line != '#' && !text_starts(line, "import"))
                consider_modules(inquiry, path_join(site, text_trim(line)));
    }
}

static void consider_python(struct inquiry *inquiry)
{
    const struct consumer *consumer = inquiry->image->consumer;
    const char *home = inquiry->image->program->file->parent->parent->path;
    struct list sites = environment_module_path(consumer->environment);
    struct list extra = text_words(variables_get(&consumer->variables, "PYTHONPATH"), ":");
    struct list standard =
        tree_glob(inquiry->tree, home,
                  text_format("lib*/python%s", text_or(consumer->environment->python, "*")));
    struct list programs = text_words(variables_get(&consumer->variables, "PATH"), ":");
    consider_path(inquiry, path_join(consumer->environment->prefix->path, "pyvenv.cfg"));
    list_add_all(&sites, &extra);
    list_add_all(&sites, &standard);
    LIST_EACH(const char, path, &sites)
        consider_site(inquiry, path);
    /* Frameworks start helpers such as ptxas and ldconfig. */
    LIST_EACH(const char, path, &programs)
        consider_path(inquiry, path);
}

static const char *describe(const struct controller *controller)
{
    return controller->uid == SEVERAL_USERS
               ? text_format("other users can change %s", controller->path)
               : text_format("user %u can change %s", controller->uid, controller->path);
}

static struct permission as_user(struct tree *tree, uid_t uid)
{
    struct permission permission = {.switch_user = true, .uid = uid, .gid = NOBODY};
    struct list accounts = records_of(tree, "/etc/passwd");
    LIST_EACH(const struct list, account, &accounts)
        if (number_in(account, ACCOUNT_ID) == uid && number_in(account, ACCOUNT_GROUP) != 0)
            permission.gid = number_in(account, ACCOUNT_GROUP);
    return permission;
}

static bool controls_target(struct image *image, uid_t uid)
{
    struct inquiry inquiry = {.image = image, .tree = image->system->inventory->tree};
    consider_path(&inquiry, image->consumer->location);
    LIST_EACH(const struct controller, controller, &inquiry.controllers)
        if (controller->uid == uid)
            return image->consumer->named;
    return false;
}

static struct permission judge(struct image *image, bool runs_python)
{
    struct inquiry inquiry = {.image = image, .tree = image->system->inventory->tree};
    consider_image(&inquiry);
    if (runs_python)
        consider_python(&inquiry);
    const struct controller *first = list_first(&inquiry.controllers);
    if (geteuid() == 0 && first) {
        if (inquiry.controllers.count == 1 && first->uid != SEVERAL_USERS)
            return as_user(inquiry.tree, first->uid);
        const struct controller *last = list_last(&inquiry.controllers);
        return (struct permission){
            .refusal = first == last ? describe(first)
                                     : text_format("%s, and %s", describe(first), describe(last))};
    }
    LIST_EACH(const struct controller, controller, &inquiry.controllers)
        if (!controls_target(image, controller->uid))
            return (struct permission){.refusal = text_format("%s, which was not named as a target",
                                                              describe(controller))};
    return (struct permission){0};
}

struct permission trust_judge(struct image *image)
{
    return judge(image, false);
}

struct permission trust_judge_python(struct image *image)
{
    return judge(image, true);
}
