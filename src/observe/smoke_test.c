#include "observe/smoke_test.h"

#include "base/memory.h"
#include "base/text.h"
#include "observe/gpu.h"
#include "observe/scratch.h"
#include "observe/trust.h"

#include <string.h>

/* It answers as the probe does. The working directory is no part of the installation, so it is
 * taken off the module path before anything is imported. */
static const char HARNESS[] =
    "import sys\n"
    "sys.path[:] = [entry for entry in sys.path if entry]\n"
    "import os\n"
    "def say(kind, text=''):\n"
    "    line = '%s 0 %s\\n' % (kind, text.replace('\\n', ' ')[:2000])\n"
    "    os.write(3, line.encode('utf-8', 'surrogateescape'))\n"
    "say('B')\n"
    "try:\n"
    "    exec(sys.argv.pop(), {'os': os})\n"
    "    say('D')\n"
    "except BaseException as error:\n"
    "    say('F', '%s: %s' % (type(error).__name__, str(error).strip().split('\\n')[0]))\n"
    "for path in {line[line.index(b'/'):-1] for line in open('/proc/self/maps', 'rb') if b'.so' in line and b'/' in line}:\n"
    "    say('M', path.decode('utf-8', 'surrogateescape'))\n"
    "os.write(3, b'E 1\\n')\n"
    "os._exit(0)\n";

/* A framework takes the first GPU, so that is the one that must not be another's. */
static bool may_compute(const struct probes *probes, const struct probe *probe)
{
    LIST_EACH(const struct gpu_probe, gpu, &probes->gpus) {
        if (!list_has(&gpu->users, probe))
            continue;
        const struct gpu_attempt *first = gpu->attempts.items[gpu->attempts.count > 1];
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
    return settings;
}

static struct probe *plan(const struct probes *probes, const struct probe *load_probe,
                          const struct smoke_test *smoke_test)
{
    struct process *process = load_probe->process;
    const struct consumer *consumer = process->consumer;
    struct child *child = NEW(struct child);
    *child = (struct child){.label = consumer->name,
                            .program = consumer->program,
                            .environment = environment_for(process),
                            .time_limit_ms = load_probe->child->time_limit_ms};
    const char *refusal = "its interpreter is not known";
    if (launch_runs_python(process))
        refusal = trust_judge_python(process, child);
    if (refusal) {
        inventory_note(process->system->inventory, consumer->location, "%s was not started: %s",
                       consumer->name, refusal);
        return NULL;
    }
    struct probe *probe = NEW(struct probe);
    *probe = (struct probe){.process = process, .child = child};
    const struct file *node = gpu_usable_node(probes->model);
    bool computes = may_compute(probes, load_probe) && gpu_node_admits(node, child);
    const char *arguments[] = {
        consumer->program, "-B", "-c", HARNESS,
        text_format("%s\n%s", smoke_test->imports, computes ? smoke_test->computes : "")};
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        list_add(&child->arguments, arguments[i]);
    script_add(&probe->operations, computes ? DO_GPU : DO_CALL, '\0', "",
               computes ? "a small operation on the GPU" : "its import");
    return probe;
}

struct probe_list smoke_tests_run(struct model *model, const struct probes *probes)
{
    struct probe_list smoke_tests = {0};
    LIST_EACH(const struct probe, load_probe, &probes->loads) {
        struct consumer *consumer = load_probe->process->consumer;
        const struct smoke_test *smoke_test =
            consumer->environment
                ? record_find(&model->inventory->knowledge->smoke_tests, consumer->name)
                : NULL;
        struct probe *probe = smoke_test ? plan(probes, load_probe, smoke_test) : NULL;
        if (!probe)
            continue;
        struct scratch scratch;
        scratch_make(&scratch, probe->child); /* without one, most imports still work */
        child_run(probe->child);
        scratch_remove(&scratch);
        answer_read(probe);
        list_add(&smoke_tests, probe);
        const struct operation *run = list_first(&probe->operations);
        if (run->result != RESULT_NOT_RUN)
            consumer->live = "framework";
        if (run->kind != DO_GPU && run->result != RESULT_NOT_RUN)
            inventory_note(model->inventory, consumer->location,
                           "%s was only imported: there is no GPU for it to use", consumer->name);
    }
    return smoke_tests;
}

static void report_failure(struct model *model, const struct consumer *consumer,
                           const struct operation *run)
{
    const char *what = text_format("%s %s%s", run->name,
                                   run->result == RESULT_FAILED ? "failed: " : "", run->text);
    LIST_EACH(struct finding, finding, &model->findings) {
        if (finding->severity != SEVERITY_ERROR || !finding_bears_on(finding, consumer))
            continue;
        if (finding->consumer == consumer || finding->live != LIVE_CONFIRMED)
            finding->live_note = text_format("in %s, %s", consumer->name, what);
        finding->live = LIVE_CONFIRMED;
        return;
    }
    struct finding *finding = finding_add(model, consumer, FINDING_PROBE_FAILED, SEVERITY_ERROR,
                                          "in %s, %s", consumer->name, what);
    const struct smoke_test *smoke_test =
        record_find(&model->inventory->knowledge->smoke_tests, consumer->name);
    if (run->kind == DO_GPU && smoke_test->record.unverified)
        finding_assume(finding);
    else
        finding_observe(finding, NULL);
    if (run->kind == DO_GPU && smoke_test->optional)
        finding->severity = SEVERITY_WARNING;
    finding_add_path(finding, consumer->program);
    finding_add_subject(finding, "import");
    finding_add_remedy(
        finding,
        remedy_by_hand("run `%s -c 'import %s'`, and give the whole error to `cudaudit explain`",
                       text_shell_word(consumer->program), consumer->name));
}

static void note_unpredicted(struct model *model, const struct probe *probe)
{
    struct string_list names = {0};
    LIST_EACH(struct file, file, &probe->mapped) {
        const struct library_file *library = library_file_of(model->inventory, file);
        bool is_predicted = !library || library->library->driver;
        LIST_EACH(const struct object, object, &probe->process->objects)
            is_predicted = is_predicted || file_same(object->file, file);
        if (!is_predicted)
            list_add(&names, file->path);
    }
    list_sort_texts(&names);
    if (names.count)
        inventory_note(model->inventory, probe->process->consumer->location,
                       "%s also mapped %s, which was not predicted or judged",
                       probe->process->consumer->name, text_enumerate(&names, 3));
}

void smoke_tests_reconcile(struct model *model, const struct probe_list *smoke_tests)
{
    LIST_EACH(const struct probe, probe, smoke_tests) {
        const struct operation *run = list_first(&probe->operations);
        struct finding *surprise = NULL;
        if (run->result == RESULT_FAILED || run->result == RESULT_CRASHED)
            report_failure(model, probe->process->consumer, run);
        LIST_EACH(struct object, object, &probe->process->objects)
            if (run->result == RESULT_DONE)
                reconcile_object(model, probe, object, &surprise);
        note_unpredicted(model, probe);
    }
}
