#include "audit/running.h"

#include "audit/replay.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

static struct load_event_list cuda_events(struct inventory *inventory,
                                          const struct running_process *running)
{
    struct load_event_list events = {0};
    LIST_EACH(const struct load_event, event, &running->loads) {
        struct file *file = event_file(inventory->tree, event);
        if (file && library_file_of(inventory, file))
            list_add(&events, event);
    }
    return events;
}

/* A venv's interpreter is a link, so only the command tells which environment was started. */
struct file *running_prefix(struct inventory *inventory, const struct running_process *running)
{
    const char *command = strchr(running->command, '/')
                              ? running->command
                              : inventory_which(inventory, &running->variables, running->command);
    struct file *entry = command ? tree_find_entry(inventory->tree, command) : NULL;
    bool is_python = entry && text_starts(entry->name, "python") &&
                     file_same(file_follow(entry), tree_find(inventory->tree, running->program));
    return is_python && directory_is_environment(entry->parent->parent) ? entry->parent->parent
                                                                        : NULL;
}

struct string_list running_sites(const struct running_process *running)
{
    static const char mark[] = "-packages/";
    struct string_list sites = {0};
    LIST_EACH(const struct load_event, event, &running->loads) {
        const char *end = strstr(event->name, mark);
        if (end)
            list_add_text_once(
                &sites, text_slice(event->name, (size_t)(end - event->name) + strlen(mark) - 1));
    }
    return sites;
}

static void add_environments(struct inventory *inventory, const struct running_process *running)
{
    struct file *prefix = running_prefix(inventory, running);
    if (prefix)
        inventory_add_target(inventory, prefix->path);
    if (inventory->consumers.count)
        return;
    struct string_list sites = running_sites(running);
    LIST_EACH(const char, site, &sites)
        inventory_add_target(inventory, site);
}

struct consumer *running_program(struct inventory *inventory, const struct running_process *running)
{
    struct consumer *consumer =
        consumer_new(inventory, CONSUMER_PROGRAM, path_name(running->program), running->program);
    struct file *program = tree_find(inventory->tree, running->program);
    consumer->named = true;
    consumer->program = program && elf_is_sound(elf_of(program)) ? program->path : NULL;
    return consumer;
}

static void add_program(struct inventory *inventory, const struct running_process *running)
{
    struct consumer *consumer = running_program(inventory, running);
    struct load_event_list events = cuda_events(inventory, running);
    LIST_EACH(const struct load_event, event, &events)
        list_add(&consumer->entry_files, event->path);
}

bool running_asks_for_cuda(const struct knowledge *knowledge, const struct running_process *running)
{
    LIST_EACH(const struct load_event, event, &running->loads)
        if (knowledge_library_of_file(knowledge, path_name(event->name)))
            return true;
    return false;
}

bool running_add_consumers(struct model *model, const struct running_process *running)
{
    if (text_starts(path_name(running->program), "python"))
        add_environments(model->inventory, running);
    if (running_asks_for_cuda(model->inventory->knowledge, running))
        add_program(model->inventory, running);
    else
        inventory_note(model->inventory, running->program,
                       "process %u has mapped no CUDA library, so this is what it would get",
                       running->pid);
    return model->inventory->consumers.count;
}

/* Frameworks may share a file through a hard link of another name. */
static bool has_by_name(const struct model *model, const struct running_process *running,
                        const struct file *file)
{
    LIST_EACH(const struct load_event, event, &running->loads)
        if (text_equal(path_name(event->path), file->name) &&
            file_same(event_file(model->inventory->tree, event), file))
            return true;
    return false;
}

static bool is_imported(const struct model *model, const struct running_process *running,
                        const struct process *process)
{
    LIST_EACH(const struct request, request, &process->requests)
        if (process->consumer->environment && request->load && !request->by_host &&
            !request->undone && strchr(request->name, '/') && request->load->object &&
            !request->load->object->library && has_by_name(model, running, request->load->file))
            return true;
    return false;
}

static bool any_has(const struct process_list *processes, const struct file *file)
{
    LIST_EACH(const struct process, process, processes)
        LIST_EACH(const struct object, object, &process->objects)
            if (file_same(object->file, file))
                return true;
    return false;
}

/* The frameworks that it has imported speak for the process. If there are none, its program does.
 */
void running_narrow(struct model *model, const struct running_process *running)
{
    struct process_list kept = {0};
    LIST_EACH(const struct process, process, &model->processes)
        if (is_imported(model, running, process))
            list_add(&kept, process);
    LIST_EACH(const struct process, process, &model->processes)
        if (!kept.count && process->consumer->kind == CONSUMER_PROGRAM &&
            text_equal(process->consumer->location, running->program))
            list_add(&kept, process);
    if (!kept.count)
        return;
    /* /proc tells neither order nor names, so the modelled steps have supplied what they can. */
    struct load_event_list events = cuda_events(model->inventory, running), rest = {0};
    LIST_EACH(const struct load_event, event, &events)
        if (!any_has(&kept, event_file(model->inventory->tree, event)))
            list_add(&rest, event);
    replay_events(list_first(&kept), &rest,
                  &(struct request){.need = NEED_OPTIONAL, .stage = STAGE_USE});
    model->processes = kept;
    model->inventory->consumers = (struct consumer_list){0};
    LIST_EACH(const struct process, process, &kept) {
        list_add(&model->inventory->consumers, process->consumer);
        process->consumer->live = running->confirms ? "process" : NULL;
    }
}

static const char *change_to(const struct model *model, const struct running_process *running,
                             const struct load_event *event)
{
    const struct file *file = tree_find(model->inventory->tree, event->path);
    if (event->deleted)
        return file ? "replaced" : "deleted";
    return file && running->started && file->status.modified > running->started ? "written to"
                                                                                : NULL;
}

static bool is_of_a_consumer(const struct model *model, const char *path)
{
    LIST_EACH(const struct process, process, &model->processes)
        LIST_EACH(const struct object, object, &process->objects)
            if (object->load && object->file && object->load->request->stage != STAGE_START &&
                text_equal(object->file->path, path))
                return true;
    return knowledge_library_of_file(model->inventory->knowledge, path_name(path));
}

static void report_changes(struct model *model, const struct running_process *running)
{
    struct finding *finding = NULL;
    LIST_EACH(const struct load_event, event, &running->loads) {
        const char *change = change_to(model, running, event);
        if (!change || !is_of_a_consumer(model, event->path))
            continue;
        if (!finding)
            finding = finding_add(model, NULL, FINDING_LIBRARY_REPLACED, SEVERITY_WARNING,
                                  "process %u has libraries that changed on disk since it started",
                                  running->pid);
        finding_add_detail(finding, (struct detail){.path = event->path, .why = change});
    }
    if (!finding)
        return;
    finding_add_remedy(
        finding,
        remedy_by_hand(
            "restart the process: whatever it loads from now on may be of another release"));
    if (running->confirms)
        finding_observe(finding, NULL);
    LIST_EACH(const struct process, process, &model->processes)
        list_add(&finding->affected, process->consumer);
}

void running_judge(struct model *model, const struct running_process *running)
{
    LIST_EACH(struct finding, finding, &model->findings)
        if (running->confirms && replay_confirms(model->inventory->tree, &running->loads, finding))
            finding_observe(finding,
                            text_format("process %u has mapped these files", running->pid));
    report_changes(model, running);
}
