/* Whether the driver's kernel module serves the GPUs. */
#include "checks/host/driver_choice.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "inventory/packages.h"
#include "knowledge/advice.h"

#include <string.h>

static bool is_nouveau(const struct gpu *gpu)
{
    return text_equal(gpu->bound_driver, "nouveau") ||
           text_starts(text_or(gpu->bound_driver, ""), "nova");
}

/* The release that DKMS would build, or unknown. */
static struct version version_for_dkms(struct inventory *inventory)
{
    struct string_list sources = tree_glob(inventory->tree, "/var/lib/dkms", "nvidia*/[0-9]*.*");
    struct version newest = {0};
    LIST_EACH(const char, path, &sources) {
        /* nvidia-fs and its like have numbers of their own. */
        struct version version =
            version_parse(pattern_find("^[0-9]{3}\\.[0-9.]+", path_name(path)));
        if (version_compare(version, newest) > 0)
            newest = version;
    }
    return newest;
}

static struct remedy *build_module(struct model *model)
{
    struct inventory *inventory = model->inventory;
    const char *release =
        text_trim(text_or(tree_text(inventory->tree, "/proc/sys/kernel/osrelease"), ""));
    struct action headers = {.kind = ACTION_INSTALL},
                  build = action_run("sudo", "dkms", "autoinstall");
    struct remedy *remedy = remedy_of(build);
    if (!*release || tree_find(inventory->tree, text_format("/lib/modules/%s/build", release)))
        return remedy_explained(remedy_then(remedy, action_run("sudo", "modprobe", "nvidia")),
                                "build its module for this kernel");
    enum manager *manager = &headers.installer.manager;
    if (!system_manager(inventory, manager) || *manager == MANAGER_PACMAN)
        return remedy_explained(remedy, "install the headers of kernel %s, then build the module",
                                text_shell_word(release));
    const char *stem = *manager == MANAGER_DPKG ? "linux-headers" : "kernel-devel";
    headers.packages = list_of_text(text_format("%s-%s", stem, release));
    remedy = remedy_then(remedy_then(remedy_of(headers), build),
                         action_run("sudo", "modprobe", "nvidia"));
    return remedy_explained(remedy,
                            "build its module for this kernel, which needs the kernel's headers");
}

/* "FILE" whose `alias` or `install` line keeps modprobe from loading the module, or NULL. */
static const char *module_switched_off(struct inventory *inventory)
{
    static const char *const directories[] = {"/etc/modprobe.d", "/lib/modprobe.d",
                                              "/usr/lib/modprobe.d"};
    for (size_t i = 0; i < COUNT_OF(directories); i++) {
        struct string_list paths = tree_glob(inventory->tree, directories[i], "*.conf");
        LIST_EACH(const char, path, &paths)
            if (pattern_find("^(alias +nvidia +off|install +nvidia +(/usr)?/bin/(false|true))",
                             text_or(tree_text(inventory->tree, path), "")))
                return path;
    }
    return NULL;
}

static struct remedy *load_module(struct model *model)
{
    const char *file = module_switched_off(model->inventory);
    if (file)
        return remedy_by_hand(
            "%s switches the module off: undo that (on Ubuntu, with `sudo prime-select on-demand`), then restart",
            text_shell_word(file));
    return remedy_explained(
        remedy_of(action_run("sudo", "modprobe", "nvidia")),
        "load it; if that fails, dmesg says why (Secure Boot is a common cause)");
}

/* Nothing is gained by building or loading a driver that does not know the GPU. */
static struct remedy *module_remedy(struct model *model, const struct gpu *gpu, const char *module,
                                    const char *version)
{
    const struct library_file *library = model->host->driver_library;
    struct version buildable = version_for_dkms(model->inventory);
    struct version installed = module ? version_parse(version) : buildable;
    if (!installed.count && library && !driver_is_compat(library))
        installed = library->version;
    if (!driver_serves(model, installed, gpu))
        return remedy_replace_driver(model, gpu, installed);
    if (model->host->is_container)
        return remedy_by_hand("load the NVIDIA driver on the host, then start the container again");
    if (module && !module_kind_serves(model, tree_find(model->inventory->tree, module), gpu))
        return remedy_install_driver(model, gpu);
    if (module && is_nouveau(gpu))
        return remedy_by_hand(
            "put `blacklist %s` into a file /etc/modprobe.d/NAME.conf, rebuild the initramfs and restart",
            gpu->bound_driver);
    if (module)
        return load_module(model);
    struct remedy *remedy =
        buildable.count ? build_module(model) : remedy_install_driver(model, gpu);
    /* A module of another release would not work with the libraries that are there. */
    if (!buildable.count && installed.count && !remedy->actions.count)
        remedy = remedy_by_hand(
            "install the module of driver %s for this kernel, or the whole driver anew, then restart",
            version_text(installed));
    if (is_nouveau(gpu))
        return remedy_by_hand(
            "put `blacklist %s` into a file /etc/modprobe.d/NAME.conf and rebuild the initramfs; %s",
            gpu->bound_driver, remedy->summary);
    return remedy;
}

static void report_no_module(struct model *model, const struct gpu *gpu)
{
    const char *version, *module = host_module_on_disk(model->inventory, &version);
    const char *fault = "has no driver: there is no NVIDIA module for the running kernel";
    if (is_nouveau(gpu))
        fault = text_format("is held by the %s driver, which does not run CUDA", gpu->bound_driver);
    else if (module)
        fault = "has no driver: the NVIDIA module is installed, but not loaded";
    struct finding *finding = finding_add(model, NULL, FINDING_DRIVER_MISSING, SEVERITY_ERROR,
                                          "%s %s", gpu_label(model->host, gpu), fault);
    finding_add_path(finding,
                     gpu->address ? path_join("/sys/bus/pci/devices", gpu->address) : NULL);
    finding_add_path(finding, module);
    affect_gpu_users(model, finding);
    finding_add_remedy(finding, module_remedy(model, gpu, module, version));
}

struct misfit {
    const char *id, *message;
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
                               text_format("driver %s no longer serves %s", driver, label)};
    if (is_started(gpu) || gpu->chip->integrated || gpu->chip->record.unverified)
        return (struct misfit){0};
    if (branch < first)
        return (struct misfit){FINDING_DRIVER_TOO_OLD,
                               text_format("driver %s is older than %s", driver, label)};
    const char *needed = host->open_module ? "proprietary" : "open";
    const struct string_list *needing = knowledge_list(
        knowledge, host->open_module ? LIST_NEED_PROPRIETARY_MODULE : LIST_NEED_OPEN_MODULE);
    if (host->gpus_given || !text_starts(text_or(host->version_file, ""), "/proc") ||
        !list_has_text(needing, gpu->chip->architecture))
        return (struct misfit){0};
    return (struct misfit){FINDING_DRIVER_MISSING,
                           text_format("%s runs only with the %s kernel module", label, needed)};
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
        finding_add_remedy(finding, remedy_install_driver(model, gpu));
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
