/* Starts the interpreters, and records what their imports did. */
#include "observe/import.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "loader/consumer_process.h"
#include "observe/gpu.h"
#include "observe/scratch.h"
#include "observe/trust.h"

#include <stdlib.h>
#include <string.h>

struct import_plan {
    struct probes *probes;
    enum live_level level;
    int time_limit_ms;
};

/* A framework takes the first GPU, so that is the one that must not be another's. */
static bool gpu_has_room(const struct probes *probes, const struct process *process)
{
    LIST_EACH(const struct gpu_probe, gpu, &probes->gpus)
        LIST_EACH(const struct probe, user, &gpu->users) {
            const struct gpu_attempt *first = gpu->attempts.items[gpu->attempts.count > 1];
            if (user->process == process)
                return first->result != GPU_BUSY && first->result != GPU_FULL &&
                       !gpu->probe.child->timed_out;
        }
    return false;
}

static struct string_list environment_for(const struct process *process)
{
    const struct variables *variables = &process->consumer->variables;
    struct string_list settings = launch_variables(process, LIST_PROBE_VARIABLES),
                       more = launch_variables(process, LIST_TRIAL_VARIABLES);
    struct string_list names = text_words("LD_LIBRARY_PATH LD_PRELOAD", " ");
    list_add_all(&settings, &more);
    LIST_EACH(const char, name, &names)
        if (variables_get(variables, name))
            list_add(&settings, text_format("%s=%s", name, variables_get(variables, name)));
    list_add(&settings, "PYTHONDONTWRITEBYTECODE=1");
    list_add(&settings, "LD_DEBUG=files");
    list_add(&settings, PROBE_WAITS "=1");
    return settings;
}

static struct child *interpreter_for(struct probe *probe, int time_limit_ms)
{
    const struct consumer *consumer = probe->process->consumer;
    struct bytes harness = embedded_named("/import_harness.py");
    struct child *child = NEW(struct child);
    *child = (struct child){.label = consumer->name,
                            .program = consumer->program,
                            .environment = environment_for(probe->process),
                            .prepare = launch_prepare_script,
                            .context = probe,
                            .time_limit_ms = time_limit_ms};
    list_add(&child->arguments, consumer->program);
    list_add(&child->arguments, "-c");
    list_add(&child->arguments, text_slice((const char *)harness.start, harness.size));
    return child;
}

static void add_use(const struct import_plan *plan, struct import_run *import)
{
    struct probe *probe = &import->probe;
    struct model *model = plan->probes->model;
    bool has_room = gpu_has_room(plan->probes, probe->process);
    if (import->smoke_test && has_room && gpu_node_admits(gpu_usable_node(model), probe->child)) {
        import->computation =
            script_add(&probe->operations, DO_PYTHON, '\0', "", import->smoke_test->computes);
        return;
    }
    if (!probe->process->consumer->may_preload)
        return;
    script_add_lazy_loads(&probe->operations, probe->process);
    if (has_room)
        import->gpu = gpu_plan_in_place(model, probe->process, probe->child, &probe->operations);
}

static struct import_run *plan_import(const struct import_plan *plan, struct process *process)
{
    const struct consumer *consumer = process->consumer;
    struct inventory *inventory = process->system->inventory;
    const struct smoke_test *smoke_test =
        record_find(&inventory->knowledge->smoke_tests, consumer->name);
    struct import_run *import = NEW(struct import_run);
    import->probe.process = process;
    import->smoke_test = plan->level == LIVE_FRAMEWORK ? smoke_test : NULL;
    import_write_script(import, smoke_test);
    if (!import->probe.operations.count)
        return NULL;
    import->probe.child = interpreter_for(&import->probe, plan->time_limit_ms);
    const char *refusal = "its interpreter is not known";
    if (launch_runs_python(process))
        refusal = trust_judge_python(process, import->probe.child);
    if (refusal) {
        inventory_note(inventory, consumer->location, "%s was not imported: %s", consumer->name,
                       refusal);
        return NULL;
    }
    add_use(plan, import);
    return import;
}

static void move_into(struct child *child, const struct scratch *scratch)
{
    child->directory = scratch->path;
    child_set_variable(child, text_format("LD_DEBUG_OUTPUT=%s/.loads", scratch->path));
}

static void run_children(const struct import_run_list *imports, size_t at_once)
{
    struct scratch *scratches = memory_alloc((imports->count + 1) * sizeof(*scratches));
    struct child_list children = {0};
    for (size_t i = 0; i < imports->count; i++) {
        struct child *child = imports->items[i]->probe.child;
        child->start_error = scratch_make(&scratches[i], child);
        if (child->start_error)
            continue;
        move_into(child, &scratches[i]);
        list_add(&children, child);
    }
    children_run(&children, at_once);
    for (size_t i = 0; i < imports->count; i++)
        scratch_remove(&scratches[i]);
}

static void add_attempt(struct import_run *import, const char *name, const char *last_name,
                        bool is_follow_up)
{
    if (import_attempt_on(&import->record, import->probe.process->system->inventory->tree, name) &&
        is_follow_up)
        return;
    const struct library *last = knowledge_library_of_file(
        import->probe.process->system->inventory->knowledge, path_name(last_name));
    struct import_attempt attempt = {name, is_follow_up, last_name};
    if (last && last->driver && !import_mapped_as(&import->record, path_name(last_name)))
        list_add(&import->record.stopped_by_driver, name);
    else
        list_add_copy(&import->record.attempts, &attempt);
}

/* Its users may import a module after something that preloads for it. */
static bool follow_ups_count(const struct import_run *import)
{
    const struct consumer *consumer = import->probe.process->consumer;
    return !import->record.error && !consumer->environment->consumers.count &&
           !consumer_has_loading_code(import->probe.process->system->inventory, consumer);
}

static void read_record(struct import_run *import)
{
    const struct operation *first = list_first(&import->probe.operations);
    struct string_list lines = text_words(import->probe.child->answer, "\n");
    import->record.mapped = import->probe.mapped;
    import->record.error = first->result == RESULT_FAILED ? first->text : NULL;
    LIST_EACH(const char, line, &lines) {
        char *text;
        bool is_follow_up = strtoul(line + 1, &text, 10) > 0;
        struct string_list names = text_words(text + (*text == ' '), "\t");
        if (*line == SAYS_OPENED && names.count == 2 && (!is_follow_up || follow_ups_count(import)))
            add_attempt(import, names.items[0], names.items[1], is_follow_up);
    }
    LIST_EACH(const struct operation, operation, &import->probe.operations)
        if (operation->kind == DO_OPEN && operation->request && operation->result == RESULT_FAILED)
            add_attempt(import, operation->name, operation->name, true);
}

/* A dependent may preload what the package needs. If it got the file that failed, all is well. */
static void excuse_if_dependent_loads_it(struct import_run *import)
{
    struct tree *tree = import->probe.process->system->inventory->tree;
    const struct import_attempt *last = list_last(&import->record.attempts);
    bool dependent_imports = false;
    LIST_EACH(const struct operation, operation, &import->probe.operations)
        if (strchr(operation->flags, FLAG_AFTER_FAILURE) && operation->result == RESULT_DONE)
            dependent_imports = true;
    if (!dependent_imports || !import_died_of(&import->record, last) ||
        !import_mapped(&import->record, tree_find(tree, last->name)))
        return;
    import->record.error = NULL;
    list_first(&import->probe.operations)->result = RESULT_DONE;
    import->gpu = NULL; /* its calls were not made */
}

static void read_import(struct probes *probes, struct import_run *import)
{
    struct consumer *consumer = import->probe.process->consumer;
    struct inventory *inventory = probes->model->inventory;
    const struct child *child = import->probe.child;
    struct operation *first = list_first(&import->probe.operations);
    if (child->start_error || !*text_or(child->answer, "")) {
        inventory_note(inventory, consumer->location, "%s was not imported: %s", consumer->name,
                       child->start_error ? child_obstacle(child)
                                          : text_format("its interpreter %s", child_ending(child)));
        return;
    }
    const char *shortage = probe_shortage(&import->probe);
    if (shortage) {
        inventory_note(inventory, consumer->location, "%s was not imported: %s", consumer->name,
                       shortage);
        return;
    }
    answer_read(&import->probe);
    /* A healthy import can take minutes on a busy machine or a network file system. */
    if (first->result == RESULT_CRASHED && child->timed_out) {
        inventory_note(inventory, consumer->location,
                       "the import of %s %s; --probe-timeout gives it longer", consumer->name,
                       child_ending(child));
        first->result = RESULT_NOT_RUN;
        return;
    }
    consumer->live = import->smoke_test ? "framework" : text_or(consumer->live, "load");
    if (first->result == RESULT_CRASHED)
        return;
    read_record(import);
    excuse_if_dependent_loads_it(import);
    consumer->import = &import->record;
    if (import->gpu && first->result == RESULT_DONE) {
        gpu_read(probes->model, import->gpu);
        list_add(&probes->gpus, import->gpu);
    }
    if (import->smoke_test && !import->computation)
        inventory_note(inventory, consumer->location,
                       "%s was only imported: there is no GPU for it to use", consumer->name);
}

/* The probe opens all of a package's files, of which its Python code may choose only some. */
static bool probe_crashed(const struct probes *probes, const struct process *process)
{
    if (!process->consumer->named || process->consumer->kind != CONSUMER_PACKAGE)
        return false;
    LIST_EACH(const struct probe, probe, &probes->loads)
        LIST_EACH(const struct operation, operation, &probe->operations)
            if (probe->process == process && operation->result == RESULT_CRASHED &&
                !probe->child->timed_out && operation->request && !operation->request->by_host)
                return true;
    return false;
}

struct import_run_list imports_run(struct probes *probes, enum import_mode mode,
                                   enum live_level level, int time_limit_ms)
{
    struct import_plan plan = {probes, level, time_limit_ms};
    struct import_run_list imports = {0};
    LIST_EACH(struct process, process, &probes->model->processes) {
        const struct consumer *consumer = process->consumer;
        if (mode == IMPORT_NEVER || !consumer->environment || consumer->cpu_only ||
            consumer->kind > CONSUMER_PACKAGE ||
            (mode == IMPORT_AUTO && !consumer_is_in_doubt(probes->model, process) &&
             !probe_crashed(probes, process)))
            continue;
        struct import_run *import = plan_import(&plan, process);
        if (import)
            list_add(&imports, import);
    }
    /* Frameworks that compute would compete for the GPU's memory. */
    run_children(&imports, level == LIVE_FRAMEWORK ? 1 : probes_at_once());
    LIST_EACH(struct import_run, import, &imports)
        read_import(probes, import);
    return imports;
}

static void drop_load_probe(struct probes *probes, const struct process *process)
{
    LIST_EACH(const struct probe, probe, &probes->loads)
        if (probe->process == process) {
            list_remove(&probes->loads, probe);
            return;
        }
}

bool imports_remodel(struct probes *probes, const struct import_run_list *imports)
{
    bool has_changed = false;
    LIST_EACH(const struct import_run, import, imports) {
        struct process *process = import->probe.process;
        if (!process->consumer->import || !process->consumer->may_preload)
            continue;
        drop_load_probe(probes, process);
        *process = *process_build(process->system, process->consumer, process->traced);
        has_changed = true;
    }
    return has_changed;
}
