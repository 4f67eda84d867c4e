/* Whether the driver's kernel module serves the GPUs. */
#include "checks/checks.h"

#include "base/path.h"
#include "base/text.h"
#include "knowledge/advice.h"

#include <string.h>

static void report_no_module(struct model *model, const struct gpu *gpu)
{
    const char *version, *module = host_module_on_disk(model->inventory, &version);
    bool is_nouveau = text_equal(gpu->bound_driver, "nouveau") ||
                      text_starts(text_or(gpu->bound_driver, ""), "nova");
    const char *fault = "has no driver: there is no NVIDIA module for the running kernel";
    if (is_nouveau)
        fault = text_format("is held by the %s driver, which does not run CUDA", gpu->bound_driver);
    else if (module)
        fault = "has no driver: the NVIDIA module is installed, but not loaded";
    struct finding *finding = finding_add(model, NULL, FINDING_DRIVER_MISSING, SEVERITY_ERROR,
                                          "%s %s", gpu_label(model->host, gpu), fault);
    finding_add_path(finding,
                     gpu->address ? path_join("/sys/bus/pci/devices", gpu->address) : NULL);
    finding_add_path(finding, module);
    affect_gpu_users(model, finding);
    const char *branch =
        gpu->chip && gpu->chip->last_branch
            ? text_format(" (branch %u is the last for this GPU)", gpu->chip->last_branch)
            : "";
    if (is_nouveau)
        finding_add_remedy(
            finding,
            remedy_by_hand(
                "install the NVIDIA driver%s, put `blacklist %s` into /etc/modprobe.d, rebuild the initramfs and restart",
                branch, gpu->bound_driver));
    else if (module)
        finding_add_remedy(
            finding, remedy_explained(
                         remedy_of(action_run("sudo", "modprobe", "nvidia")),
                         "load it; if that fails, dmesg says why (Secure Boot is a common cause)"));
    if (is_nouveau || module)
        return;
    finding_add_remedy(finding, remedy_by_hand("install the NVIDIA driver%s", branch));
    finding_add_remedy(finding,
                       remedy_explained(remedy_of(action_run("sudo", "dkms", "autoinstall")),
                                        "build its module for this kernel"));
}

struct misfit {
    const char *id, *message, *remedy;
};

/* The module lists a GPU that it could not start with question marks for its UUID. */
static bool is_started(const struct gpu *gpu)
{
    return text_equal(gpu->bound_driver, "nvidia") && !(gpu->uuid && strchr(gpu->uuid, '?'));
}

static struct misfit misfit_of(const struct model *model, const struct gpu *gpu)
{
    const struct knowledge *knowledge = model->inventory->knowledge;
    const struct host *host = model->host;
    const char *driver = host->kernel_version, *label = gpu_label(host, gpu);
    unsigned branch = version_parse(driver).part[0];
    unsigned first = advice_first_branch(knowledge, gpu->compute_capability);
    if (gpu->chip->last_branch && branch > gpu->chip->last_branch)
        return (struct misfit){FINDING_GPU_UNSUPPORTED,
                               text_format("driver %s no longer serves %s", driver, label),
                               text_format("install a driver of branch %u, the last for %s GPUs",
                                           gpu->chip->last_branch, gpu->chip->architecture)};
    if (is_started(gpu) || gpu->chip->integrated || gpu->chip->record.unverified)
        return (struct misfit){0};
    if (branch < first)
        return (struct misfit){FINDING_DRIVER_TOO_OLD,
                               text_format("driver %s is older than %s", driver, label),
                               text_format("upgrade the driver to %u or later", first)};
    const char *needed = host->open_module ? "proprietary" : "open";
    const struct string_list *needing = knowledge_list(
        knowledge, host->open_module ? LIST_NEED_PROPRIETARY_MODULE : LIST_NEED_OPEN_MODULE);
    if (host->gpus_given || !text_starts(text_or(host->version_file, ""), "/proc") ||
        !list_has_text(needing, gpu->chip->architecture))
        return (struct misfit){0};
    return (struct misfit){
        FINDING_DRIVER_MISSING,
        text_format("%s runs only with the %s kernel module", label, needed),
        text_format("install the driver's %s kernel module, and restart", needed)};
}

static void check_generations(struct model *model, const struct gpu_list *gpus)
{
    LIST_EACH(const struct gpu, gpu, gpus) {
        struct misfit misfit = gpu->chip ? misfit_of(model, gpu) : (struct misfit){0};
        if (!misfit.id)
            continue;
        struct finding *finding =
            finding_add(model, NULL, misfit.id,
                        gpus->count == 1 ? SEVERITY_ERROR : SEVERITY_WARNING, "%s", misfit.message);
        finding_add_subject(finding, text_or(gpu->address, gpu_label(model->host, gpu)));
        finding_add_remedy(finding, remedy_by_hand("%s", misfit.remedy));
        affect_gpu_users(model, finding);
    }
}

bool check_module(struct model *model)
{
    const struct host *host = model->host;
    struct gpu_list gpus = host_own_gpus(host);
    const struct gpu *first = list_first(&gpus);
    if (host->kernel_version && (!first || host->driver_given || !gpu_is_held_elsewhere(first))) {
        check_generations(model, &gpus);
        return true;
    }
    if (!first)
        finding_add_remedy(finding_add(model, NULL, FINDING_NO_GPU, SEVERITY_INFO,
                                       "this machine has no NVIDIA GPU"),
                           remedy_by_hand("to judge for another machine, give --driver and --gpu"));
    else if (host->is_wsl || host->is_jetson || text_equal(first->bound_driver, "nvidia"))
        return true;
    else if (!host->gpus_given)
        report_no_module(model, first);
    return false;
}
