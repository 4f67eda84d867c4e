#include "observe/trust.h"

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
DECLARE_LIST(controller_list, struct controller);

struct trust_check {
    struct process *process;
    struct tree *tree;
    struct controller_list controllers; /* other than root and ourselves */
    struct map seen;
};

/* The local files only: a static program cannot ask a directory service. */
static struct row_list records_of(struct tree *tree, const char *path)
{
    struct row_list records = {0};
    struct string_list lines = text_words(tree_text(tree, path), "\n");
    LIST_EACH(const char, line, &lines) {
        struct string_list fields = text_split(line, ":");
        if (fields.count >= LEAST_FIELDS)
            list_add_copy(&records, &fields);
    }
    return records;
}

static unsigned number_in(const struct string_list *record, size_t field)
{
    return (unsigned)strtoul(record->items[field], NULL, 10);
}

static void add_controller(struct trust_check *check, uid_t uid, const char *path)
{
    if (uid == 0 || uid == geteuid())
        return;
    LIST_EACH(const struct controller, known, &check->controllers)
        if (known->uid == uid)
            return;
    struct controller controller = {uid, path};
    list_add_copy(&check->controllers, &controller);
}

/* With an access list, the group's bits are only a mask over entries that are not read here. */
static void add_group(struct trust_check *check, const struct file *file)
{
    const char *key = text_format("group %u", file->status.gid);
    if (getxattr(file->path, "system.posix_acl_access", NULL, 0) > 0)
        add_controller(check, SEVERAL_USERS, file->path);
    if (map_get(&check->seen, key))
        return;
    map_put(&check->seen, key, key);
    struct row_list groups = records_of(check->tree, "/etc/group");
    struct row_list accounts = records_of(check->tree, "/etc/passwd");
    const struct string_list *group = NULL;
    LIST_EACH(const struct string_list, record, &groups)
        if (number_in(record, ACCOUNT_ID) == file->status.gid)
            group = record;
    if (!group) {
        add_controller(check, SEVERAL_USERS, file->path);
        return;
    }
    struct string_list members = text_words(group->items[GROUP_MEMBERS], ",");
    size_t members_found = 0;
    LIST_EACH(const struct string_list, account, &accounts) {
        bool is_listed = list_has_text(&members, account->items[ACCOUNT_NAME]);
        members_found += is_listed;
        if (is_listed || number_in(account, ACCOUNT_GROUP) == file->status.gid)
            add_controller(check, number_in(account, ACCOUNT_ID), file->path);
    }
    if (members_found < members.count)
        add_controller(check, SEVERAL_USERS, file->path);
}

static void add_writers(struct trust_check *check, const struct file *file)
{
    if (file->status.mode & S_IWOTH)
        add_controller(check, SEVERAL_USERS, file->path);
    else if (file->status.mode & S_IWGRP)
        add_group(check, file);
}

/* In a sticky directory others cannot replace what exists, but they can add what does not. */
static void consider_path(struct trust_check *check, const char *path)
{
    struct file_list visited = {0};
    if (!path || map_get(&check->seen, path))
        return;
    map_put(&check->seen, path, path);
    const struct file *end = tree_trace(check->tree, path, &visited);
    LIST_EACH(const struct file, file, &visited) {
        add_controller(check, file->status.uid, file->path);
        bool is_guarded = file_is(file, FILE_DIRECTORY) && (file->status.mode & S_ISVTX);
        if (!file_is(file, FILE_LINK) && !is_guarded)
            add_writers(check, file);
    }
    for (const char *existing = path; !end; end = tree_find(check->tree, existing))
        existing = path_parent(existing);
    add_writers(check, end);
    const struct file *last = list_last(&visited);
    if (file_is(last, FILE_DIRECTORY) && last != end && !tree_find(check->tree, path))
        add_writers(check, last);
}

static void consider_directory(struct trust_check *check, const char *path)
{
    if (map_get(&check->seen, path))
        return;
    consider_path(check, path);
    struct file *directory = tree_find(check->tree, path);
    LIST_EACH(const char, name, &check->process->platform->subdirectories)
        if (file_find(directory, text_slice(name, strcspn(name, "/"))))
            consider_path(check, path_join(path, name));
}

static void consider_object(struct trust_check *check, struct object *object)
{
    struct string_list directories = search_directories(check->process, object);
    LIST_EACH(const char, path, &directories)
        consider_directory(check, path);
}

/* libcuda and the probe open these by name, outside the model. */
static void consider_driver_parts(struct trust_check *check)
{
    struct process *process = check->process;
    LIST_EACH(const struct library, library, &process->system->inventory->knowledge->libraries) {
        struct load lookup = {.name = library->soname, .requester = process->program};
        if (!library->driver || !library->soname || !process_uses_gpu(process))
            continue;
        search_library(process, &lookup, SEARCH_EVERYWHERE);
        consider_path(check, lookup.opened_as);
    }
}

static void consider_process(struct trust_check *check)
{
    struct process *process = check->process;
    struct string_list preloads =
        text_words(variables_get(&process->consumer->variables, "LD_PRELOAD"), ": ");
    consider_path(check, process->consumer->program);
    consider_path(check, process->platform->interpreter);
    consider_object(check, process->program);
    consider_driver_parts(check);
    LIST_EACH(const char, name, &preloads)
        if (strchr(name, '/'))
            consider_path(check, search_expand(process, process->program, name));
    LIST_EACH(const char, path, &process->platform->default_directories)
        consider_directory(check, path);
    LIST_EACH(const struct request, request, &process->requests)
        LIST_EACH(const struct load, load, &request->loads) {
            bool is_path = strchr(load->name, '/');
            if (load->via == VIA_LOADED)
                continue;
            consider_path(check, load->opened_as);
            consider_path(check, is_path ? search_expand(process, load->requester, load->name)
                                         : loader_cached_path(process->system, process->platform,
                                                              load->name));
            if (load_is_first(load))
                consider_object(check, load->object);
        }
}

static bool is_code(const char *name)
{
    return text_matches(name, "*.py") || text_matches(name, "*.pyc") ||
           text_matches(name, "*.pth") || strstr(name, ".so");
}

static void consider_modules(struct trust_check *check, const char *path)
{
    consider_path(check, path);
    struct file *directory = tree_find_directory(check->tree, path);
    const char *key = directory ? text_format("modules %s", directory->path) : NULL;
    if (!key || map_get(&check->seen, key))
        return;
    map_put(&check->seen, key, key);
    LIST_EACH(const struct directory_entry, entry, file_list(directory, NULL))
        if (entry->kind != FILE_REGULAR || is_code(entry->name))
            consider_modules(check, path_join(directory->path, entry->name));
}

static void consider_site(struct trust_check *check, const char *site)
{
    struct string_list files = tree_glob(check->tree, site, "*.pth");
    consider_modules(check, site);
    LIST_EACH(const char, file, &files) {
        struct string_list lines = text_words(tree_text_as(check->tree, file, TEXT_SOURCE), "\n");
        LIST_EACH(const char, line, &lines)
            if (*line != '#' && !text_starts(line, "import"))
                consider_modules(check, path_join(site, text_trim(line)));
    }
}

static void consider_python(struct trust_check *check)
{
    const struct consumer *consumer = check->process->consumer;
    const char *home = check->process->program->file->parent->parent->path;
    struct string_list sites = environment_module_path(consumer->environment);
    struct string_list extra = text_words(variables_get(&consumer->variables, "PYTHONPATH"), ":");
    struct string_list standard =
        tree_glob(check->tree, home,
                  text_format("lib*/python%s", text_or(consumer->environment->python, "*")));
    struct string_list programs = text_words(variables_get(&consumer->variables, "PATH"), ":");
    consider_path(check, path_join(consumer->environment->prefix->path, "pyvenv.cfg"));
    list_add_all(&sites, &extra);
    list_add_all(&sites, &standard);
    LIST_EACH(const char, path, &sites)
        consider_site(check, path);
    /* Frameworks start helpers such as ptxas and ldconfig. */
    LIST_EACH(const char, path, &programs)
        consider_path(check, path);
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
    struct row_list accounts = records_of(tree, "/etc/passwd");
    LIST_EACH(const struct string_list, account, &accounts)
        if (number_in(account, ACCOUNT_ID) == uid && number_in(account, ACCOUNT_GROUP) != 0)
            permission.gid = number_in(account, ACCOUNT_GROUP);
    return permission;
}

static bool controls_target(struct process *process, uid_t uid)
{
    struct trust_check check = {.process = process, .tree = process->system->inventory->tree};
    consider_path(&check, process->consumer->location);
    LIST_EACH(const struct controller, controller, &check.controllers)
        if (controller->uid == uid)
            return process->consumer->named;
    return false;
}

static struct permission judge(struct process *process, bool runs_python)
{
    struct trust_check check = {.process = process, .tree = process->system->inventory->tree};
    consider_process(&check);
    if (runs_python)
        consider_python(&check);
    const struct controller *first = list_first(&check.controllers);
    if (geteuid() == 0 && first) {
        if (check.controllers.count == 1 && first->uid != SEVERAL_USERS)
            return as_user(check.tree, first->uid);
        const struct controller *last = list_last(&check.controllers);
        return (struct permission){
            .refusal = first == last ? describe(first)
                                     : text_format("%s, and %s", describe(first), describe(last))};
    }
    LIST_EACH(const struct controller, controller, &check.controllers)
        if (!controls_target(process, controller->uid))
            return (struct permission){.refusal = text_format("%s, which was not named as a target",
                                                              describe(controller))};
    return (struct permission){0};
}

struct permission trust_judge(struct process *process)
{
    return judge(process, false);
}

struct permission trust_judge_python(struct process *process)
{
    return judge(process, true);
}
