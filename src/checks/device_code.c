/* Whether the driver and the GPUs can run what a consumer loads. */
#include "checks/remedy.h"

#include "base/memory.h"
#include "base/text.h"
#include "elf/evidence.h"
#include "loader/process.h"

enum { CONSTANTS_REACH = 32 << 20, DEVICE_CODE_REACH = 4 << 20 };

struct machine_profile profile_of(const struct model *model, const struct image *image)
{
    const struct host *host = model->host;
    struct machine_profile profile = {.driver = version_parse(host->kernel_version)};
    const struct load *load = process_driver_load(image);
    const struct library_file *library = load && load->object ? load->object->library : NULL;
    if (library && !library->is_stub && !host->is_jetson && !host->is_wsl &&
        (driver_is_compat(library) ? version_compare(library->version, profile.driver) > 0
                                   : !profile.driver.count))
        profile.driver = library->version;
    profile.gpus = host_visible_capabilities(host, &image->consumer->variables);
    return profile;
}

static const char *upgrade_or_rebuild(const struct examination *exam, struct version driver)
{
    const char *upgrade = text_format("upgrade the driver to %s or later", version_text(driver));
    const char *build = remedy_fitting_build(exam);
    LIST_EACH(const struct gpu, gpu, &exam->model->host->gpus)
        if (gpu->chip && gpu->chip->last_branch && gpu->chip->last_branch < driver.part[0])
            return text_or(build, "use a build for an older CUDA: no newer driver serves this GPU");
    return build ? text_format("%s; or %s", upgrade, build) : upgrade;
}

/* The file with the most device code speaks for the consumer, or for a family: the smaller ones
 * serve features that some GPUs are not meant to have. */
static struct object *main_object(const struct examination *exam, const struct family *family)
{
    struct object *best = NULL;
    size_t most = 0;
    LIST_EACH(struct object, object, &exam->image->objects) {
        const struct library *library = object->library ? object->library->library : NULL;
        bool is_own = object->load ? !object->load->request->borrowed : object->file != NULL;
        if (!is_own ||
            (family ? knowledge_family(exam->knowledge, library) != family : library != NULL))
            continue;
        size_t size = elf_section(object->elf, ".nv_fatbin").size;
        if (size > most) {
            most = size;
            best = object;
        }
    }
    return best;
}

static const struct toolkit *toolkit_for_ptx(const struct knowledge *knowledge, struct version isa)
{
    LIST_EACH(const struct toolkit, toolkit, &knowledge->toolkits)
        if (version_compare(toolkit->ptx, isa) >= 0)
            return toolkit;
    return list_last(&knowledge->toolkits);
}

/* By default nvcc links the runtime in, where it shows no version. */
static struct elf *holder_of_static_runtime(const struct examination *exam)
{
    const struct object *object = exam->consumer->framework ? NULL : main_object(exam, NULL);
    LIST_EACH(const char, mark, knowledge_list(exam->knowledge, "static-runtime-marks"))
        if (object && evidence_mentions(object->elf, mark, CONSTANTS_REACH))
            return object->elf;
    return NULL;
}

static struct version cuda_of_compiler(const struct knowledge *knowledge, struct elf *elf)
{
    LIST_EACH(const char, shape, knowledge_list(knowledge, "compiler-marks")) {
        struct version cuda = evidence_from_device_code(elf, shape, DEVICE_CODE_REACH);
        if (cuda.count)
            return cuda;
    }
    LIST_EACH(const struct device_target, target, &fatbin_of(elf)->targets)
        if (target->is_ptx && target->isa.part[0])
            return toolkit_version(toolkit_for_ptx(knowledge, target->isa));
    return (struct version){0};
}

static struct version static_runtime_cuda(const struct examination *exam, struct version driver)
{
    struct elf *elf = driver.count ? holder_of_static_runtime(exam) : NULL;
    struct version cuda = elf ? cuda_of_compiler(exam->knowledge, elf) : (struct version){0};
    struct version newest = toolkit_version(list_last(&exam->knowledge->toolkits));
    if (elf && !cuda.count && advice_driver_fit(exam->knowledge, newest, driver) == FIT_NONE)
        exam->image->consumer->unknown =
            "its CUDA runtime is linked in and shows no version, so the driver may be too old";
    return cuda;
}

/* A process needs what the newest of its libraries does, unless it can do without that one. */
static struct version newest_cuda(const struct examination *exam)
{
    struct version cuda = image_cuda(exam->image);
    LIST_EACH(const struct object, object, &exam->objects)
        if (object->library && object->library->cuda.part[0] > cuda.part[0] &&
            object->load->request->need == NEED_REQUIRED)
            cuda = version_cut(object->library->cuda, 1);
    return cuda;
}

/* What keeps the host off the GPU is not told again for each of its add-ons. */
static bool host_is_told(const struct examination *exam)
{
    LIST_EACH(const struct finding, finding, &exam->model->findings)
        if (exam->consumer->host && finding->consumer == exam->consumer->host &&
            (text_equal(finding->id, "gpu-unsupported") ||
             (text_equal(finding->id, "driver-too-old") && finding->severity == SEVERITY_ERROR)))
            return true;
    return false;
}

void check_driver_age(struct examination *exam)
{
    const struct consumer *consumer = exam->consumer;
    struct version driver = profile_of(exam->model, exam->image).driver, cuda = newest_cuda(exam);
    if (!cuda.count)
        cuda = static_runtime_cuda(exam, driver);
    enum fit fit = advice_driver_fit(exam->knowledge, cuda, driver);
    bool is_bare = consumer->kind >= CONSUMER_DIRECTORY;
    if (fit == FIT_FULLY || !image_uses_gpu(exam->image) || consumer->host ||
        consumer->kind == CONSUMER_SYSTEM || (is_bare && fit == FIT_PARTLY && !consumer->named))
        return;
    struct version needed = fit == FIT_NONE ? advice_lowest_driver(exam->knowledge, cuda)
                                            : knowledge_toolkit(exam->knowledge, cuda)->driver;
    struct finding *finding = finding_add(
        exam->model, consumer, "driver-too-old",
        fit == FIT_NONE ? SEVERITY_ERROR : SEVERITY_WARNING,
        "%s runs on CUDA %s, which %s driver %s; this is %s%s",
        is_bare ? subject_of(consumer) : consumer_label(consumer), version_text(cuda),
        fit == FIT_NONE ? "needs" : "came with", version_text(needed), version_text(driver),
        fit == FIT_NONE ? "" : ", so it runs, but cannot compile its PTX or make the newer calls");
    const struct object *runtime =
        image_find(exam->image, knowledge_library(exam->knowledge, "cudart"));
    finding_add_path(finding, runtime ? runtime->file->path : consumer->location);
    finding->remedy = upgrade_or_rebuild(exam, needed);
}

/* The device code that decides: a file's, or the table's. */
struct holding {
    const char *name;
    const char *path;
    struct list targets;
    bool unverified;
};

static struct holding holding_of(struct object *object)
{
    struct holding holding = {.name = object_name(object), .path = object->file->path};
    const struct device_code *code = fatbin_of(object->elf);
    LIST_EACH(const struct device_target, target, &code->targets)
        if (!code->damaged && !device_target_is_stray(code, target))
            list_add(&holding.targets, target);
    return holding;
}

static const char *target_names(const struct holding *holding)
{
    struct list names = {0};
    LIST_EACH(const struct device_target, target, &holding->targets)
        list_add(&names, device_target_name(target));
    return text_join(&names, " ");
}

/* Returns whether the GPU can run it, and sets `*too_new` to PTX that only the driver refuses. */
static bool runs_on(const struct examination *exam, const struct holding *holding,
                    struct version gpu, const struct device_target **too_new)
{
    struct version driver = profile_of(exam->model, exam->image).driver;
    LIST_EACH(const struct device_target, target, &holding->targets) {
        if (!advice_target_runs(exam->knowledge, target, gpu))
            continue;
        if (!target->is_ptx || advice_driver_compiles(exam->knowledge, driver, target->isa))
            return true;
        *too_new = target;
    }
    return false;
}

/* That the driver is merely older than the toolkit is no longer worth a word of its own. */
static bool age_is_told(struct examination *exam)
{
    LIST_EACH(struct finding, finding, &exam->model->findings) {
        if (finding->consumer != exam->consumer || !text_equal(finding->id, "driver-too-old"))
            continue;
        if (finding->severity == SEVERITY_ERROR)
            return true;
        list_remove(&exam->model->findings, finding);
    }
    return false;
}

static bool judge_holding(struct examination *exam, const struct holding *holding)
{
    const struct host *host = exam->model->host;
    const struct device_target *too_new = NULL;
    struct list refused = {0}, gpus = host_visible_gpus(host, &exam->consumer->variables);
    size_t known = 0;
    LIST_EACH(const struct gpu, gpu, &gpus) {
        if (!gpu->compute_capability.count)
            continue;
        known++;
        if (holding->targets.count && !runs_on(exam, holding, gpu->compute_capability, &too_new))
            list_add(&refused, gpu);
    }
    const struct gpu *gpu = list_first(&refused);
    if (!gpu || (too_new && age_is_told(exam)))
        return gpu;
    /* A GPU that the user names is one that it must run on; of the machine's, one will do. */
    bool is_fatal = (refused.count == known || host->gpus_given) && !holding->unverified &&
                    !(gpu->chip && gpu->chip->record.unverified && !host->gpus_given);
    struct finding *finding =
        finding_add(exam->model, exam->consumer, too_new ? "driver-too-old" : "gpu-unsupported",
                    is_fatal ? SEVERITY_ERROR : SEVERITY_WARNING,
                    "%s has no code that runs on %s%s", holding->name, gpu_label(host, gpu),
                    too_new ? text_format(" but PTX %s, which this driver cannot compile",
                                          version_text(too_new->isa))
                            : "");
    finding_add_detail(finding,
                       (struct detail){.path = holding->path,
                                       .why = text_format("built for %s", target_names(holding))});
    finding->remedy =
        too_new ? upgrade_or_rebuild(exam, toolkit_for_ptx(exam->knowledge, too_new->isa)->driver)
                : remedy_fitting_build(exam);
    if (!finding->remedy)
        finding->remedy = text_format("use a build of %s made for compute capability %s",
                                      holding->path ? holding->name : exam->consumer->name,
                                      version_text(gpu->compute_capability));
    return true;
}

static struct holding holding_by_table(const struct examination *exam)
{
    const struct consumer *consumer = exam->consumer;
    struct holding holding = {.name = consumer_label(consumer), .path = consumer->base};
    if (consumer->build) {
        holding.targets = advice_build_targets(exam->knowledge, consumer->build);
        holding.unverified =
            consumer->build->record.unverified || consumer->release->record.unverified;
    }
    return holding;
}

/* No build of any kind runs on a GPU that its toolkit has dropped. */
static struct holding holding_by_toolkit(const struct examination *exam)
{
    struct version cuda = image_cuda(exam->image);
    struct list gpus = advice_toolkit_gpus(exam->knowledge, cuda);
    struct holding holding = {.name = text_format("CUDA %s", text_or(version_text(cuda), ""))};
    struct version lowest = version_parse(list_first(&gpus));
    struct device_target target = {.is_ptx = true,
                                   .architecture = lowest.part[0] * 10 + lowest.part[1]};
    if (lowest.count)
        list_add(&holding.targets, memory_copy(&target, sizeof(target)));
    return holding;
}

void check_device_code(struct examination *exam)
{
    if (!exam->model->host->gpus.count || !image_uses_gpu(exam->image) ||
        exam->consumer->kind == CONSUMER_SYSTEM || host_is_told(exam))
        return;
    struct object *own = main_object(exam, NULL);
    struct holding holding = own ? holding_of(own) : holding_by_table(exam);
    if (judge_holding(exam, &holding))
        return;
    LIST_EACH(const struct family, family, &exam->knowledge->families) {
        struct object *part = main_object(exam, family);
        holding = part ? holding_of(part) : (struct holding){0};
        if (judge_holding(exam, &holding))
            return;
    }
    holding = own ? (struct holding){0} : holding_by_toolkit(exam);
    judge_holding(exam, &holding);
}
