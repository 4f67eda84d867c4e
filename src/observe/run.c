#include "observe/probe.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "base/workers.h"
#include "loader/consumer_process.h"
#include "observe/gpu.h"

/* Each probe maps gigabytes, so more than a few at once only compete for the disk. */
enum { MOST_PROBES_AT_ONCE = 8 };

/* Equal for probes that would do the same to the same files, under whatever paths. */
static const char *sharing_key(const struct probe *probe, const struct child *child)
{
    BUFFER(key);
    buffer_format(&key, "%u %s\n", child->uid, text_join(&child->environment, "\n"));
    LIST_EACH(const struct object, object, &probe->process->objects)
        buffer_format(&key, "%s\n", object->file ? file_identity(object->file) : "");
    LIST_EACH(const struct operation, operation, &probe->operations) {
        bool is_fault =
            operation->request && operation->request->failed && !operation->request->undone;
        buffer_format(&key, "%c%s %s %s\n", operation->kind, operation->flags,
                      is_fault ? probe->process->consumer->location : "",
                      path_name(operation->name));
    }
    return buffer_finish(&key);
}

static bool has_anything_to_load(const struct process *process)
{
    return !process->consumer->cpu_only && (process->requests.count > 1 || process->program->file);
}

static bool has_driver(const struct process *process)
{
    const struct load *driver = process_driver_load(process);
    return driver && driver->object;
}

/* The live answer wins, provided that it came from the very file that the model has. */
static void adopt_version(struct model *model, const struct probe *probe,
                          const struct operation *operation)
{
    struct version live = operation_version(operation);
    const struct object *reporter =
        live.count ? process_reporter(probe->process, operation->subject->library->library) : NULL;
    if (!reporter || !probe_mapped(probe, reporter->file) ||
        process_find(probe->process, operation->subject->library->library) != operation->subject)
        return;
    struct library_file *library = library_file_of(model->inventory, reporter->file);
    /* A front library answers with the version of a part, which the model may lack. */
    LIST_EACH(struct file, file, &probe->mapped) {
        const struct library_file *part = library_file_of(model->inventory, file);
        if (reporter == operation->subject && part && part->library != library->library &&
            knowledge_front(model->inventory->knowledge, part->library) == library->library)
            return;
    }
    struct version own = operation->subject->library->content_version;
    bool speaks_for_itself = reporter != operation->subject && own.count &&
                             library->version.count && version_agrees(live, own);
    if (speaks_for_itself ||
        (version_agrees(live, library->version) && live.count <= library->version.count))
        return;
    if (!version_agrees(live, library->version))
        inventory_note(model->inventory, library->file->path,
                       "reports version %s when it runs, though its %s says %s", version_text(live),
                       library->version_source, library->version_text);
    library->version = live;
    library->version_text = version_text(live);
    library->version_source = "live";
}

size_t probes_at_once(void)
{
    return MIN_OF(processor_count(), (size_t)MOST_PROBES_AT_ONCE);
}

static struct probe_list plan_loads(struct model *model, int time_limit_ms)
{
    struct probe_list probes = {0};
    struct map shared = {0};
    /* Version checks and getters may start CUDA themselves. */
    bool is_dormant = gpu_is_dormant(model);
    LIST_EACH(struct process, process, &model->processes) {
        struct probe *probe = NEW(struct probe);
        *probe = (struct probe){
            .process = process,
            .operations = script_operations(process, !is_dormant || !has_driver(process))};
        struct child *child =
            has_anything_to_load(process) ? launch_plan(probe, time_limit_ms) : NULL;
        if (!child)
            continue;
        /* cuDNN 9 checks its parts on a GPU if it sees one, in a context of 500 MiB. */
        child_set_variable(child, "CUDA_VISIBLE_DEVICES=");
        const char *key = sharing_key(probe, child);
        if (!(probe->child = map_get(&shared, key)))
            map_put(&shared, key, probe->child = child);
        list_add(&probes, probe);
    }
    return probes;
}

static void read_loads(struct model *model, struct probe *probe)
{
    answer_read(probe);
    if (list_first(&probe->operations)->result != RESULT_NOT_RUN)
        probe->process->consumer->live = "load";
    LIST_EACH(const struct operation, operation, &probe->operations)
        adopt_version(model, probe, operation);
}

static void drop_starved(struct probes *probes)
{
    struct probe_list kept = {0};
    LIST_EACH(struct probe, probe, &probes->loads) {
        const char *shortage = probe_shortage(probe);
        if (shortage)
            inventory_note(probes->model->inventory, probe->process->consumer->location,
                           "was not loaded live: %s", shortage);
        else
            list_add(&kept, probe);
    }
    probes->loads = kept;
    struct gpu_probe_list gpus = {0};
    LIST_EACH(struct gpu_probe, gpu, &probes->gpus) {
        const char *shortage = probe_lacks_memory(&gpu->probe);
        if (shortage)
            inventory_note(probes->model->inventory, gpu->probe.process->consumer->location,
                           "was not tried on a GPU: %s", shortage);
        else
            list_add(&gpus, gpu);
    }
    probes->gpus = gpus;
}

struct probes probes_run(struct model *model, enum live_level level, int time_limit_ms)
{
    struct probes probes = {.model = model, .loads = plan_loads(model, time_limit_ms)};
    struct child_list children = {0};
    if (level >= LIVE_GPU)
        probes.gpus = gpu_plan(model, &probes.loads);
    /* The GPU's probes take longest, so they start first. */
    LIST_EACH(const struct gpu_probe, gpu, &probes.gpus)
        list_add(&children, gpu->probe.child);
    LIST_EACH(const struct probe, probe, &probes.loads)
        list_add_once(&children, probe->child);
    children_run(&children, probes_at_once());
    drop_starved(&probes);
    LIST_EACH(struct probe, probe, &probes.loads)
        read_loads(model, probe);
    LIST_EACH(struct gpu_probe, gpu, &probes.gpus)
        gpu_read(model, gpu);

    return probes;
}
