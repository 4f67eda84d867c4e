/* Checks what can keep a working driver from its GPUs: device nodes and visibility variables. */
#include "checks/checks.h"

#include "base/memory.h"
#include "base/text.h"
#include "inventory/visible_devices.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct finding *report(struct model *model, enum severity severity, const char *path,
                              const char *fault)
{
    struct finding *finding =
        finding_add(model, NULL, FINDING_DEVICE_INACCESSIBLE, severity, "%s %s", path, fault);
    finding_add_path(finding, path);
    finding_add_subject(finding, path);
    affect_gpu_users(model, finding);
    return finding;
}

static const char *group_name(struct inventory *inventory, gid_t gid)
{
    struct string_list lines = text_words(tree_text(inventory->tree, "/etc/group"), "\n");
    LIST_EACH(const char, line, &lines) {
        struct string_list fields = text_split(line, ":");
        if (fields.count > 2 && text_equal(fields.items[2], text_format("%u", gid)))
            return fields.items[0];
    }
    return text_format("%u", gid);
}

static bool is_open_to_us(const struct file *node)
{
    if (node->tree->is_host)
        return access(node->path, R_OK | W_OK) == 0;
    if (geteuid() == 0)
        return true;
    mode_t needed = S_IROTH | S_IWOTH;
    if (node->status.uid == geteuid())
        needed = S_IRUSR | S_IWUSR;
    else if (group_member(node->status.gid))
        needed = S_IRGRP | S_IWGRP;
    return (node->status.mode & needed) == needed;
}

static struct remedy *join_group(const char *group)
{
    const char *word = text_shell_word(group);
    struct action action = action_shell_line(text_format("sudo usermod -aG %s \"$USER\"", word));
    return remedy_explained(remedy_of(action), "join the group %s, then log in again", word);
}

static struct remedy *open_nodes(struct tree *tree)
{
    static const char *const names[] = {"nvidia[0-9]*", "nvidiactl", "nvidia-uvm"};
    struct action action = action_run("sudo", "chmod", "a+rw");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct string_list nodes = tree_glob(tree, "/dev", names[i]);
        list_add_all(&action.arguments, &nodes);
    }
    return remedy_explained(remedy_of(action),
                            "look for NVreg_DeviceFileMode in /etc/modprobe.d, and open the nodes");
}

static struct remedy *make_node(const struct host *host, const char *path, bool has_helper)
{
    if (host->is_container)
        return remedy_by_hand(
            "start the container with GPUs (`--gpus all`), or give it `--device %s`",
            text_shell_word(path));
    if (!has_helper)
        return remedy_by_hand(
            "install nvidia-modprobe, through which libcuda loads the modules and makes the nodes");
    if (!text_ends(path, "uvm"))
        return remedy_of(action_run("sudo", "nvidia-modprobe", "-c", "0"));
    return remedy_then(remedy_of(action_run("sudo", "modprobe", "nvidia-uvm")),
                       action_run("sudo", "nvidia-modprobe", "-u", "-c", "0"));
}

static bool judge_access(struct model *model, const struct file *node)
{
    bool has_group = node->status.gid != 0 && (node->status.mode & S_IWGRP);
    bool only_root = !has_group && !(node->status.mode & S_IWOTH) && node->status.uid == 0;
    bool is_open = is_open_to_us(node);
    if (is_open && !only_root)
        return true;
    struct finding *finding = report(model, is_open ? SEVERITY_WARNING : SEVERITY_ERROR, node->path,
                                     text_format("(mode %04o) is closed to %s", node->status.mode,
                                                 is_open ? "all but root" : "this user"));
    finding_add_remedy(finding, has_group
                                    ? join_group(group_name(model->inventory, node->status.gid))
                                    : open_nodes(node->tree));
    return false;
}

/* Outside a container, libcuda has nvidia-modprobe make the nodes on first use. */
static bool judge_node(struct model *model, const char *path)
{
    struct tree *tree = model->inventory->tree;
    const struct file *node = tree_find(tree, path),
                      *helper = tree_find(tree, "/usr/bin/nvidia-modprobe");
    if (node)
        return judge_access(model, node);
    if (!model->host->is_container && helper && (helper->status.mode & S_ISUID))
        return true;
    struct finding *finding =
        report(model, SEVERITY_ERROR, path, "does not exist, so CUDA cannot start");
    finding_add_remedy(finding, make_node(model->host, path, helper));
    if (!model->host->is_container && !text_ends(path, "uvm"))
        finding_add_remedy(finding, remedy_of(action_run("sudo", "nvidia-smi")));
    return false;
}

static void check_nodes(struct model *model, const struct string_list *gpu_nodes)
{
    struct tree *tree = model->inventory->tree;
    /* An image's /dev is filled only when it runs. */
    if (!tree_find(tree, "/dev/null") && !tree_glob(tree, "/dev", "nvidia*").count)
        return;
    if (!judge_node(model, "/dev/nvidiactl") || !judge_node(model, "/dev/nvidia-uvm"))
        return;
    LIST_EACH(const char, path, gpu_nodes)
        if (tree_find(tree, path) && is_open_to_us(tree_find(tree, path))) {
            judge_node(model, path);
            return;
        }
    judge_node(model, gpu_nodes->count ? list_first(gpu_nodes) : "/dev/nvidia0");
}

static void check_fabric(struct model *model)
{
    static const char manager[] = "/usr/bin/nv-fabricmanager";
    if (!model->host->has_nvswitch || model->host->is_container ||
        tree_find(model->inventory->tree, manager))
        return;
    struct finding *finding =
        report(model, SEVERITY_WARNING, manager,
               "is not installed; on a machine with NVSwitches, CUDA fails without it (error 802)");
    finding_add_remedy(
        finding,
        remedy_by_hand(
            "install nvidia-fabricmanager %s, then run `sudo systemctl enable --now nvidia-fabricmanager`",
            model->host->kernel_version));
}

/* A key for the GPU that the entry names, to find duplicates; NULL if it names none. */
static const char *gpu_meant(const struct host *host, const struct device_entry *entry,
                             size_t count)
{
    if (entry->kind == DEVICE_BY_MIG)
        return entry->digits;
    if (entry->kind == DEVICE_BY_INDEX)
        return entry->index < count || host->is_wsl ? text_format("GPU %u", entry->index) : NULL;
    const char *possible = NULL;
    LIST_EACH(const struct gpu, gpu, &host->gpus) {
        if (!gpu->uuid || strchr(gpu->uuid, '?'))
            possible = entry->digits;
        else if (device_entry_names(entry, gpu->uuid))
            return gpu->uuid;
    }
    return possible;
}

/* The driver reads the list up to the first entry that names no GPU. */
static const char *visibility_fault(const struct host *host, const char *value, size_t count)
{
    struct device_entry_list entries = visible_devices_parse(value);
    struct string_list seen = {0};
    LIST_EACH(const struct device_entry, entry, &entries) {
        const char *gpu = gpu_meant(host, entry, count);
        if (!gpu)
            break;
        if (!list_add_text_once(&seen, gpu))
            return "names a GPU twice (error 101)";
    }
    return seen.count ? NULL : "hides every GPU (error 100)";
}

static void check_visibility(struct model *model, const struct process *process, size_t count,
                             struct map *by_value)
{
    static const char name[] = "CUDA_VISIBLE_DEVICES";
    const struct consumer *consumer = process->consumer;
    const char *value = variables_get(&consumer->variables, name);
    const char *fault = value ? visibility_fault(model->host, value, count) : NULL;
    if (!fault || !process_uses_gpu(process))
        return;
    /* The same value in two launchers is mended in two places. */
    const char *key =
        text_format("%s %s", value, text_or(variables_last_origin(&consumer->variables, name), ""));
    struct finding *finding = map_get(by_value, key);
    if (!finding) {
        struct string_list entries = text_split(value, ":");
        const char *origin =
            inventory_origin(model->inventory, &consumer->variables, name, list_first(&entries));
        finding =
            finding_add(model, process == model->bare_process ? NULL : consumer, FINDING_GPU_HIDDEN,
                        SEVERITY_ERROR, "%s=%s %s", name, text_shell_word(value), fault);
        finding_add_subject(finding, text_format("%s=%s", name, value));
        finding_add_name(finding, name);
        finding_add_remedy(
            finding, remedy_of((struct action){.kind = ACTION_UNSET_VARIABLE, .variable = name}));
        if (count > 1)
            finding_add_remedy(finding, remedy_by_hand("list GPUs from 0 to %zu in it", count - 1));
        if (origin && *origin == '/')
            finding_add_detail(finding, (struct detail){.why = text_format("set at %s", origin)});
        map_put(by_value, key, finding);
    }
    list_add(&finding->affected, consumer);
}

void check_devices(struct model *model)
{
    const struct host *host = model->host;
    struct gpu_list own = host_own_gpus(host);
    if (!own.count || gpu_is_held_elsewhere(list_first(&own)))
        return;
    bool is_here = !host->driver_given && !host->gpus_given;
    struct string_list gpu_nodes = tree_glob(model->inventory->tree, "/dev", "nvidia[0-9]*");
    /* A missing libcuda is reported by the driver check, and makes these checks moot. */
    if (is_here && host->kernel_version && host->driver_library && !host->is_wsl &&
        !host->is_jetson) {
        check_nodes(model, &gpu_nodes);
        check_fabric(model);
    }
    size_t count = is_here && host->is_container && gpu_nodes.count ? gpu_nodes.count : own.count;
    /* Newer drivers number the MIG instances as devices. */
    struct string_list instances =
        tree_glob(model->inventory->tree, "/proc/driver/nvidia/capabilities", "gpu*/mig/gi*");
    count = MAX_OF(count, instances.count);
    struct map by_value = {0};
    check_visibility(model, model->bare_process, count, &by_value);
    LIST_EACH(const struct process, process, &model->processes)
        check_visibility(model, process, count, &by_value);
}
