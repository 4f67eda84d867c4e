#include "loader/preload_guess.h"

#include "base/path.h"
#include "base/text.h"
#include "loader/search.h"

#include <string.h>

/* A package that reaches a library by its run path has no reason to preload it. */
static bool would_preload_over_search(struct process *process, const struct load *load)
{
    struct load lookup = {.name = load->name, .requester = load->requester};
    search_library(process, &lookup, SEARCH_WITHOUT_VARIABLES);
    return !lookup.path_owner &&
           consumer_has_loading_code(process->system->inventory, process->consumer);
}

static bool is_only_in_environment(struct process *process, struct object *requester,
                                   const char *name)
{
    struct inventory *inventory = process->system->inventory;
    const struct library *library = knowledge_library_of_file(inventory->knowledge, name);
    if (!library || library->driver || map_get(&process->by_name, name))
        return false;
    struct load lookup = {.name = name, .requester = requester};
    search_library(process, &lookup, SEARCH_EVERYWHERE);
    return !lookup.file && environment_library(inventory, process->consumer->environment, name);
}

/* A framework that works only if it preloads one of the environment's libraries preloads them all,
 * so the system's copy of another never meets that one. */
static bool works_only_by_preloading(struct process *process, const struct load *load)
{
    if (!load->request->step)
        return false;
    LIST_EACH(const struct object, object, &process->objects)
        if (object->library && object->load && object->load->is_guess)
            return true;
    LIST_EACH(const char, name, &load->requester->elf->needed)
        if (is_only_in_environment(process, load->requester, name))
            return true;
    return false;
}

static void preload(struct process *process, struct load *load, const char *path, bool is_guess)
{
    struct load direct = {.name = path, .requester = load->requester};
    search_library(process, &direct, SEARCH_EVERYWHERE);
    if (!direct.file)
        return;
    *load = (struct load){.name = load->name,
                          .requester = load->requester,
                          .request = load->request,
                          .via = VIA_PRELOAD,
                          .is_guess = is_guess,
                          .opened_as = direct.opened_as,
                          .file = direct.file,
                          .failure = direct.failure,
                          .reason = direct.reason,
                          .tried = load->tried};
}

/* Returns whether a real import has shown what the load gets. */
static bool follow_import(struct process *process, struct load *load, const char *candidate)
{
    const struct import_record *import = process->consumer->import;
    struct tree *tree = process->system->inventory->tree;
    struct file *mapped = import_mapped_as(import, load->name);
    if (mapped && !file_same(mapped, load->file))
        preload(process, load, mapped->path, false);
    if (mapped)
        return true;
    const struct import_attempt *attempt = import_attempt_on(import, tree, candidate);
    if ((attempt && strchr(attempt->name, '/')) ||
        import_lacked_driver_for(import, tree, candidate)) {
        preload(process, load, candidate, false);
        return true;
    }
    return import_attempt_on(import, tree, load->request->name) != NULL;
}

static bool still_lacks_a_library(const struct process *process, const struct request *request)
{
    LIST_EACH(const struct load, load, &request->loads)
        if (load->failure == FAILURE_NOT_FOUND && !map_get(&process->by_name, load->name))
            return true;
    return false;
}

void recall_failed_preload(struct process *process, struct load *load)
{
    LIST_EACH(const struct request, request, &process->requests)
        if (load->failure == FAILURE_NOT_FOUND && request->via == VIA_PRELOAD && request->step &&
            request->undone && request->load->object &&
            text_equal(request->load->object->elf->soname, load->name) &&
            still_lacks_a_library(process, request))
            preload(process, load, request->name, false);
}

void guess_preload(struct process *process, struct load *load)
{
    struct inventory *inventory = process->system->inventory;
    const struct consumer *consumer = process->consumer;
    if (!consumer->may_preload || load->request->by_host || load->request->stage == STAGE_START ||
        strchr(load->name, '/'))
        return;
    const struct library *library = knowledge_library_of_file(inventory->knowledge, load->name);
    if ((library && library->driver) || (load->path_owner && !consumer->import))
        return;
    const char *path = environment_library(inventory, consumer->environment, load->name);
    if (follow_import(process, load, path) || load->path_owner)
        return;
    if (load->request->step && load->request->step->unaided)
        return;

    /* A library that opens its own parts does so later, by its own search. */
    bool is_opened_by_library = load->requester->library &&
                                !list_has_text(&load->requester->elf->needed, load->name) &&
                                !consumer_has_loading_code(inventory, consumer);
    struct file *file = path ? tree_find(inventory->tree, path) : NULL;
    if (is_opened_by_library || !file || file_same(file, load->file))
        return;
    if (load->failure == FAILURE_NOT_FOUND ||
        (library &&
         (would_preload_over_search(process, load) || works_only_by_preloading(process, load))))
        preload(process, load, path, true);
}

bool environment_defines(struct process *process, const struct symbol_query *query)
{
    struct inventory *inventory = process->system->inventory;
    if (process->last_definer && elf_defines(process->last_definer, query, NULL))
        return true;
    LIST_EACH(const char, path, environment_libraries(inventory, process->consumer->environment)) {
        struct file *file = tree_find(inventory->tree, path);
        /* Another copy of something that is loaded cannot be loaded too. */
        if (file && !map_get(&process->by_name, file->name) &&
            elf_defines(elf_of(file), query, NULL)) {
            process->last_definer = elf_of(file);
            return true;
        }
    }
    return false;
}
