#include "checks/model.h"

#include "base/memory.h"
#include "base/text.h"
#include "loader/consumer_process.h"

#include <string.h>

const char *const live_names[] = {"not-run", "confirmed", "contradicted"};
const char *const verdict_names[] = {"ok", "unknown", "warning", "broken"};

static bool is_unused(const struct consumer *consumer)
{
    return consumer && !consumer->named &&
           (consumer->kind == CONSUMER_DIRECTORY || consumer->kind == CONSUMER_SYSTEM);
}

struct finding *finding_add(struct model *model, const struct consumer *consumer, const char *id,
                            enum severity severity, const char *format, ...)
{
    BUFFER(message);
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);
    struct finding *finding = NEW(struct finding);
    finding->id = id;
    finding->severity = is_unused(consumer) ? MAX_OF(severity, SEVERITY_WARNING) : severity;
    finding->consumer = consumer;
    finding->environment = consumer ? consumer->location : NULL;
    finding->message = buffer_finish(&message);
    list_add(&model->findings, finding);
    return finding;
}

void finding_add_path(struct finding *finding, const char *path)
{
    if (path)
        list_add_text_once(&finding->paths, path);
}

void finding_add_detail(struct finding *finding, struct detail detail)
{
    list_add_copy(&finding->details, &detail);
    finding_add_path(finding, detail.path);
}

void finding_add_load(struct finding *finding, const struct process *process, struct load *load)
{
    if (!list_add_once(&finding->loads, load))
        return;
    const char *name = strchr(load->name, '/') ? strrchr(load->name, '/') + 1 : load->name;
    finding_add_detail(finding, (struct detail){name, load_version(load),
                                                load->file ? load->file->path : NULL,
                                                load_reason(process, load)});
    finding_add_path(finding, load->opened_as);
}

struct finding *finding_about(const struct model *model, const char *path)
{
    LIST_EACH(struct finding, finding, &model->findings)
        if (list_has_text(&finding->paths, path))
            return finding;
    return NULL;
}

bool finding_concerns(const struct finding *finding, const struct consumer *consumer)
{
    return finding->consumer == consumer || list_has(&finding->affected, consumer);
}

enum verdict model_verdict(const struct model *model, const struct consumer *consumer)
{
    enum verdict verdict = consumer->unknown ? VERDICT_UNKNOWN : VERDICT_OK;
    LIST_EACH(const struct finding, finding, &model->findings) {
        if (finding->ignored || finding->severity == SEVERITY_INFO ||
            !finding_concerns(finding, consumer))
            continue;
        bool breaks = finding->severity == SEVERITY_ERROR;
        verdict = MAX_OF(verdict, breaks ? VERDICT_BROKEN : VERDICT_WARNING);
    }
    if (consumer->host && model_verdict(model, consumer->host) == VERDICT_BROKEN)
        return VERDICT_BROKEN;
    return verdict;
}

static int compare_findings(const void *left_item, const void *right_item)
{
    const struct finding *left = left_item, *right = right_item;
    int order = (int)left->severity - (int)right->severity;
    if (!order)
        order = strcmp(text_or(left->environment, ""), text_or(right->environment, ""));
    if (!order)
        order = strcmp(left->consumer ? left->consumer->name : "",
                       right->consumer ? right->consumer->name : "");
    return order;
}

void findings_sort(struct model *model)
{
    list_sort(&model->findings, compare_findings);
}

const char *load_version(const struct load *load)
{
    return load->object && load->object->library ? load->object->library->version_text : NULL;
}

static const char *variable_reason(const struct process *process, const char *name,
                                   const char *entry)
{
    const char *origin =
        inventory_origin(process->system->inventory, &process->consumer->variables, name, entry);
    const char *what = *entry ? text_format("%s entry %s", name, entry)
                              : text_format("an empty %s entry, the working directory", name);
    if (!origin)
        return text_format("%s, inherited from the caller", what);
    return text_format("%s, set %s %s", what, *origin == '/' ? "at" : "by", origin);
}

static const char *cache_reason(const struct process *process, const struct load *load)
{
    const struct file *entry = tree_find_entry(process->system->inventory->tree, load->opened_as);
    const char *origin = loader_configured_at(process->system, entry->parent);
    return origin ? text_format("ld.so.cache, through %s", origin) : "ld.so.cache";
}

const char *load_reason(const struct process *process, const struct load *load)
{
    const struct consumer *consumer = process->consumer;
    switch (load->via) {
    case VIA_NONE:
        return text_format("%s by %s", load == load->request->load ? "opened" : "needed",
                           load->requester->load || !consumer->environment
                               ? object_name(load->requester)
                               : consumer->name);
    case VIA_LOADED:
        return load->object->load ? load_reason(process, load->object->load) : "the program itself";
    case VIA_PATH:
        return "opened by its path";
    case VIA_PRELOAD:
        return text_format("preloaded by %s",
                           (load->request->by_host ? consumer->host : consumer)->name);
    case VIA_LD_PRELOAD:
        return list_has_text(&process->system->preloads, load->entry)
                   ? "/etc/ld.so.preload"
                   : variable_reason(process, "LD_PRELOAD", load->entry);
    case VIA_LD_LIBRARY_PATH:
        return variable_reason(process, "LD_LIBRARY_PATH", load->entry);
    case VIA_RPATH:
    case VIA_RUNPATH:
        return text_format("%s of %s", via_name(load->via), object_name(load->path_owner));
    case VIA_MAPPED:
        return "mapped by the running process";
    case VIA_CACHE:
        return cache_reason(process, load);
    case VIA_ASSUMED:
        return "the directory under audit";
    default:
        return "a default directory of the loader";
    }
}

bool process_uses_gpu(const struct process *process)
{
    return !process->consumer->cpu_only && process_driver_load(process);
}

struct version process_cuda(const struct process *process)
{
    const struct object *runtime =
        process_find(process, knowledge_library(process->system->inventory->knowledge, "cudart"));
    struct version built = process->consumer->cuda;
    if (!runtime)
        return built;
    if (runtime->library->version.count)
        return version_cut(runtime->library->version, 2);
    return built.count && version_agrees(built, runtime->library->cuda) ? built
                                                                        : runtime->library->cuda;
}
