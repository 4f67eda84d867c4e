/* The probe repeats the consumer's steps by name and lets the real loader search. It is given no
 * path but those that the consumer itself would open by path. */
#include "observe/probe.h"

#include "base/memory.h"
#include "base/text.h"
#include "elf/symbols.h"

#include <string.h>

struct operation *script_add(struct operation_list *operations, enum operation_kind kind, char flag,
                             const char *object, const char *name)
{
    struct operation *operation = NEW(struct operation);
    *operation = (struct operation){
        .kind = kind, .flags = text_slice(&flag, flag != '\0'), .object = object, .name = name};
    list_add(operations, operation);
    return operation;
}

const char *script_handle(const struct object *object)
{
    return object->load ? text_or(object->elf->soname, object->load->opened_as) : "";
}

static void add_search_rules(struct operation_list *operations, const struct process *process)
{
    LIST_EACH(const char, path, &process->platform->default_directories)
        script_add(operations, DO_DEFAULT_DIRECTORY, '\0', "", path);
    LIST_EACH(const char, name, &process->platform->subdirectories)
        script_add(operations, DO_SUBDIRECTORY, '\0', "", name);
}

static void add_start(struct operation_list *operations, const struct process *process)
{
    const struct request *start = list_first(&process->requests);
    script_add(operations, DO_OPEN, '\0', "", "libc.so.6")->request = start;
    add_search_rules(operations, process);
    /* A stand-in imports nothing, so what the program itself lacks is asked for by name. */
    LIST_EACH(const struct unresolved, symbol, &start->unresolved)
        if (symbol->importer == process->program && symbol->name && !symbol->doubtful) {
            script_add(operations, DO_SYMBOL, '\0', text_or(symbol->version, ""), symbol->name)
                ->request = start;
            return;
        }
}

/* Where the library has a function that makes the load, that is the truest witness. */
static const char *entry_of(const struct request *request)
{
    const char *entry = request->step ? request->step->entry : NULL;
    return entry && elf_symbol_bytes(request->requester->elf, entry, NULL).size ? entry : NULL;
}

static void add_version(struct operation_list *operations, const struct object *object,
                        bool may_abort)
{
    static const char flags[] = {[GETTER_RETURNS] = FLAG_RETURNS,
                                 [GETTER_STORES] = FLAG_STORES,
                                 [GETTER_PROPERTY] = FLAG_PROPERTY,
                                 [GETTER_PAIR] = FLAG_PAIR};
    const struct library *library = object->library ? object->library->library : NULL;
    if (!library || !library->getter || (object->load && object->load->request->by_host) ||
        object->library->is_stub ||
        !range_admits(library->getter_versions, soname_version(object->elf->soname)))
        return;
    struct operation *operation = script_add(operations, DO_VERSION, flags[library->getter_kind],
                                             script_handle(object), library->getter);
    operation->subject = object;
    if (may_abort && library->opens.count)
        operation->flags = text_format("%s%c", operation->flags, FLAG_APART);
}

/* Stands in for a file whose constructors call back into a framework that is not running. The
 * loader still searches for each name, unless only the file's own run path leads there. */
static void add_dependencies(struct operation_list *operations, const struct request *request)
{
    LIST_EACH(const struct load, load, &request->loads) {
        if (load->requester != request->load->object || !load_is_first(load))
            continue;
        bool by_path = load->via == VIA_RPATH || load->via == VIA_RUNPATH;
        script_add(operations, DO_OPEN, '\0', "", by_path ? load->opened_as : load->name)->request =
            request;
    }
}

static bool needs_caller(const struct request *request)
{
    return request->step && request->step->needs_caller && !request->failed;
}

/* Some parts of cuDNN 8 need the driver, by its bare name, and abort without it. */
static bool lacks_driver(const struct process *process)
{
    LIST_EACH(const struct request, request, &process->requests)
        if (request->lacks_driver && request->load && !request->load->object &&
            text_ends(request->name, ".so"))
            return true;
    return false;
}

static void add_preload(struct operation_list *operations, const struct object *object,
                        const struct request *request, struct object_list *seen)
{
    if (!object || !object->load || object->load->request != request ||
        !list_add_once(seen, object))
        return;
    LIST_EACH(const struct object, dependency, &object->dependencies)
        add_preload(operations, dependency, request, seen);
    if (object->load->is_guess)
        script_add(operations, DO_OPEN, '\0', "", object->load->opened_as);
}

/* Each comes after those that it needs. */
static void add_guessed_preloads(struct operation_list *operations, const struct request *request)
{
    struct object_list seen = {0};
    add_preload(operations, request->load->object, request, &seen);
}

void script_add_lazy_loads(struct operation_list *operations, const struct process *process)
{
    struct inventory *inventory = process->system->inventory;
    add_search_rules(operations, process);
    LIST_EACH(const struct request, request, &process->requests) {
        if (request->stage != STAGE_USE || request->by_host || request->undone ||
            needs_caller(request))
            continue;
        /* Such code may run only when the library is first used. */
        if (consumer_has_loading_code(inventory, process->consumer))
            add_guessed_preloads(operations, request);
        script_add(operations, DO_OPEN, '\0', script_handle(request->requester), request->name)
            ->request = request;
    }
}

struct operation_list script_operations(const struct process *process, bool may_call)
{
    struct operation_list operations = {0};
    bool may_abort = lacks_driver(process);
    add_start(&operations, process);
    LIST_EACH(const struct request, request, &process->requests) {
        const char *entry = may_call ? entry_of(request) : NULL;
        if (!request->name || (entry && request->undone))
            continue;
        add_guessed_preloads(&operations, request);
        if (needs_caller(request)) {
            add_dependencies(&operations, request);
            continue;
        }
        may_abort = may_abort || (entry && request->failed);
        const char *object = script_handle(request->requester);
        struct operation *operation =
            entry ? script_add(&operations, DO_CALL, may_abort ? FLAG_APART : '\0', object, entry)
                  : script_add(&operations, DO_OPEN, request->global ? FLAG_GLOBAL : '\0', object,
                               request->name);
        operation->request = request;
    }
    LIST_EACH(const struct object, object, &process->objects)
        if (may_call)
            add_version(&operations, object, may_abort);
    return operations;
}

void script_write(const struct operation_list *operations, struct buffer *script)
{
    LIST_EACH(const struct operation, operation, operations) {
        const char kind[] = {(char)operation->kind, '\0'};
        const char *fields[OPERATION_FIELDS] = {[OPERATION_KIND] = kind,
                                                [OPERATION_FLAGS] = operation->flags,
                                                [OPERATION_OBJECT] = operation->object,
                                                [OPERATION_NAME] = operation->name};
        for (size_t i = 0; i < OPERATION_FIELDS; i++)
            buffer_add_bytes(script, fields[i], strlen(fields[i]) + 1);
    }
}
