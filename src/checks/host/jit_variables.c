/* The variables that make the driver ignore compiled kernels, and refuse to compile PTX. */
#include "checks/checks.h"

#include "base/text.h"
#include "elf/fatbin.h"

#include <stdlib.h>

/* The driver reads the older name only if the newer is unset, and only the value 1 enables it. */
static const char *switched_on(const struct variables *variables, const char *name,
                               const char *older_name)
{
    if (!variables_get(variables, name))
        name = older_name;
    const char *value = variables_get(variables, name);
    if (value && strtol(value, NULL, 10) == 1)
        return name;
    return NULL;
}

static bool has_device_code(const struct process *process)
{
    LIST_EACH(const struct object, object, &process->objects) {
        if (!object->file)
            continue;
        const struct library *known = object->library ? object->library->library : NULL;
        bool is_family_member = known && !known->driver && known->family;
        if (fatbin_present(object->elf) || is_family_member)
            return true;
    }
    return false;
}

static void add_variable(struct model *model, struct finding *finding,
                         const struct variables *variables, const char *name)
{
    const char *origin =
        inventory_origin(model->inventory, variables, name, variables_get(variables, name));
    finding_add_subject(finding, name);
    finding_add_name(finding, name);
    finding_extend_remedy(
        finding, remedy_of((struct action){.kind = ACTION_UNSET_VARIABLE, .variable = name}));
    if (origin && *origin == '/')
        finding_add_detail(finding,
                           (struct detail){.name = name, .why = text_format("set at %s", origin)});
}

static struct finding *report(struct model *model, const struct variables *variables,
                              const char *force, const char *disable)
{
    struct finding *finding;
    if (disable)
        finding = finding_add(model, NULL, FINDING_KERNELS_DISABLED, SEVERITY_ERROR,
                              "%s=1 makes the driver ignore compiled kernels, and %s=1 forbids it "
                              "to compile their PTX",
                              force, disable);
    else
        finding = finding_add(model, NULL, FINDING_KERNELS_DISABLED, SEVERITY_WARNING,
                              "%s=1 makes the driver ignore compiled kernels, so those that have "
                              "no PTX for the GPU fail",
                              force);
    add_variable(model, finding, variables, force);
    if (disable)
        add_variable(model, finding, variables, disable);
    return finding;
}

void check_jit_variables(struct model *model)
{
    struct map by_names = {0};
    LIST_EACH(const struct process, process, &model->processes) {
        const struct variables *variables = &process->consumer->variables;
        const char *force = switched_on(variables, "CUDA_FORCE_PTX_JIT", "CUDA_FORCE_JIT");
        const char *disable = switched_on(variables, "CUDA_DISABLE_PTX_JIT", "CUDA_DISABLE_JIT");
        if (!force || consumer_is_unused(process->consumer) || !process_uses_gpu(process) ||
            !has_device_code(process))
            continue;
        const char *key = text_format("%s %s", force, text_or(disable, ""));
        struct finding *finding = map_get(&by_names, key);
        if (!finding) {
            finding = report(model, variables, force, disable);
            map_put(&by_names, key, finding);
        }
        list_add(&finding->affected, process->consumer);
    }
}
