/* The GPU architectures that a package's device code covers. */
#include "package/package_audit.h"

#include "base/text.h"
#include "knowledge/advice.h"

static int compare_targets(const void *left_item, const void *right_item)
{
    const struct device_target *left = left_item, *right = right_item;
    if (left->is_ptx != right->is_ptx)
        return left->is_ptx - right->is_ptx;
    return left->architecture != right->architecture
               ? (int)left->architecture - (int)right->architecture
               : left->suffix - right->suffix;
}

static struct device_target_list targets_of(struct file *file)
{
    struct device_target_list targets = {0};
    if (!elf_is_sound(elf_of(file)))
        return targets;
    const struct device_code *code = fatbin_of(elf_of(file));
    LIST_EACH(const struct device_target, target, &code->targets)
        if (!code->damaged && !device_target_is_stray(code, target))
            list_add(&targets, target);
    return targets;
}

static struct string_list names_of(const struct device_target_list *targets)
{
    struct string_list names = {0};
    LIST_EACH(const struct device_target, target, targets)
        list_add_text_once(&names, device_target_name(target));
    return names;
}

static bool has_gap(const struct package_audit *audit, const struct device_target_list *targets,
                    struct version gpu)
{
    LIST_EACH(const struct device_target, target, targets)
        if (advice_target_runs(audit->knowledge, target, gpu))
            return false;
    return targets->count > 0;
}

/* A smaller file may serve a feature that some GPUs are not meant to have, so a gap in one of
 * NVIDIA's counts only in the file with the most device code. */
static void check_gpu(struct package_audit *audit, const struct package_archive *archive,
                      struct file *largest, struct version gpu)
{
    struct finding *finding = NULL;
    LIST_EACH(struct file, file, &archive->binaries) {
        struct device_target_list targets = targets_of(file);
        struct string_list names = names_of(&targets);
        if (!has_gap(audit, &targets, gpu) ||
            package_audit_reported(audit, "gpu-unsupported", file->path) ||
            (file != largest && library_file_of(audit->model->inventory, file)))
            continue;
        if (!finding)
            finding = package_audit_finding(
                audit, archive, "gpu-unsupported", SEVERITY_WARNING,
                text_format("has no code that runs on compute capability %s", version_text(gpu)));
        if (file == largest)
            finding->severity = SEVERITY_ERROR;
        finding_add_detail(
            finding, (struct detail){.path = file->path,
                                     .why = text_format("built for %s", text_join(&names, " "))});
        finding->remedy = text_format("build it for sm_%u%u too", gpu.part[0], gpu.part[1]);
    }
}

void check_coverage(struct package_audit *audit, struct package_archive *archive)
{
    struct device_target_list all = {0};
    struct file *largest = NULL;
    size_t most = 0;
    LIST_EACH(struct file, file, &archive->binaries) {
        struct device_target_list targets = targets_of(file);
        size_t size = targets.count ? elf_section(elf_of(file), ".nv_fatbin").size : 0;
        list_add_all(&all, &targets);
        if (size > most) {
            most = size;
            largest = file;
        }
        elf_release_mappings();
    }
    list_sort(&all, compare_targets);
    archive->gpu_targets = names_of(&all);
    LIST_EACH(const char, gpu, &audit->options.gpus)
        check_gpu(audit, archive, largest, compute_capability_parse(gpu));
}
