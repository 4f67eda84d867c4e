/* Which ELF files use CUDA, and the consumers that they become. */
#include "inventory/programs.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "elf/evidence.h"
#include "elf/fatbin.h"
#include "elf/symbols.h"

#include <string.h>

enum {
    LONGEST_CHAIN = 32,
    MOST_PROGRAMS_BESIDE = 64,
    CONSTANTS_REACH = 32 << 20,
    SMALLEST_STATIC_RUNTIME = 256 << 10
};

struct file *prefix_around(struct file *file)
{
    for (; file != file->parent; file = file->parent) {
        if (text_ends(file->name, "-packages") && text_starts(file->parent->name, "python"))
            return file->parent->parent->parent;
        if (file_find_directory(file->parent, "conda-meta"))
            return file->parent;
    }
    return NULL;
}

static bool is_add_on_of(const struct framework *framework, struct file *file)
{
    if (text_matches_any(file->name, &framework->lends) ||
        strstr(file->path, text_format("/%s/", framework->record.name)))
        return false;
    LIST_EACH(const char, name, &elf_of(file)->needed)
        if (text_matches_any(name, &framework->lends))
            return true;
    return false;
}

/* An add-on's module loads only after its framework, which is then audited as well. */
static struct consumer *host_for(struct inventory *inventory, struct environment *environment,
                                 struct file *file)
{
    LIST_EACH(const struct framework, framework, &inventory->knowledge->frameworks) {
        if (!is_add_on_of(framework, file))
            continue;
        inventory_add_environment_consumers(
            inventory, inventory_add_environments(inventory, environment->prefix));
        LIST_EACH(struct consumer, consumer, &environment->consumers)
            if (consumer->framework == framework)
                return consumer;
    }
    return NULL;
}

/* Old linkers do not mark a position-independent program as one. */
static bool is_program(const struct elf *elf)
{
    return elf->is_program || (elf->interpreter && !elf->soname);
}

/* A program gets the variables and libraries of a conda environment, but not its Python. */
static void enter_as_program(struct consumer *consumer, struct environment *environment)
{
    if (environment->kind != ENVIRONMENT_CONDA)
        return;
    consumer->environment = environment;
    consumer->variables = environment->variables;
    LIST_EACH(const struct library_directory, directory, &environment->directories)
        list_add_once(&consumer->directories, directory);
}

struct consumer *inventory_add_elf_consumer(struct inventory *inventory, struct file *entry,
                                            const struct library_directory_list *directories)
{
    struct file *file = file_follow(entry), *prefix = prefix_around(entry);
    struct consumer *consumer = inventory_add_known_program(inventory, file);
    if (consumer)
        return consumer;
    struct environment *environment = NULL;
    if (prefix && (!is_program(elf_of(file)) || file_find(prefix, "conda-meta")))
        environment = list_first(inventory_add_environments(inventory, prefix));
    consumer = consumer_new(inventory, CONSUMER_LIBRARY, entry->name, entry->path);
    list_add_all(&consumer->directories, directories);
    if (is_program(elf_of(file))) {
        consumer->kind = CONSUMER_PROGRAM;
        consumer->program = file->path;
        if (environment)
            enter_as_program(consumer, environment);
    } else {
        list_add(&consumer->entry_files, entry->path);
        if (environment) {
            consumer_enter(inventory, consumer, environment);
            consumer->host = host_for(inventory, environment, file);
        }
    }
    struct string_list own = list_of_text(entry->path);
    consumer->cuda = cuda_of_files(inventory, &own);
    return consumer;
}

void file_set_consider(struct file_set *set, struct file *entry)
{
    if (file_is(entry, FILE_REGULAR) && (name_is_shared_object(entry->name) ||
                                         ((entry->status.mode & 0111) && elf_has_magic(entry))))
        list_add(&set->files, entry);
}

/* Which file of a set needs which, by name. The loader decides later what each really gets. */
struct needs {
    struct inventory *inventory;
    struct map by_name;      /* struct file_list */
    struct map needed;       /* names */
    struct map verdicts;     /* by path: &USES_CUDA or &USES_NONE */
    struct string_list lent; /* globs: judged with the framework that they belong to */
};
static const bool USES_CUDA = true, USES_NONE = false;

static void index_under(struct needs *needs, const char *name, struct file *file)
{
    struct file_list *namesakes = map_get(&needs->by_name, name);
    if (!namesakes)
        map_put(&needs->by_name, name, namesakes = NEW(struct file_list));
    list_add_once(namesakes, file);
}

/* The set's own files of that name, else the system's. */
static const struct file_list *providers_of(struct needs *needs, const char *name)
{
    struct inventory *inventory = needs->inventory;
    struct file_list *files = map_get(&needs->by_name, name);
    if (files)
        return files;
    map_put(&needs->by_name, name, files = NEW(struct file_list));
    LIST_EACH(const char, directory, &inventory->system_directories) {
        struct file *file = tree_find(inventory->tree, path_join(directory, name));
        if (file_is(file, FILE_REGULAR))
            list_add_once(files, file);
    }
    return files;
}

static void note_dlvsym(const struct import *import, void *found)
{
    if (text_equal(import->query.name, "dlvsym"))
        *(bool *)found = true;
}

/* The static runtime calls dlvsym, as little else does, so most files need not be searched. */
static bool has_static_runtime(const struct knowledge *knowledge, struct elf *elf)
{
    bool may_have = false;
    if (elf->file->status.size >= SMALLEST_STATIC_RUNTIME)
        elf_each_import(elf, note_dlvsym, &may_have);
    LIST_EACH(const char, mark, knowledge_list(knowledge, LIST_STATIC_RUNTIME_MARKS))
        if (may_have && evidence_mentions(elf, mark, CONSTANTS_REACH))
            return true;
    return false;
}

static bool uses_cuda(struct needs *needs, struct file *file, unsigned depth);

static bool name_leads_to_cuda(struct needs *needs, const char *name, unsigned depth)
{
    const struct knowledge *knowledge = needs->inventory->knowledge;
    if (knowledge_library_of_file(knowledge, name))
        return true;
    if (depth == LONGEST_CHAIN || text_matches_any(name, &needs->lent) ||
        text_matches_any(name, knowledge_list(knowledge, LIST_SYSTEM_LIBRARIES)))
        return false;
    LIST_EACH(struct file, file, providers_of(needs, name))
        if (uses_cuda(needs, file, depth + 1))
            return true;
    return false;
}

static bool uses_cuda(struct needs *needs, struct file *file, unsigned depth)
{
    const bool *verdict = map_get(&needs->verdicts, file->path);
    if (verdict)
        return *verdict;
    map_put(&needs->verdicts, file->path, &USES_NONE);
    struct elf *elf = elf_of(file);
    if (!elf->is_64_bit)
        return false;
    bool uses = false;
    LIST_EACH(const char, name, &elf->needed)
        uses = uses || name_leads_to_cuda(needs, name, depth);
    uses = uses || fatbin_present(elf) || has_static_runtime(needs->inventory->knowledge, elf);
    if (uses)
        map_put(&needs->verdicts, file->path, &USES_CUDA);
    return uses;
}

static struct needs needs_of(struct inventory *inventory, const struct file_set *set)
{
    struct needs needs = {.inventory = inventory};
    if (set->environment)
        LIST_EACH(const struct consumer, consumer, &set->environment->consumers)
            list_add_all(&needs.lent, &consumer->framework->lends);
    LIST_EACH(struct file, file, &set->files) {
        const struct elf *elf = elf_of(file);
        index_under(&needs, text_or(elf->soname, file->name), file);
        LIST_EACH(const char, name, &elf->needed)
            map_put(&needs.needed, name, name);
        elf_release_mappings();
    }
    return needs;
}

/* An application of the knowledge is judged by its steps, with all that it brings. */
static bool belongs_to_application(const struct inventory *inventory, const struct file *file)
{
    LIST_EACH(const struct consumer, consumer, &inventory->consumers) {
        if (!consumer->framework || !consumer->framework->application)
            continue;
        LIST_EACH(const struct library_directory, own, &consumer->directories)
            if (path_within(file->path, own->directory->path))
                return true;
    }
    return false;
}

static bool is_user(struct needs *needs, struct file *file)
{
    const struct knowledge *knowledge = needs->inventory->knowledge;
    const struct elf *elf = elf_of(file);
    const char *name = text_or(elf->soname, file->name);
    if (!is_program(elf) &&
        (map_get(&needs->needed, name) || knowledge_library_of_file(knowledge, name)))
        return false;
    return uses_cuda(needs, file, 0) && !text_matches_any(name, &needs->lent) &&
           !text_matches_any(file->name, knowledge_list(knowledge, LIST_COMPANION_LIBRARIES)) &&
           !text_matches_any(file->name, knowledge_list(knowledge, LIST_TOOLS_AND_PLUGINS)) &&
           !belongs_to_application(needs->inventory, file);
}

/* Any program of the set may be the one that opens a plug-in; those that use CUDA are the
 * likeliest. */
static struct consumer_list possible_hosts(struct inventory *inventory, const struct file_set *set,
                                           const struct consumer_list *users)
{
    struct consumer_list hosts = {0};
    LIST_EACH(struct consumer, user, users)
        if (user->kind == CONSUMER_PROGRAM)
            list_add(&hosts, user);
    LIST_EACH(struct file, file, &set->files) {
        if (!is_program(elf_of(file)) || hosts.count >= MOST_PROGRAMS_BESIDE)
            continue;
        struct consumer host = {.kind = CONSUMER_PROGRAM,
                                .name = file->name,
                                .location = file->path,
                                .program = file->path,
                                .variables = inventory->variables};
        list_add_copy(&hosts, &host);
    }
    return hosts;
}

static struct library_directory_list directories_of(struct inventory *inventory,
                                                    const struct file_set *set)
{
    struct library_directory_list directories = {0};
    LIST_EACH(const struct file, directory, &set->directories) {
        const struct library_directory *own =
            inventory_add_directory(inventory, directory->path, false);
        if (own)
            list_add(&directories, own);
    }
    return directories;
}

struct consumer_list inventory_add_cuda_users(struct inventory *inventory,
                                              const struct file_set *set)
{
    struct consumer_list users = {0};
    struct file_list chosen = {0};
    LIST_EACH(struct file, file, &set->files) {
        struct consumer *known = inventory_add_known_program(inventory, file);
        if (known)
            list_add(&users, known);
    }
    struct needs needs = needs_of(inventory, set);
    LIST_EACH(struct file, file, &set->files) {
        if (is_user(&needs, file))
            list_add(&chosen, file);
        elf_release_mappings();
    }
    if (!chosen.count)
        return users;
    struct library_directory_list directories = directories_of(inventory, set);
    LIST_EACH(struct file, file, &chosen)
        list_add_once(&users, inventory_add_elf_consumer(inventory, file, &directories));
    struct consumer_list hosts = possible_hosts(inventory, set, &users);
    LIST_EACH(struct consumer, user, &users)
        if (user->kind == CONSUMER_LIBRARY) {
            user->is_plugin = true;
            user->programs_beside = hosts;
        }
    return users;
}
