/* The findings against what a real import did. */
#include "observe/import.h"

#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "checks/remedies.h"

#include <string.h>
#include <sys/wait.h>

enum { LONGEST_ERROR = 300 };

static const char LOADER_ERROR[] =
    "[^ \t]+: (cannot open shared object file|undefined symbol: [^ \t]+|version `[^']+' not found|file too short|invalid ELF header|cannot enable executable stack)";

static const char NAME_NOT_FOUND[] = "([^ \t/]+): cannot open shared";

/* The loader's own words if there are any, since packages wrap them in long advice. */
static const char *essence_of(const char *error)
{
    struct string_list groups = pattern_groups(LOADER_ERROR, error);
    const char *text = groups.count ? groups.items[0] : text_slice(error, strcspn(error, "\t"));
    if (strlen(text) <= LONGEST_ERROR)
        return text;
    return text_format("%s ...", text_valid_utf8(text_slice(text, LONGEST_ERROR)));
}

static const char *what_happened(const struct import_run *import, const struct operation *operation)
{
    const char *what = operation == import->computation
                           ? "a small operation on the GPU"
                           : text_format("import %s", operation->object);
    if (operation->result == RESULT_CRASHED)
        return text_format("%s %s", what, operation->text);
    return text_format("%s failed: %s", what, essence_of(operation->text));
}

static bool is_error_if_fatal(const struct import_run *import, const struct operation *operation)
{
    const struct process *process = import->probe.process;
    if (strchr(operation->flags, FLAG_AFTER_FAILURE))
        return true;
    return operation == list_first(&import->probe.operations) &&
           !consumer_is_mere_dependency(process->system->inventory, process->consumer);
}

static bool names_lost_file(const char *error, const struct finding *finding)
{
    LIST_EACH(const struct detail, detail, &finding->details) {
        const char *name = path_name(text_or(detail->path, "")),
                   *module = text_slice(name, strcspn(name, "."));
        if (*name && (strstr(error, name) || strstr(error, text_format("%s'", module))))
            return true;
    }
    return false;
}

static bool names_damaged_file(const struct import_run *import, const struct finding *finding)
{
    LIST_EACH(const char, path, &finding->paths) {
        struct file *file = tree_find(import->probe.process->system->inventory->tree, path);
        if (file && elf_of(file)->has_header && elf_of(file)->damage)
            return true;
    }
    return false;
}

static bool shows_cause(const struct import_run *import, const struct operation *operation,
                        const struct finding *finding)
{
    bool is_about_record = finding_is(finding, FINDING_PACKAGE_INCOMPLETE);
    /* The loader maps a file that is cut short, and dies as it reads beyond the end. */
    int status = import->probe.child->wait_status;
    bool is_bad_access =
        WIFSIGNALED(status) && (WTERMSIG(status) == SIGBUS || WTERMSIG(status) == SIGSEGV);
    if (operation->result == RESULT_CRASHED)
        return is_bad_access && names_damaged_file(import, finding);
    /* Another copy that lacks a symbol has a finding for that. */
    if (finding_is(finding, FINDING_LIBRARY_SHADOWED))
        return false;
    return error_names_cause(operation->text, finding) ||
           (is_about_record && names_lost_file(operation->text, finding));
}

/* The import itself looked for this very name and failed, whatever it then made of that. */
static const struct import_attempt *failed_attempt(const struct import_run *import,
                                                   const struct finding *finding)
{
    LIST_EACH(const struct load, load, &finding->loads)
        LIST_EACH(const struct import_attempt, attempt, &import->record.attempts)
            if (!attempt->is_follow_up && load->failure != FAILURE_NONE &&
                text_equal(path_name(attempt->last_name), path_name(load->name)))
                return attempt;
    return NULL;
}

/* Returns whether some finding gives the cause of the operation's failure. */
static bool confirm_causes(struct model *model, const struct import_run *import,
                           const struct operation *operation)
{
    const struct consumer *consumer = import->probe.process->consumer;
    bool is_explained = false;
    struct finding_list findings = {0};
    LIST_EACH(struct finding, finding, &model->findings) {
        list_add(&findings, finding);
        list_add_all(&findings, &finding->effects);
    }
    LIST_EACH(struct finding, finding, &findings) {
        if (!finding_bears_on(finding, consumer) || !shows_cause(import, operation, finding))
            continue;
        is_explained = true;
        bool is_fatal = is_error_if_fatal(import, operation);
        /* That an extra fails when we import it confirms nothing about the package. */
        if (!is_fatal && operation != list_first(&import->probe.operations) &&
            (finding->evidence != EVIDENCE_PROVED || finding->severity == SEVERITY_INFO))
            continue;
        if (finding->consumer == consumer || finding->live != LIVE_CONFIRMED)
            finding_observe(finding, what_happened(import, operation));
        if (is_fatal)
            finding->severity = SEVERITY_ERROR;
        if (is_fatal && finding->caused_by)
            finding->caused_by->severity = SEVERITY_ERROR;
    }
    return is_explained;
}

/* A package that checks its companion's release says so in its own words, which name that. */
static bool confirm_refusal(struct model *model, const struct import_run *import,
                            const struct operation *operation)
{
    const struct consumer *consumer = import->probe.process->consumer;
    struct finding *finding = finding_of(model, consumer, FINDING_COMPANION_MISMATCH);
    if (!finding ||
        !strcasestr(operation->text, consumer->host ? consumer->host->name : consumer->name))
        return false;
    finding_observe(finding, what_happened(import, operation));
    finding->severity = SEVERITY_ERROR;
    return true;
}

/* A framework reports a fault of the GPU's libraries in words that name no file. */
static struct finding *error_of(const struct model *model, const struct consumer *consumer)
{
    LIST_EACH(struct finding, finding, &model->findings)
        if (finding->severity == SEVERITY_ERROR && finding_bears_on(finding, consumer))
            return finding;
    return NULL;
}

static struct finding *toolchain_fault_of(const struct model *model,
                                          const struct consumer *consumer)
{
    struct finding *finding = finding_of(model, consumer, FINDING_TOOLCHAIN_MISSING);
    if (!finding)
        finding = finding_of(model, consumer, FINDING_TOOLCHAIN_MISMATCH);
    return finding && finding->severity != SEVERITY_INFO ? finding : NULL;
}

/* "No such file or directory: '/opt/gcc'", or "Failed to find C compiler". */
static bool names_tool(const char *error, const struct finding *finding)
{
    LIST_EACH(const char, path, &finding->paths)
        if (strstr(error, path))
            return true;
    struct string_list words = text_words(error, " \t'\":,()[]");
    LIST_EACH(const char, name, &finding->names)
        if (list_has_text(&words, name) || (strchr(name, ' ') && strstr(error, name)))
            return true;
    return false;
}

static bool names_missing_project(const struct model *model, const struct finding *finding,
                                  const char *error)
{
    LIST_EACH(const struct load, load, &finding->loads) {
        const char *project = knowledge_project_of(model->inventory->knowledge, load->name);
        if (project && finding->severity != SEVERITY_INFO && strcasestr(error, project))
            return true;
    }
    return false;
}

static bool matches(const struct model *model, const char *error, enum list_name list)
{
    return text_matches_any(error, knowledge_list(model->inventory->knowledge, list));
}

static bool is_for_want_of_driver(const struct model *model, const struct import_run *import,
                                  const struct operation *operation)
{
    const char *name = pattern_find(NAME_NOT_FOUND, operation->text);
    const struct library *library =
        name ? knowledge_library_of_file(model->inventory->knowledge, name) : NULL;
    if (library)
        return library->driver;
    const struct string_list *stopped = &import->record.stopped_by_driver;
    LIST_EACH(const char, path, stopped)
        if (text_equal(path_name(path), name))
            return true;
    bool has_no_gpu = !model->host->driver_library || stopped->count || !model->host->gpus.count;
    return has_no_gpu && !pattern_find(LOADER_ERROR, operation->text) &&
           matches(model, operation->text, LIST_ERRORS_ABOUT_THE_GPU);
}

/* Whether the loader refused a library of CUDA's, or a file that uses one. */
static bool is_cuda_refusal(const struct model *model, const struct import_run *import,
                            const char *error)
{
    const char *name = pattern_find(NAME_NOT_FOUND, error);
    if (name)
        return knowledge_library_of_file(model->inventory->knowledge, name);
    LIST_EACH(const struct object, object, &import->probe.process->objects)
        if (object->load && strstr(error, object->file->name) && pattern_find(LOADER_ERROR, error))
            return true;
    return false;
}

static bool lies_outside_cuda(const struct model *model, const struct import_run *import,
                              const struct operation *operation)
{
    const char *name = pattern_find(NAME_NOT_FOUND, operation->text);
    if (name &&
        environment_library(model->inventory, import->probe.process->consumer->environment, name))
        return false;
    return operation->result == RESULT_FAILED &&
           !matches(model, operation->text, LIST_ERRORS_ABOUT_THE_GPU);
}

static struct remedy *remedy_repeat(const struct import_run *import,
                                    const struct operation *operation)
{
    const struct consumer *consumer = import->probe.process->consumer;
    if (operation == import->computation)
        return remedy_by_hand(
            "use %s on the GPU yourself, and give the whole error to `cudaudit explain`",
            consumer->name);
    struct action action =
        action_run(consumer->program, "-c", text_format("import %s", operation->object));
    struct remedy *remedy = remedy_explained(remedy_of(action), "read the whole error");
    remedy->only_informs = true;
    return remedy;
}

static void report_failure(struct model *model, const struct import_run *import,
                           const struct operation *operation)
{
    const struct consumer *consumer = import->probe.process->consumer;
    bool is_computation = import->smoke_test && operation == import->computation;
    bool is_refusal = is_cuda_refusal(model, import, operation->text);
    bool is_outside = !is_computation && !is_refusal && lies_outside_cuda(model, import, operation);
    bool is_error = import->smoke_test ? !(is_computation && import->smoke_test->optional)
                                       : is_refusal && is_error_if_fatal(import, operation);
    struct finding *cause = error_of(model, consumer);
    struct finding *toolchain = is_computation ? toolchain_fault_of(model, consumer) : NULL;
    if (toolchain && names_tool(operation->text, toolchain))
        finding_observe(toolchain, what_happened(import, operation));
    if (!cause && !is_error)
        cause = toolchain;
    struct finding *finding = finding_add(
        model, consumer, import->smoke_test ? FINDING_PROBE_FAILED : FINDING_IMPORT_FAILED,
        is_error ? SEVERITY_ERROR : SEVERITY_WARNING, "%s%s%s",
        is_computation ? text_format("in %s, ", consumer->name) : "",
        what_happened(import, operation), is_outside ? "; the reason lies outside CUDA" : "");
    if (is_computation && import->smoke_test->record.unverified)
        finding_assume(finding);
    else
        finding_observe(finding, NULL);
    finding_add_path(finding, consumer->program);
    finding_add_subject(finding, "import");
    finding_add_remedy(finding, remedy_repeat(import, operation));
    if (cause && !is_outside)
        finding_set_cause(model, finding, cause);
}

/* A package that finds none of its files loadable raises an exception of its own wording. */
static bool confirm_attempts(struct model *model, const struct import_run *import,
                             const struct operation *operation)
{
    bool is_explained = false;
    LIST_EACH(struct finding, finding, &model->findings) {
        if (finding->consumer != import->probe.process->consumer ||
            !failed_attempt(import, finding) ||
            (finding->severity != SEVERITY_ERROR &&
             !names_missing_project(model, finding, operation->text)))
            continue;
        finding_observe(finding, what_happened(import, operation));
        if (is_error_if_fatal(import, operation))
            finding->severity = SEVERITY_ERROR;
        is_explained = true;
    }
    return is_explained;
}

static void judge_failure(struct model *model, const struct import_run *import,
                          const struct operation *operation)
{
    const struct consumer *consumer = import->probe.process->consumer;
    bool is_import = operation == list_first(&import->probe.operations);
    if (confirm_causes(model, import, operation))
        return;
    /* A follow-up import can only confirm a finding. */
    if (!is_import && operation != import->computation)
        return;
    if (is_import &&
        (confirm_refusal(model, import, operation) || confirm_attempts(model, import, operation)))
        return;
    if (is_import && is_for_want_of_driver(model, import, operation))
        inventory_note(model->inventory, consumer->location,
                       "%s cannot be imported without a GPU and its driver", consumer->name);
    else if (is_import && matches(model, operation->text, LIST_ERRORS_OF_CONFINEMENT))
        inventory_note(model->inventory, consumer->location,
                       "%s needs more rights than its import is given: %s", consumer->name,
                       essence_of(operation->text));
    else
        report_failure(model, import, operation);
}

static const struct load *mapped_though_failing(const struct import_run *import,
                                                const struct finding *finding)
{
    const struct load *load = list_first(&finding->loads), *top = load ? load->request->load : NULL;
    bool claims_failure =
        load && (load->failure != FAILURE_NONE || finding_is(finding, FINDING_SYMBOL_MISSING));
    return claims_failure && top && top->file && load->request->failed &&
                   import_mapped(&import->record, top->file)
               ? top
               : NULL;
}

static bool all_are_mapped(const struct import_run *import, const struct finding *finding)
{
    LIST_EACH(const struct load, load, &finding->loads)
        if (load->request->failed || !load->object || !import_mapped(&import->record, load->file))
            return false;
    return finding->loads.count > 0;
}

static void judge_after_success(struct model *model, const struct import_run *import)
{
    struct finding_list findings = {0};
    list_add_all(&findings, &model->findings);
    LIST_EACH(struct finding, finding, &findings) {
        if (finding->consumer != import->probe.process->consumer)
            continue;
        const struct load *loaded = mapped_though_failing(import, finding);
        const struct import_attempt *attempt = failed_attempt(import, finding);
        bool is_assumed = finding->evidence == EVIDENCE_ASSUMED;
        if (is_assumed && (loaded || finding_is(finding, FINDING_COMPANION_MISMATCH)))
            list_remove(&model->findings, finding);
        else if (loaded)
            finding_contradict(finding, text_format("its import loaded %s", loaded->file->name));
        else if (attempt && !is_assumed && finding->live != LIVE_CONFIRMED)
            finding_observe(finding, text_format("its import failed to open %s, and went on",
                                                 path_name(attempt->name)));
        else if (!is_assumed && finding->live == LIVE_NOT_RUN && all_are_mapped(import, finding))
            finding_observe(finding, "its import mapped these files");
    }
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

static void compare_with_steps(struct model *model, const struct probe *probe)
{
    struct finding *surprise = NULL;
    LIST_EACH(struct object, object, &probe->process->objects)
        reconcile_object(model, probe, object, &surprise);
    note_unpredicted(model, probe);
}

void imports_reconcile(struct model *model, const struct import_run_list *imports)
{
    LIST_EACH(const struct import_run, import, imports) {
        const struct operation *first = list_first(&import->probe.operations);
        LIST_EACH(const struct operation, operation, &import->probe.operations)
            if (operation->kind == DO_PYTHON && operation_went_wrong(operation))
                judge_failure(model, import, operation);
        if (first->result != RESULT_DONE)
            continue;
        judge_after_success(model, import);
        if (!import->probe.process->consumer->may_preload)
            compare_with_steps(model, &import->probe);
    }
}
