/* Whether the driver is new enough for the CUDA that a consumer runs on. */
#include "checks/process/gpu_code.h"

#include "base/text.h"
#include "elf/evidence.h"
#include "loader/consumer_process.h"

enum { CONSTANTS_REACH = 32 << 20, DEVICE_CODE_REACH = 4 << 20 };

struct machine_profile profile_of(const struct model *model, const struct process *process)
{
    const struct host *host = model->host;
    struct machine_profile profile = {.driver = version_parse(host_driver_number(host))};
    const struct load *load = process_driver_load(process);
    const struct library_file *library = load && load->object ? load->object->library : NULL;
    if (library && !library->is_stub && !host->is_jetson && !host->is_wsl) {
        bool is_newer = version_compare(library->version, profile.driver) > 0;
        bool library_decides = driver_is_compat(library) ? is_newer : !profile.driver.count;
        if (library_decides)
            profile.driver = library->version;
    }
    /* Jetson's upgrade package brings a newer CUDA, and its files do not say which. */
    if (library && host->is_jetson && driver_is_compat(library))
        profile.driver = (struct version){0};
    profile.arch = elf_machine_name(&process->platform->machine);
    profile.gpus = host_visible_capabilities(host, &process->consumer->variables);
    return profile;
}

static struct remedy *remedy_build_for_driver(const struct check_context *check)
{
    struct version driver = profile_of(check->model, check->process).driver;
    struct version cuda = knowledge_cuda_of_driver(check->knowledge, driver);
    if (!cuda.count || check->consumer->kind >= CONSUMER_DIRECTORY)
        return NULL;
    return remedy_by_hand("use a build of %s made for CUDA %s or earlier", check->consumer->name,
                          version_text(cuda));
}

void advise_upgrade_or_rebuild(const struct check_context *check, struct finding *finding,
                               struct version driver, bool is_due_to_build)
{
    bool can_upgrade = true;
    LIST_EACH(const struct gpu, gpu, &check->model->host->gpus)
        if (gpu->chip && gpu->chip->last_branch && gpu->chip->last_branch < driver.part[0])
            can_upgrade = false;
    if (check->model->host->is_jetson)
        finding_add_remedy(
            finding,
            remedy_by_hand(
                "upgrade to a JetPack with CUDA %s or later, if there is one for this board",
                version_text(knowledge_cuda_of_driver(check->knowledge, driver))));
    else if (can_upgrade)
        finding_add_remedy(
            finding, remedy_by_hand("upgrade the driver to %s or later", version_text(driver)));
    struct remedy *build = is_due_to_build ? remedy_fitting_build(check) : NULL;
    /* Not everyone may change the driver, and only a framework's builds are known. */
    if (is_due_to_build && !build && can_upgrade && !check->consumer->framework)
        build = remedy_build_for_driver(check);
    finding_add_remedy(finding, build);
    if (!finding->remedies.count)
        finding_add_remedy(
            finding,
            remedy_by_hand("use a build for an older CUDA: no newer driver serves this GPU"));
}

const struct toolkit *toolkit_for_ptx(const struct knowledge *knowledge, struct version isa)
{
    LIST_EACH(const struct toolkit, toolkit, &knowledge->toolkits)
        if (version_compare(toolkit->ptx, isa) >= 0)
            return toolkit;
    return list_last(&knowledge->toolkits);
}

/* By default nvcc links the runtime in, where it shows no version. */
static bool has_static_runtime(const struct knowledge *knowledge, struct elf *elf)
{
    LIST_EACH(const char, mark, knowledge_list(knowledge, LIST_STATIC_RUNTIME_MARKS))
        if (evidence_mentions(elf, mark, CONSTANTS_REACH))
            return true;
    return false;
}

static struct version cuda_of_compiler(const struct knowledge *knowledge, struct elf *elf)
{
    LIST_EACH(const char, shape, knowledge_list(knowledge, LIST_COMPILER_MARKS)) {
        struct version cuda = evidence_from_device_code(elf, shape, DEVICE_CODE_REACH);
        if (cuda.count)
            return cuda;
    }
    LIST_EACH(const struct device_target, target, &fatbin_of(elf)->targets)
        if (target->is_ptx && target->isa.part[0])
            return toolkit_version(toolkit_for_ptx(knowledge, target->isa));
    return (struct version){0};
}

/* The CUDA that a consumer runs on, and the file that shows it. */
struct runtime {
    struct version cuda;
    const char *path;
    bool may_be_other;            /* some file's runtime is linked in and shows no version */
    const struct object *foreign; /* the library of a newer CUDA that raised it, or NULL */
};

static void keep_older(struct runtime *runtime, struct version cuda, const char *path)
{
    /* Once a runtime is known, only an older major replaces it. */
    if (cuda.count && (!runtime->cuda.count || cuda.part[0] < runtime->cuda.part[0]))
        *runtime = (struct runtime){cuda, path, runtime->may_be_other};
}

static void consider_static_runtimes(const struct check_context *check, struct runtime *runtime)
{
    struct file_list files = files_with_code(check);
    LIST_EACH(struct file, file, &files) {
        if (!has_static_runtime(check->knowledge, elf_of(file)))
            continue;
        struct version cuda = cuda_of_compiler(check->knowledge, elf_of(file));
        runtime->may_be_other = runtime->may_be_other || !cuda.count;
        keep_older(runtime, cuda, file->path);
    }
}

/* The process's CUDA, raised to the newest major that a required library was built for. */
static struct runtime newest_runtime(const struct check_context *check)
{
    const struct object *loaded =
        process_find(check->process, knowledge_library(check->knowledge, "cudart"));
    struct runtime runtime = {process_cuda(check->process),
                              loaded ? loaded->file->path : check->consumer->location};
    LIST_EACH(const struct object, object, &check->objects)
        if (object->library && object->library->cuda.part[0] > runtime.cuda.part[0] &&
            object->load->request->need == NEED_REQUIRED)
            runtime = (struct runtime){version_cut(object->library->cuda, 1), object->file->path,
                                       .foreign = object};
    return runtime;
}

/* For a package with variants, the oldest runtime, since it needs the oldest driver. */
static struct runtime least_runtime(const struct check_context *check, struct version driver)
{
    const struct consumer *consumer = check->consumer;
    struct runtime runtime = newest_runtime(check);
    bool has_variants = consumer->kind == CONSUMER_PACKAGE && consumer->entry_files.count > 1;
    struct version newest = toolkit_version(list_last(&check->knowledge->toolkits));
    if (!driver.count || consumer->framework || consumer->host)
        return runtime;
    if (runtime.cuda.count &&
        advice_driver_fit(check->knowledge, runtime.cuda, driver) == FIT_FULLY)
        return runtime;
    if (!runtime.cuda.count || has_variants)
        consider_static_runtimes(check, &runtime);
    for (size_t i = 0; has_variants && i < consumer->entry_files.count; i++) {
        struct string_list one = list_of_text(consumer->entry_files.items[i]);
        keep_older(&runtime, cuda_of_files(check->model->inventory, &one), list_first(&one));
    }
    if (runtime.may_be_other && !runtime.cuda.count &&
        advice_driver_fit(check->knowledge, newest, driver) == FIT_NONE)
        model_add_doubt(
            check->model, consumer,
            "its CUDA runtime is linked in and shows no version, so the driver may be too old");
    return runtime;
}

/* If the consumer's own CUDA suits the driver, the fault lies with a library of a newer one.
 * Returns the finding about that library, or NULL. */
static struct finding *foreign_library_finding(const struct check_context *check,
                                               const struct runtime *runtime, struct version driver)
{
    struct finding *mixed = finding_of(check->model, check->consumer, FINDING_CUDA_MAJOR_MIXED);
    struct version own = check->consumer->cuda;
    if (!mixed || !runtime->foreign || !list_has(&mixed->loads, runtime->foreign->load))
        return NULL;
    return own.count && advice_driver_fit(check->knowledge, own, driver) != FIT_NONE ? mixed : NULL;
}

void check_driver_age(struct check_context *check)
{
    const struct consumer *consumer = check->consumer;
    struct version driver = profile_of(check->model, check->process).driver;
    struct runtime runtime = least_runtime(check, driver);
    struct version cuda = runtime.cuda;
    enum fit fit = advice_driver_fit(check->knowledge, cuda, driver);
    bool is_bare = consumer->kind >= CONSUMER_DIRECTORY;
    if (fit == FIT_FULLY || !process_uses_gpu(check->process) || consumer->host ||
        consumer->kind == CONSUMER_SYSTEM)
        return;
    if (is_bare && fit == FIT_PARTLY && !consumer->named)
        return;
    struct version needed = fit == FIT_NONE ? advice_lowest_driver(check->knowledge, cuda)
                                            : knowledge_toolkit(check->knowledge, cuda)->driver;
    struct finding *finding = finding_add(
        check->model, consumer, FINDING_DRIVER_TOO_OLD,
        fit == FIT_NONE ? SEVERITY_ERROR : SEVERITY_WARNING,
        "%s runs on CUDA %s, which %s driver %s; this is %s%s",
        is_bare ? subject_of(consumer) : consumer_label(consumer), version_text(cuda),
        fit == FIT_NONE ? "needs" : "came with", version_text(needed), version_text(driver),
        fit == FIT_NONE ? "" : ", so it runs, but cannot compile its PTX or make the newer calls");
    finding_add_path(finding, runtime.path);
    finding->culprit = text_format("CUDA %s", version_text(cuda));
    if (runtime.may_be_other)
        finding_assume(finding);
    LIST_EACH(const struct process, other, &check->model->processes)
        if (fit == FIT_NONE && other->consumer->host == consumer && process_uses_gpu(other))
            list_add(&finding->affected, other->consumer);
    struct finding *mixed =
        fit == FIT_NONE ? foreign_library_finding(check, &runtime, driver) : NULL;
    if (mixed) {
        finding->message = text_format(
            "%s will get %s built for CUDA %s, which needs driver %s; this is %s",
            consumer_label(consumer), library_label(check->knowledge, runtime.foreign->library),
            version_text(cuda), version_text(needed), version_text(driver));
        finding_add_load(finding, check->process, runtime.foreign->load);
        list_add_all(&finding->remedies, &mixed->remedies);
        finding_set_cause(check->model, mixed, finding);
        advise_upgrade_or_rebuild(check, finding, needed, false);
        return;
    }
    /* Another release of a build for a whole major would bring the same runtime. */
    bool takes_any_minor = consumer->build && build_cuda(consumer->build).count == 1;
    advise_upgrade_or_rebuild(check, finding, needed, fit == FIT_NONE || !takes_any_minor);
}
