/* The findings against what the real loader did. Where they differ, the loader is right. */
#include "observe/probe.h"

#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "checks/remedies.h"
#include "elf/symbols.h"
#include "loader/consumer_process.h"
#include "observe/gpu.h"

#include <string.h>

static const char NO_DRIVER[] = "libcuda\\.so[.0-9]*: cannot open";

bool operation_went_wrong(const struct operation *operation)
{
    return operation->result == RESULT_FAILED || operation->result == RESULT_CRASHED;
}

/* The start has several operations; one that went wrong speaks for all. */
static const struct operation *operation_for(const struct probe *probe,
                                             const struct request *request)
{
    const struct operation *found = NULL;
    LIST_EACH(const struct operation, operation, &probe->operations)
        if (operation->request == request && (!found || operation_went_wrong(operation)))
            found = operation;
    return found;
}

static const char *version_note(const struct probe *probe, const struct finding *finding)
{
    const struct knowledge *knowledge = probe->process->system->inventory->knowledge;
    const struct load *culprit = list_first(&finding->loads);
    const struct library_file *library = culprit->object ? culprit->object->library : NULL;
    LIST_EACH(const struct operation, operation, &probe->operations)
        if (library && operation_version(operation).count &&
            operation->subject->library->library == knowledge_front(knowledge, library->library))
            return text_format("%s() returned %s", operation->name, operation->text);
    return "the loader mapped these files";
}

void finding_contradict(struct finding *finding, const char *note)
{
    finding->live = LIVE_CONTRADICTED;
    finding->live_note = note;
    finding->severity = SEVERITY_INFO;
}

bool finding_bears_on(const struct finding *finding, const struct consumer *consumer)
{
    return finding_concerns(finding, consumer) ||
           (consumer->host && finding_concerns(finding, consumer->host));
}

struct finding *finding_for_error(const struct model *model, const struct consumer *consumer,
                                  const char *error)
{
    LIST_EACH(struct finding, finding, &model->findings) {
        const struct load *load = list_first(&finding->loads);
        if (load && !load->object && finding->severity != SEVERITY_INFO &&
            finding_bears_on(finding, consumer) &&
            strstr(error, text_format(" %s: cannot open", load->name)))
            return finding;
    }
    return NULL;
}

static bool names_symbol_of(const char *error, const struct load *load)
{
    LIST_EACH(const struct unresolved, symbol, &load->request->unresolved) {
        bool is_concerned = !load->object || symbol->importer == load->object ||
                            list_has(&symbol->importer->dependencies, load->object) ||
                            (symbol->provider && symbol->provider->object == load->object);
        if (is_concerned && !symbol->excused &&
            ((symbol->name && strstr(error, text_format("undefined symbol: %s", symbol->name))) ||
             (symbol->version && strstr(error, text_format("`%s' not found", symbol->version)))))
            return true;
    }
    return false;
}

bool error_names_cause(const char *error, const struct finding *finding)
{
    LIST_EACH(const struct load, load, &finding->loads) {
        const char *name = path_name(load->name);
        if (load->failure == FAILURE_NOT_FOUND &&
            (strstr(error, text_format("%s: cannot open", name)) ||
             strstr(error, text_format("%s: wrong ELF class", name))))
            return true;
        if (load->failure > FAILURE_NOT_FOUND && strstr(error, text_format("%s: ", name)))
            return true;
        if (load->failure == FAILURE_NONE && names_symbol_of(error, load))
            return true;
    }
    return false;
}

/* A failing call or a crash has no words of the loader's to go by. */
static bool shows_cause(const struct operation *operation, const struct finding *finding)
{
    if (error_names_cause(operation->text, finding))
        return true;
    bool is_refusal = operation->kind == DO_OPEN && operation->result == RESULT_FAILED;
    return !is_refusal && !pattern_find(NO_DRIVER, operation->text);
}

/* A file can end the probe at an earlier attempt than the one that the finding tells of. */
static const struct operation *crash_over(const struct probe *probe, const struct load *culprit)
{
    LIST_EACH(const struct operation, operation, &probe->operations)
        if (operation->result == RESULT_CRASHED && operation->request &&
            culprit->failure != FAILURE_NONE)
            LIST_EACH(const struct load, load, &operation->request->loads)
                if (file_same(load->file, culprit->file))
                    return operation;
    return NULL;
}

static void judge_finding(const struct probe *probe, struct finding *finding,
                          struct operation_list *explained)
{
    const struct operation *failure = crash_over(probe, list_first(&finding->loads));
    if (failure)
        list_add_once(explained, failure);
    const char *against = NULL;
    bool all_seen = true;
    LIST_EACH(const struct load, load, &finding->loads) {
        const struct operation *operation = operation_for(probe, load->request);
        bool is_done = operation && operation->result == RESULT_DONE;
        bool should_fail = load->request->failed || load->failure != FAILURE_NONE;
        /* Mapping a file says nothing of a symbol that is looked up later. */
        if (finding_is(finding, FINDING_SYMBOL_MISSING))
            all_seen = false;
        if (operation && operation_went_wrong(operation)) {
            list_add_once(explained, operation);
            all_seen = false;
            if (!failure && shows_cause(operation, finding))
                failure = operation;
        } else if (is_done && should_fail) {
            against = text_format("%s loaded without error", path_name(load->name));
        } else if (is_done && load->object && !probe_mapped(probe, load->file)) {
            against = text_format("the loader did not map %s", load->file->path);
        } else {
            all_seen = all_seen && !should_fail && probe_mapped(probe, load->file);
        }
    }
    if (!failure && against) {
        finding_contradict(finding, against);
    } else if ((failure || all_seen) && finding->evidence != EVIDENCE_ASSUMED) {
        finding->live = LIVE_CONFIRMED;
        finding->live_note = failure ? failure->text : version_note(probe, finding);
    }
}

static bool is_about(const struct probe *probe, const struct finding *finding)
{
    const struct load *load = list_first(&finding->loads);
    return load && list_has(&probe->process->requests, load->request);
}

static void note_python_import(const struct import *import, void *found)
{
    *(bool *)found = *(bool *)found || text_starts(import->query.name, "Py");
}

static bool imports_python(struct elf *elf)
{
    bool found = false;
    elf_each_import(elf, note_python_import, &found);
    return found;
}

/* A Python module may use the interpreter as it loads, which the probe has not started. */
static bool may_need_python(const struct probe *probe, const struct operation *operation)
{
    const struct load *load = operation->request ? operation->request->load : NULL;
    if (operation->result != RESULT_CRASHED || probe->child->timed_out || !load || !load->object)
        return false;
    LIST_EACH(const struct load, inner, &operation->request->loads)
        if (load_is_first(inner) && imports_python(inner->object->elf))
            return true;
    return false;
}

/* Alternatives, such as _ops_cpu.so and _ops_cuda.so, abort when both register the same names. */
static bool may_clash_with_sibling(const struct probe *probe, const struct operation *operation)
{
    const struct consumer *consumer = probe->process->consumer;
    if (consumer->kind != CONSUMER_PACKAGE || operation->kind != DO_OPEN ||
        operation->result != RESULT_CRASHED || probe->child->timed_out || !operation->culprit ||
        !list_has_text(&consumer->entry_files, operation->culprit->path))
        return false;
    LIST_EACH(const struct operation, earlier, &probe->operations) {
        if (earlier == operation)
            break;
        if (earlier->request && earlier->request->name && earlier->result == RESULT_DONE &&
            list_has_text(&consumer->entry_files, earlier->request->name))
            return true;
    }
    return false;
}

static void report_failure(struct model *model, const struct probe *probe,
                           const struct operation *operation)
{
    struct consumer *consumer = probe->process->consumer;
    const struct request *request = operation->request;
    const struct load *load = request ? request->load : operation->subject->load;
    struct file *file = operation->culprit ? operation->culprit : load ? load->file : NULL;
    const char *what = operation->kind != DO_OPEN ? text_format("%s()", operation->name)
                       : operation->culprit       ? text_format("loading %s", file->name)
                       : load                     ? text_format("loading %s", path_name(load->name))
                                                  : "starting it";
    if (may_need_python(probe, operation)) {
        inventory_note(model->inventory, file ? file->path : consumer->location,
                       "does not load outside a running Python, so the rest was not loaded live");
        return;
    }
    if (may_clash_with_sibling(probe, operation)) {
        inventory_note(
            model->inventory, file->path,
            "crashes when loaded after its package's other files, which may be alternatives to it");
        return;
    }
    bool is_required =
        !request || request->need == NEED_REQUIRED || operation->result == RESULT_CRASHED;
    struct finding *finding = finding_add(
        model, consumer, FINDING_PROBE_FAILED, is_required ? SEVERITY_ERROR : SEVERITY_WARNING,
        "for %s, %s %s%s", consumer->name, what,
        operation->result == RESULT_FAILED ? "failed: " : "", operation->text);
    if (consumer->kind == CONSUMER_PACKAGE)
        finding_assume(finding);
    else
        finding_observe(finding, NULL);
    finding_add_path(finding, file ? file->path : consumer->location);
    finding_add_subject(finding, subject_of_name(operation->name));
    finding_add_remedy(
        finding,
        file ? remedy_restore(model->inventory, file)
             : remedy_by_hand("run it with LD_DEBUG=libs to see the last library that it loads"));
}

/* The want of a driver is the machine's finding. The want of its bare name is only fragile, until
 * a library is seen to abort over it. */
static bool is_due_to_missing_driver(struct model *model, const struct probe *probe,
                                     const struct operation *operation)
{
    if (operation->kind == DO_OPEN || !pattern_find(NO_DRIVER, operation->text))
        return false;
    struct finding *finding = finding_for_error(model, probe->process->consumer, operation->text);
    const struct load *driver = process_driver_load(probe->process);
    if (finding) {
        finding->severity = probe->process->consumer->kind < CONSUMER_DIRECTORY ? SEVERITY_ERROR
                                                                                : finding->severity;
        finding->live = LIVE_CONFIRMED;
        finding->live_note = operation->text;
    }
    return finding || !driver || !driver->object ||
           !library_file_is_usable(driver->object->library, NULL);
}

/* The model takes some failures for harmless, such as those of a Python module outside Python. */
static bool leans_on_failure(const struct probe *probe, const struct request *request)
{
    LIST_EACH(const struct load, load, &request->loads) {
        const struct load *first = load->object ? load->object->load : NULL;
        const struct operation *earlier =
            first && first->request != request ? operation_for(probe, first->request) : NULL;
        if (earlier && operation_went_wrong(earlier) && first->request->unresolved.count)
            return true;
    }
    return false;
}

/* After the first failure the model and the process part ways, so only that one can be news. */
static void report_unexplained(struct model *model, const struct probe *probe,
                               const struct operation_list *explained)
{
    const struct consumer *consumer = probe->process->consumer;
    LIST_EACH(const struct operation, operation, &probe->operations) {
        const struct request *request = operation->request;
        bool is_foreseen =
            request && (request->failed || request->lacks_driver || request->unresolved.count ||
                        leans_on_failure(probe, request));
        bool is_harmless = is_foreseen && operation->result == RESULT_FAILED &&
                           (request->undone || request->need != NEED_REQUIRED || !request->failed);
        /* Outside its package's Python, any of its files may fail for want of what that does first.
         */
        if (consumer->may_preload && operation->kind == DO_OPEN &&
            operation->result == RESULT_FAILED)
            return;
        if (!operation_went_wrong(operation) || is_harmless || (!request && !operation->subject) ||
            is_due_to_missing_driver(model, probe, operation))
            continue;
        bool is_split =
            operation->kind != DO_OPEN && finding_of(model, consumer, FINDING_FAMILY_SPLIT);
        if (!is_foreseen && !is_split && !list_has(explained, operation) &&
            !(request && request->by_host))
            report_failure(model, probe, operation);
        return;
    }
}

static struct file *mapped_in_place_of(const struct probe *probe, const struct object *object)
{
    LIST_EACH(struct file, file, &probe->mapped)
        if (object->elf->soname && text_equal(elf_of(file)->soname, object->elf->soname))
            return file;
    return NULL;
}

void reconcile_object(struct model *model, const struct probe *probe, struct object *object,
                      struct finding **finding)
{
    const struct consumer *consumer = probe->process->consumer;
    struct file *real = object->library && object->load && !probe_mapped(probe, object->file)
                            ? mapped_in_place_of(probe, object)
                            : NULL;
    const struct library_file *library = real ? library_file_of(model->inventory, real) : NULL;
    if (!library)
        return;
    if (!*finding)
        *finding =
            finding_add(model, consumer, FINDING_PROBE_FAILED, SEVERITY_WARNING,
                        "the real loader gave %s other files than were predicted", consumer->name);
    (*finding)->live = LIVE_CONTRADICTED;
    finding_add_remedy(
        *finding,
        remedy_by_hand(
            "run it with LD_DEBUG=libs to see why, and report this to cudaudit's maintainers"));
    finding_add_detail(*finding,
                       (struct detail){.name = object_name(object),
                                       .path = real->path,
                                       .why = text_format("predicted: %s", object->file->path)});
    object->load->file = object->file = real;
    object->library = library;
}

static void report_surprises(struct model *model, const struct probe *probe)
{
    struct finding *finding = NULL;
    LIST_EACH(struct object, object, &probe->process->objects) {
        const struct operation *operation =
            object->load ? operation_for(probe, object->load->request) : NULL;
        if (operation && operation_went_wrong(operation) &&
            object->load->request->need == NEED_REQUIRED && !object->load->request->lacks_driver)
            return;
        if (operation)
            reconcile_object(model, probe, object, &finding);
    }
}

void probes_reconcile(struct model *model, const struct probes *probes)
{
    LIST_EACH(const struct probe, probe, &probes->loads) {
        struct operation_list explained = {0};
        LIST_EACH(struct finding, finding, &model->findings)
            if (is_about(probe, finding))
                judge_finding(probe, finding, &explained);
        report_unexplained(model, probe, &explained);
        if (!probe->process->consumer->may_preload)
            report_surprises(model, probe);
    }
    gpu_reconcile(model, &probes->gpus);
}
