/* Whether the GPUs can run the device code that a consumer loads. */
#include "checks/process/gpu_code.h"

#include "base/memory.h"
#include "base/text.h"
#include "loader/consumer_process.h"

/* A consumer or family is judged by its file with the most device code: smaller files serve
 * features that some GPUs are not meant to have. */
static struct object *main_object(const struct check_context *check, const struct family *family)
{
    struct object *best = NULL;
    size_t most = 0;
    LIST_EACH(struct object, object, &check->process->objects) {
        const struct library *library = object->library ? object->library->library : NULL;
        bool is_own = object->load ? !object->load->request->by_host : object->file != NULL;
        if (!is_own ||
            (family ? knowledge_family(check->knowledge, library) != family : library != NULL))
            continue;
        size_t size = elf_section_extent(object->elf, ".nv_fatbin").size;
        if (size > most) {
            most = size;
            best = object;
        }
    }
    return best;
}

static void add_if_has_code(const struct check_context *check, struct file_list *files,
                            struct file *file)
{
    if (file_is(file, FILE_REGULAR) && !knowledge_library_of_file(check->knowledge, file->name) &&
        fatbin_present(elf_of(file)))
        list_add_once(files, file);
}

struct file_list files_with_code(const struct check_context *check)
{
    struct inventory *inventory = check->model->inventory;
    const struct consumer *consumer = check->consumer;
    const struct object *largest = main_object(check, NULL);
    struct file_list files = {0};
    if (largest)
        list_add(&files, largest->file);
    if (consumer->kind != CONSUMER_PACKAGE)
        return files;
    LIST_EACH(const char, path, &consumer->entry_files)
        add_if_has_code(check, &files, tree_find(inventory->tree, path));
    LIST_EACH(const struct object, object, &check->objects)
        add_if_has_code(check, &files, object->file);
    if (consumer->package)
        LIST_EACH(const struct recorded_file, record, package_files(inventory, consumer->package))
            add_if_has_code(check, &files, tree_find(inventory->tree, record->path));
    return files;
}

/* A GPU error of the host framework is not repeated for each of its add-ons. */
static bool host_has_gpu_error(const struct check_context *check)
{
    LIST_EACH(const struct finding, finding, &check->model->findings) {
        if (!check->consumer->host || finding->consumer != check->consumer->host)
            continue;
        if (finding_is(finding, FINDING_GPU_UNSUPPORTED))
            return true;
        if (finding_is(finding, FINDING_DRIVER_TOO_OLD) && finding->severity == SEVERITY_ERROR)
            return true;
    }
    return false;
}

/* The device code that decides: a file's, or the table's. */
struct code_targets {
    const char *name;
    const char *path;
    const char *runtime; /* the file that shows the toolkit, where that decides */
    struct device_target_list targets;
    bool unverified;
};

/* Returns false if the file's targets are not known. */
static bool add_targets_of(struct code_targets *code, struct file *file)
{
    const struct device_code *fatbin = fatbin_of(elf_of(file));
    LIST_EACH(const struct device_target, target, &fatbin->targets)
        if (!fatbin->damaged && !device_target_is_stray(fatbin, target))
            list_add(&code->targets, target);
    return !fatbin->damaged;
}

static struct code_targets code_targets_of(struct object *object)
{
    struct code_targets code = {.name = object_name(object), .path = object->file->path};
    add_targets_of(&code, object->file);
    return code;
}

static struct code_targets code_targets_of_all(const struct consumer *consumer,
                                               const struct file_list *files)
{
    struct code_targets code = {.name = consumer_label(consumer), .path = list_first(files)->path};
    LIST_EACH(struct file, file, files)
        if (!add_targets_of(&code, file))
            return (struct code_targets){0};
    return code;
}

static const char *target_names(const struct code_targets *code)
{
    struct string_list names = {0};
    LIST_EACH(const struct device_target, target, &code->targets)
        list_add_text_once(&names, device_target_name(target));
    return text_join(&names, " ");
}

/* Returns whether the GPU can run it, and sets `*too_new` to PTX that only the driver refuses. */
static bool runs_on(const struct check_context *check, const struct code_targets *code,
                    struct version gpu, const struct device_target **too_new)
{
    struct version driver = profile_of(check->model, check->process).driver;
    LIST_EACH(const struct device_target, target, &code->targets) {
        if (!advice_target_runs(check->knowledge, target, gpu))
            continue;
        if (!target->is_ptx || advice_driver_compiles(check->knowledge, driver, target->isa))
            return true;
        *too_new = target;
    }
    return false;
}

/* GPUs that some code does not run on, for one reason. */
struct refusal {
    struct gpu_list gpus;
    const struct device_target *too_new; /* PTX that only the driver refuses, or NULL */
    bool leaves_none;                    /* of the GPUs that the consumer sees */
};

static bool is_fatal(const struct host *host, const struct code_targets *code,
                     const struct refusal *refusal)
{
    const struct gpu *gpu = list_first(&refusal->gpus);
    if (code->unverified)
        return false;
    /* Every GPU given with --gpu must work; of the machine's own GPUs, one is enough. */
    if (host->gpus_given)
        return true;
    return refusal->leaves_none && !(gpu->chip && gpu->chip->record.unverified);
}

/* The package that holds the code, or else its file. */
static const char *name_to_install(const struct check_context *check,
                                   const struct code_targets *code)
{
    struct inventory *inventory = check->model->inventory;
    struct file *file = code->path ? tree_find(inventory->tree, code->path) : NULL;
    const struct package *owner = file ? package_owning(inventory, file) : NULL;
    if (owner)
        return owner->name;
    return code->path ? code->name : check->consumer->name;
}

static void report_refusal(struct check_context *check, const struct code_targets *code,
                           const struct refusal *refusal)
{
    const struct host *host = check->model->host;
    const struct device_target *too_new = refusal->too_new;
    struct finding *age =
        too_new ? finding_of(check->model, check->consumer, FINDING_DRIVER_TOO_OLD) : NULL;
    if (!refusal->gpus.count || (age && age->severity == SEVERITY_ERROR))
        return;
    struct string_list labels = {0}, capabilities = {0};
    LIST_EACH(const struct gpu, gpu, &refusal->gpus) {
        list_add(&labels, gpu_label(host, gpu));
        list_add_text_once(&capabilities, version_text(gpu->compute_capability));
    }
    struct finding *finding = finding_add(
        check->model, check->consumer, too_new ? FINDING_DRIVER_TOO_OLD : FINDING_GPU_UNSUPPORTED,
        is_fatal(host, code, refusal) ? SEVERITY_ERROR : SEVERITY_WARNING,
        "%s has no code that runs on %s%s", code->name, text_enumerate(&labels, labels.count),
        too_new ? text_format(" but PTX %s, which this driver cannot compile",
                              version_text(too_new->isa))
                : "");
    finding_add_detail(finding,
                       (struct detail){.path = code->path,
                                       .why = text_format("built for %s", target_names(code))});
    if (text_matches_any(code->name,
                         knowledge_list(check->knowledge, LIST_INCIDENTAL_DEVICE_CODE))) {
        finding->message =
            text_format("%s; only its work on GPU buffers needs that", finding->message);
        finding_assume(finding);
    }
    finding_add_path(finding, code->runtime);
    if (age)
        finding_set_cause(check->model, age, finding);
    if (too_new)
        advise_upgrade_or_rebuild(check, finding,
                                  toolkit_for_ptx(check->knowledge, too_new->isa)->driver, true);
    else
        finding_add_remedy(finding, remedy_fitting_build(check));
    if (!finding->remedies.count)
        finding_add_remedy(finding,
                           remedy_by_hand("use a build of %s made for compute capability %s",
                                          name_to_install(check, code),
                                          text_enumerate(&capabilities, capabilities.count)));
}

/* Returns whether it fails on some GPU. */
static bool judge_code(struct check_context *check, const struct code_targets *code)
{
    struct gpu_list gpus = host_visible_gpus(check->model->host, &check->consumer->variables);
    struct refusal no_code = {0}, only_ptx = {0};
    size_t served = 0;
    LIST_EACH(const struct gpu, gpu, &gpus) {
        const struct device_target *too_new = NULL;
        if (!gpu->compute_capability.count || !code->targets.count)
            continue;
        if (runs_on(check, code, gpu->compute_capability, &too_new)) {
            served++;
        } else if (too_new) {
            list_add(&only_ptx.gpus, gpu);
            only_ptx.too_new = too_new;
        } else {
            list_add(&no_code.gpus, gpu);
        }
    }
    no_code.leaves_none = only_ptx.leaves_none = !served;
    report_refusal(check, code, &no_code);
    report_refusal(check, code, &only_ptx);
    return no_code.gpus.count || only_ptx.gpus.count;
}

static struct code_targets code_targets_by_table(const struct check_context *check)
{
    const struct consumer *consumer = check->consumer;
    struct code_targets code = {.name = consumer_label(consumer), .path = consumer->base};
    if (consumer->build) {
        code.targets = advice_build_targets(check->knowledge, consumer->build);
        code.unverified =
            consumer->build->record.unverified || consumer->release->record.unverified;
    }
    return code;
}

/* No build of any kind runs on a GPU that its toolkit has dropped. */
static struct code_targets code_targets_by_toolkit(const struct check_context *check)
{
    struct version cuda = process_cuda(check->process);
    struct string_list gpus = advice_toolkit_gpus(check->knowledge, cuda);
    struct code_targets code = {.name = text_format("CUDA %s", text_or(version_text(cuda), ""))};
    const struct object *runtime =
        process_find(check->process, knowledge_library(check->knowledge, "cudart"));
    code.runtime = runtime ? runtime->file->path : NULL;
    struct version lowest = version_parse(list_first(&gpus));
    struct device_target target = {.is_ptx = true,
                                   .architecture = lowest.part[0] * 10 + lowest.part[1]};
    if (lowest.count)
        list_add_copy(&code.targets, &target);
    return code;
}

void check_device_code(struct check_context *check)
{
    if (!check->model->host->gpus.count || !process_uses_gpu(check->process) ||
        check->consumer->kind == CONSUMER_SYSTEM || host_has_gpu_error(check))
        return;
    struct object *own = main_object(check, NULL);
    struct file_list files = files_with_code(check);
    struct code_targets code = code_targets_by_table(check);
    if (own && files.count == 1)
        code = code_targets_of(own);
    else if (files.count)
        code = code_targets_of_all(check->consumer, &files);
    if (judge_code(check, &code))
        return;
    LIST_EACH(const struct family, family, &check->knowledge->families) {
        struct object *part = main_object(check, family);
        code = part ? code_targets_of(part) : (struct code_targets){0};
        if (judge_code(check, &code))
            return;
    }
    code = files.count ? (struct code_targets){0} : code_targets_by_toolkit(check);
    judge_code(check, &code);
}
