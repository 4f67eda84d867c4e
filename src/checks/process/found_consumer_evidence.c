/* Marks findings about plug-ins and discovered programs as assumed, where an unknown host program
 * or launcher script could prevent the fault. */
#include "checks/checks.h"

#include "base/path.h"
#include "base/text.h"

static struct file *own_copy(const struct consumer *consumer, const struct load *load)
{
    struct file *copy = NULL;
    LIST_EACH(const struct library_directory, own, &consumer->directories) {
        struct file *file = file_find(own->directory, path_name(load->name));
        if (file_same(file, load->file))
            return NULL;
        if (file)
            copy = file;
    }
    return copy;
}

/* Whether the program brings a library that it does not get unless its path is set. */
static bool misses_own_library(const struct process *process)
{
    struct load_list loads = process_loads(process);
    LIST_EACH(const struct load, load, &loads)
        if (own_copy(process->consumer, load))
            return true;
    return false;
}

static bool lacks_cuda_library(const struct model *model, const struct finding *finding)
{
    LIST_EACH(const struct load, load, &finding->loads)
        if (knowledge_library_of_file(model->inventory->knowledge, path_name(load->name)))
            return true;
    return false;
}

static bool launcher_may_mend(const struct model *model, const struct process *process,
                              const struct finding *finding)
{
    const struct elf *elf = process->program->elf;
    /* One with no run path may get its libraries from anywhere, as environment modules arrange. */
    bool relies_on_variables = !elf->rpath && !elf->runpath;
    /* Only CUDA libraries were searched for on disk, so any other may exist off the path. */
    if (finding_is(finding, FINDING_LIBRARY_MISSING))
        return !lacks_cuda_library(model, finding) &&
               (relies_on_variables || misses_own_library(process));
    if (finding_is(finding, FINDING_LIBRARY_UNREACHABLE) && relies_on_variables)
        return true;
    return misses_own_library(process);
}

static bool is_assumed(const struct model *model, const struct process *process,
                       const struct finding *finding)
{
    const struct consumer *consumer = process->consumer;
    /* An image, or a cluster's login node, holds programs that are run elsewhere. */
    if (consumer->is_found && finding_is(finding, FINDING_DRIVER_MISSING))
        return true;
    return consumer->is_plugin ||
           (consumer->may_have_launcher && launcher_may_mend(model, process, finding));
}

void weigh_found_consumers(struct model *model)
{
    LIST_EACH(const struct process, process, &model->processes) {
        if (!process->consumer->is_found && !process->consumer->is_plugin)
            continue;
        LIST_EACH(struct finding, finding, &model->findings)
            if (finding->consumer == process->consumer && !finding->affected.count &&
                is_assumed(model, process, finding))
                finding_assume(finding);
    }
}
