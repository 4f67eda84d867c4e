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

/* Each object follows those that it needs, so that it binds to them and to no other copy. */
static void add_with_dependencies(struct object_list *objects, const struct object *object,
                                  struct object_list *seen)
{
    if (!object->load || !list_add_once(seen, object))
        return;
    LIST_EACH(const struct object, dependency, &object->dependencies)
        add_with_dependencies(objects, dependency, seen);
    list_add(objects, object);
}

static bool is_there_at_start(const struct object *object)
{
    return object->load && object->load->request->stage == STAGE_START;
}

static void add_openings(struct operation_list *operations, const struct process *process)
{
    struct object_list objects = {0}, seen = {0};
    LIST_EACH(const struct object, object, &process->objects)
        if (takes_part(process, object) && !is_opened_by_a_library(object))
            add_with_dependencies(&objects, object, &seen);
    LIST_EACH(const struct object, object, &objects)
        if (!is_there_at_start(object))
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

static void add_calls(struct gpu_probe *gpu, struct operation_list *operations,
                      const struct file *node)
{
    const struct process *process = gpu->probe.process;
    const struct object *cudnn = find(process, "cudnn");
    script_add(operations, DO_TAKE_TURNS, '\0', "", node->path);
    gpu->number = operations->count;
    script_add(operations, DO_GPU, can_convolve(process, cudnn) ? FLAG_CONVOLVE : '\0',
               handle_for_calls(find(process, "cublas")), handle_for_calls(cudnn));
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

static bool calls_a_library(const struct probe *probe)
{
    return find(probe->process, "cublas") || find(probe->process, "cudnn");
}

static const char *driver_key(const struct probe *probe)
{
    return text_format("%s\n%s", setting_of(probe),
                       file_identity(process_driver_load(probe->process)->object->file));
}

/* Equal for probes that load the same files in the same order and scope. */
static const char *files_key(const struct probe *probe)
{
    struct object_list objects = {0}, seen = {0};
    LIST_EACH(const struct object, object, &probe->process->objects)
        if (takes_part(probe->process, object) || is_there_at_start(object))
            add_with_dependencies(&objects, object, &seen);
    BUFFER(key);
    buffer_add(&key, driver_key(probe));
    LIST_EACH(const struct object, object, &objects)
        buffer_format(&key, "\n%s %d", file_identity(object->file), object->load->request->global);
    return buffer_finish(&key);
}

static void keep_memory_small(struct child *child)
{
    /* Eager loading would copy every kernel of the libraries to the GPU. */
    child_set_variable(child, "CUDA_MODULE_LOADING=LAZY");
    child_set_variable(child, "CUDA_DEVICE_MAX_CONNECTIONS=1");
}

static struct gpu_probe *gpu_probe_for(const struct probe *first, const struct file *node)
{
    struct gpu_probe *gpu = NEW(struct gpu_probe);
    gpu->probe.process = first->process;
    add_openings(&gpu->probe.operations, first->process);
    add_calls(gpu, &gpu->probe.operations, node);
    gpu->probe.child = launch_plan(&gpu->probe, first->child->time_limit_ms);
    keep_memory_small(gpu->probe.child);
    return gpu;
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
    struct gpu_probe_list gpus = {0};
    struct probe_list users = {0}, driver_users = {0};
    struct map shared = {0};
    LIST_EACH(const struct probe, probe, probes)
        if (node && wants_gpu(probe, node))
            list_add(calls_a_library(probe) ? &users : &driver_users, probe);
    /* Every probe begins with the driver's calls, so those who need no more join any other. */
    list_add_all(&users, &driver_users);
    LIST_EACH(const struct probe, probe, &users) {
        const char *key = calls_a_library(probe) ? files_key(probe) : driver_key(probe);
        struct gpu_probe *gpu = map_get(&shared, key);
        if (!gpu) {
            gpu = gpu_probe_for(probe, node);
            list_add(&gpus, gpu);
            map_put(&shared, key, gpu);
            map_put(&shared, driver_key(probe), gpu);
        }
        list_add(&gpu->users, probe);
    }
    return gpus;
}

struct gpu_probe *gpu_plan_in_place(struct model *model, struct process *process,
                                    struct child *child, struct operation_list *operations)
{
    const struct file *node = gpu_usable_node(model);
    struct gpu_probe *gpu = NEW(struct gpu_probe);
    gpu->probe = (struct probe){.process = process, .child = child};
    gpu->is_in_place = true;
    if (!node || !wants_gpu(&gpu->probe, node))
        return NULL;
    list_add(&gpu->users, &gpu->probe);
    const struct load *driver = process_driver_load(process);
    script_add(operations, DO_OPEN, '\0', "", script_handle(driver->object));
    add_calls(gpu, operations, node);
    keep_memory_small(child);
    return gpu;
}
