#include "observe/gpu.h"

#include "base/memory.h"
#include "base/text.h"
#include "loader/consumer_process.h"

#include <sys/stat.h>
#include <unistd.h>

static bool are_all_open(struct tree *tree, const struct string_list *paths)
{
    LIST_EACH(const char, path, paths)
        if (!file_is(tree_find(tree, path), FILE_SPECIAL) || access(path, R_OK | W_OK) != 0)
            return false;
    return true;
}

const struct file *gpu_usable_node(const struct model *model)
{
    const struct host *host = model->host;
    struct inventory *inventory = model->inventory;
    if (host->driver_given || host->gpus_given || !host->gpus.count ||
        !(host->kernel_version || host->is_wsl || host->is_jetson))
        return NULL;
    /* libcuda would make a GPU's own node if it were missing. */
    if (!host->is_wsl && !host->is_jetson &&
        !tree_glob(inventory->tree, "/dev", "nvidia[0-9]*").count)
        return NULL;
    LIST_EACH(const char, line, knowledge_list(inventory->knowledge, LIST_GPU_DEVICE_NODES)) {
        struct string_list paths = text_words(line, " ");
        if (paths.count && are_all_open(inventory->tree, &paths))
            return tree_find(inventory->tree, list_first(&paths));
    }
    return NULL;
}

bool gpu_is_dormant(const struct model *model)
{
    const struct host *host = model->host;
    if (host->is_wsl || host->is_jetson || host->gpus_given || !host->gpus.count)
        return false;
    LIST_EACH(const char, line,
              knowledge_list(model->inventory->knowledge, LIST_GPU_DEVICE_NODES)) {
        struct string_list paths = text_words(line, " ");
        size_t found = 0;
        LIST_EACH(const char, path, &paths)
            found += tree_find(model->inventory->tree, path) != NULL;
        if (found == paths.count)
            return false;
    }
    return true;
}

/* A probe that runs as another user has none of that user's further groups. */
bool gpu_node_admits(const struct file *node, const struct child *child)
{
    return !child->switch_user || (node->status.mode & S_IWOTH);
}

static const struct knowledge *knowledge_of(const struct process *process)
{
    return process->system->inventory->knowledge;
}

static bool takes_part(const struct process *process, const struct object *object)
{
    const struct knowledge *knowledge = knowledge_of(process);
    return object->library && object->load &&
           list_has_text(knowledge_list(knowledge, LIST_GPU_PROBE_LIBRARIES),
                         knowledge_front(knowledge, object->library->library)->record.name);
}

/* What a library opens by itself is left to it. */
static bool is_opened_by_a_library(const struct object *object)
{
    const struct request *request = object->load->request;
    return request->step && request->requester->library && !object->library->library->driver;
}

static void add_opening(struct operation_list *operations, const struct object *object,
                        struct object_list *seen)
{
    if (!object->load || object->load->request->stage == STAGE_START ||
        !list_add_once(seen, object))
        return;
    LIST_EACH(const struct object, dependency, &object->dependencies)
        add_opening(operations, dependency, seen);
    script_add(operations, DO_OPEN, object->load->request->global ? FLAG_GLOBAL : '\0', "",
               object->load->opened_as);
}

static const struct object *find(const struct process *process, const char *name)
{
    const struct library *library = knowledge_library(knowledge_of(process), name);
    return library ? process_find(process, library) : NULL;
}

static bool can_convolve(const struct process *process, const struct object *cudnn)
{
    LIST_EACH(const char, part, knowledge_list(knowledge_of(process), LIST_CUDNN_CONVOLUTION_PARTS))
        if (find(process, part))
            return true;
    return cudnn && range_admits("<8", soname_version(text_or(cudnn->elf->soname, "")));
}

static const char *handle_for_calls(const struct object *object)
{
    return object && !object->library->is_stub ? script_handle(object) : "";
}

static struct operation_list operations_for(const struct process *process, const struct file *node)
{
    struct operation_list operations = {0};
    struct object_list seen = {0};
    const struct object *cudnn = find(process, "cudnn");
    script_add(&operations, DO_TAKE_TURNS, '\0', "", node->path);
    LIST_EACH(const struct object, object, &process->objects)
        if (takes_part(process, object) && !is_opened_by_a_library(object))
            add_opening(&operations, object, &seen);
    script_add(&operations, DO_GPU, can_convolve(process, cudnn) ? FLAG_CONVOLVE : '\0',
               handle_for_calls(find(process, "cublas")), handle_for_calls(cudnn));
    return operations;
}

/* All but the files that can make one probe end otherwise than another. */
static const char *setting_of(const struct probe *probe)
{
    BUFFER(key);
    buffer_format(&key, "%u\n", probe->child->uid);
    struct string_list variables = launch_variables(probe->process, LIST_PROBE_VARIABLES);
    buffer_format(&key, "%s\n", text_join(&variables, "\n"));
    buffer_add(&key,
               text_or(variables_get(&probe->process->consumer->variables, "LD_PRELOAD"), ""));
    LIST_EACH(const struct request, request, &probe->process->requests)
        if (request->failed && !request->undone && request->need <= NEED_FRAGILE)
            buffer_format(&key, "\n%s %s", probe->process->consumer->location,
                          text_or(request->name, ""));
    return buffer_finish(&key);
}

static struct gpu_probe *gpu_probe_for(const struct probe *probe)
{
    struct gpu_probe *gpu = NEW(struct gpu_probe);
    const struct library *compiler = knowledge_library(knowledge_of(probe->process), "nvrtc");
    gpu->setting = setting_of(probe);
    list_add(&gpu->users, probe);
    LIST_EACH(const struct object, object, &probe->process->objects)
        if (takes_part(probe->process, object) && object->library->library != compiler)
            list_add(&gpu->files, file_identity(object->file));
    return gpu;
}

static bool covers(const struct gpu_probe *gpu, const struct gpu_probe *other)
{
    LIST_EACH(const char, identity, &other->files)
        if (!list_has_text(&gpu->files, identity))
            return false;
    return text_equal(gpu->setting, other->setting);
}

static int larger_first(const void *left, const void *right)
{
    return (int)((const struct gpu_probe *)right)->files.count -
           (int)((const struct gpu_probe *)left)->files.count;
}

static void plan_child(struct gpu_probe *gpu, const struct file *node)
{
    const struct probe *first = list_first(&gpu->users);
    gpu->probe = (struct probe){.process = first->process,
                                .operations = operations_for(first->process, node)};
    struct child *child = gpu->probe.child = launch_plan(&gpu->probe, first->child->time_limit_ms);
    /* Eager loading would copy every kernel of the libraries to the GPU. */
    launch_set(child, "CUDA_MODULE_LOADING=LAZY");
    launch_set(child, "CUDA_DEVICE_MAX_CONNECTIONS=1");
}

static bool wants_gpu(const struct probe *probe, const struct file *node)
{
    const struct process *process = probe->process;
    if (!process_uses_gpu(process) || !process_driver_load(process)->object)
        return false;
    if (!gpu_node_admits(node, probe->child))
        inventory_note(process->system->inventory, process->consumer->location,
                       "was not tried on a GPU: %s is closed to the probe's user", node->path);
    return gpu_node_admits(node, probe->child);
}

struct gpu_probe_list gpu_plan(struct model *model, const struct probe_list *probes)
{
    const struct file *node = gpu_usable_node(model);
    struct gpu_probe_list candidates = {0}, gpus = {0};
    if (!node)
        return gpus;
    LIST_EACH(const struct probe, probe, probes)
        if (wants_gpu(probe, node))
            list_add(&candidates, gpu_probe_for(probe));
    list_sort(&candidates, larger_first);
    LIST_EACH(struct gpu_probe, candidate, &candidates) {
        struct gpu_probe *home = NULL;
        LIST_EACH(struct gpu_probe, gpu, &gpus)
            if (!home && covers(gpu, candidate))
                home = gpu;
        if (home) {
            list_add_all(&home->users, &candidate->users);
        } else {
            plan_child(candidate, node);
            list_add(&gpus, candidate);
        }
    }
    return gpus;
}
