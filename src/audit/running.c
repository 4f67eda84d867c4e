#include "audit/running.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

static struct file *file_of(const struct model *model, const struct mapping *mapping)
{
    struct file *file = mapping->deleted ? NULL : tree_find(model->inventory->tree, mapping->path);
    return file && elf_is_sound(elf_of(file)) ? file : NULL;
}

static bool is_mapped(const struct model *model, const struct running_process *running,
                      const struct file *file)
{
    LIST_EACH(const struct mapping, mapping, &running->mappings)
        if (file && text_equal(path_name(mapping->path), file->name) &&
            file_same(file_of(model, mapping), file))
            return true;
    return false;
}

static struct string_list cuda_files(struct model *model, const struct running_process *running)
{
    struct string_list paths = {0};
    LIST_EACH(const struct mapping, mapping, &running->mappings)
        if (file_of(model, mapping) && library_file_of(model->inventory, file_of(model, mapping)))
            list_add(&paths, mapping->path);
    return paths;
}

/* Where two files of one soname are mapped, each came by its path, and the search stands. */
void running_pin(struct model *model, const struct running_process *running)
{
    struct map seen = {0};
    LIST_EACH(const struct mapping, mapping, &running->mappings) {
        struct file *file = file_of(model, mapping);
        if (!file)
            continue;
        const char *soname = text_or(elf_of(file)->soname, file->name);
        map_put(&model->system->mapped, soname, map_get(&seen, soname) ? NULL : file);
        map_put(&seen, soname, file);
    }
}

/* A venv's interpreter is a link, so only the command tells which environment was started. */
static struct file *started_prefix(struct inventory *inventory,
                                   const struct running_process *running)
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

static void add_environments(struct inventory *inventory, const struct running_process *running)
{
    struct file *prefix = started_prefix(inventory, running);
    struct string_list places = {0};
    if (prefix)
        inventory_add_target(inventory, prefix->path);
    LIST_EACH(const struct mapping, mapping, &running->mappings) {
        const char *end = strstr(mapping->path, "-packages/");
        if (end && !inventory->consumers.count)
            list_add_text_once(&places, text_slice(mapping->path, (size_t)(end - mapping->path) +
                                                                      strlen("-packages")));
    }
    LIST_EACH(const char, place, &places)
        inventory_add_target(inventory, place);
}

static void add_program(struct model *model, const struct running_process *running)
{
    struct inventory *inventory = model->inventory;
    struct consumer *consumer =
        consumer_new(inventory, CONSUMER_PROGRAM, path_name(running->program), running->program);
    struct file *program = tree_find(inventory->tree, running->program);
    consumer->named = true;
    consumer->program = program && elf_is_sound(elf_of(program)) ? program->path : NULL;
    consumer->entry_files = cuda_files(model, running);
}

static bool has_mapped_cuda(const struct model *model, const struct running_process *running)
{
    LIST_EACH(const struct mapping, mapping, &running->mappings)
        if (knowledge_library_of_file(model->inventory->knowledge, path_name(mapping->path)))
            return true;
    return false;
}

bool running_add_consumers(struct model *model, const struct running_process *running)
{
    if (text_starts(path_name(running->program), "python"))
        add_environments(model->inventory, running);
    if (has_mapped_cuda(model, running))
        add_program(model, running);
    else
        inventory_note(model->inventory, running->program,
                       "process %u has mapped no CUDA library, so this is what it would get",
                       running->pid);
    return model->inventory->consumers.count;
}

static bool is_imported(const struct model *model, const struct running_process *running,
                        const struct process *process)
{
    LIST_EACH(const struct request, request, &process->requests)
        if (process->consumer->environment && request->load && !request->by_host &&
            !request->undone && strchr(request->name, '/') && request->load->object &&
            !request->load->object->library && is_mapped(model, running, request->load->file))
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
    struct string_list paths = cuda_files(model, running);
    LIST_EACH(const struct process, process, &model->processes)
        if (is_imported(model, running, process))
            list_add(&kept, process);
    LIST_EACH(const struct process, process, &model->processes)
        if (!kept.count && process->consumer->kind == CONSUMER_PROGRAM &&
            text_equal(process->consumer->location, running->program))
            list_add(&kept, process);
    if (!kept.count)
        return;
    LIST_EACH(const char, path, &paths)
        if (!any_has(&kept, tree_find(model->inventory->tree, path)))
            process_dlopen(
                list_first(&kept),
                &(struct request){.name = path, .need = NEED_OPTIONAL, .stage = STAGE_USE});
    model->processes = kept;
    model->inventory->consumers = (struct consumer_list){0};
    LIST_EACH(const struct process, process, &kept) {
        list_add(&model->inventory->consumers, process->consumer);
        process->consumer->live = running->confirms ? "process" : NULL;
    }
}

static const char *change_to(const struct model *model, const struct running_process *running,
                             const struct mapping *mapping)
{
    const struct file *file = tree_find(model->inventory->tree, mapping->path);
    if (mapping->deleted)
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
    LIST_EACH(const struct mapping, mapping, &running->mappings) {
        const char *change = change_to(model, running, mapping);
        if (!change || !is_of_a_consumer(model, mapping->path))
            continue;
        if (!finding)
            finding = finding_add(model, NULL, FINDING_LIBRARY_REPLACED, SEVERITY_WARNING,
                                  "process %u has libraries that changed on disk since it started",
                                  running->pid);
        finding_add_detail(finding, (struct detail){.path = mapping->path, .why = change});
    }
    if (!finding)
        return;
    finding_add_remedy(
        finding,
        remedy_by_hand(
            "restart the process: whatever it loads from now on may be of another release"));
    finding->live = running->confirms ? LIVE_CONFIRMED : LIVE_NOT_RUN;
    LIST_EACH(const struct process, process, &model->processes)
        list_add(&finding->affected, process->consumer);
}

void running_judge(struct model *model, const struct running_process *running)
{
    LIST_EACH(struct finding, finding, &model->findings) {
        bool has_all = running->confirms && finding->loads.count;
        LIST_EACH(const struct load, load, &finding->loads)
            has_all = has_all && is_mapped(model, running, load->file);
        if (has_all) {
            finding->live = LIVE_CONFIRMED;
            finding->live_note = text_format("process %u has mapped these files", running->pid);
        }
    }
    report_changes(model, running);
}
