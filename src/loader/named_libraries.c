#include "loader/named_libraries.h"

#include "inventory/cuda_use.h"
#include "inventory/requirements.h"

static bool has_another_major(const struct process *process, const struct library *library)
{
    const struct knowledge *knowledge = process->system->inventory->knowledge;
    LIST_EACH(const struct library_directory, directory, &process->consumer->directories)
        LIST_EACH(const struct file, entry, &directory->entries)
            if (knowledge_library_of_file(knowledge, entry->name) == library)
                return true;
    return false;
}

/* The versioned names of one library are alternatives. That none is there is worth a warning only
 * if one was lost, if a required wheel is absent, or if the environment has another major. */
static void open_named_library(struct process *process, struct object *object,
                               const struct string_list *names, const struct library *library)
{
    struct inventory *inventory = process->system->inventory;
    struct environment *environment = process->consumer->environment;
    struct request args = {
        .requester = object, .stage = STAGE_USE, .need = NEED_FRAGILE, .is_assumed = true};
    bool was_lost = false;
    LIST_EACH(const char, name, names) {
        if (knowledge_library_of_file(inventory->knowledge, name) != library ||
            !soname_version(name).count)
            continue;
        args.name = name;
        struct request *request = process_dlopen(process, &args);
        if (request->load->file)
            return;
        was_lost = environment_library(inventory, environment, name) != NULL;
        process_forget(process, request);
        if (was_lost)
            break;
    }
    if (args.name && (was_lost || environment_lacks_wheel_of(inventory, environment, library) ||
                      (library->family && has_another_major(process, library))))
        process_dlopen(process, &args);
}

void open_named_libraries(struct process *process, struct object *object)
{
    struct inventory *inventory = process->system->inventory;
    struct string_list names = names_opened_by(inventory, object->file);
    struct library_list done = {0};
    LIST_EACH(const char, name, &names) {
        const struct library *library = knowledge_library_of_file(inventory->knowledge, name);
        if (!library->driver && knowledge_front(inventory->knowledge, library) == library &&
            list_add_once(&done, library))
            open_named_library(process, object, &names, library);
    }
}
