/* Link-time stubs on LD_LIBRARY_PATH that no consumer loads yet. */
#include "checks/remedies.h"

#include "base/path.h"
#include "base/text.h"
#include "checks/link_targets.h"

#include <errno.h>
#include <string.h>

static bool stub_is_reported(const struct model *model)
{
    LIST_EACH(const struct finding, finding, &model->findings)
        if (finding_is(finding, FINDING_STUB_LOADED))
            return true;
    return false;
}

static void judge_library_path(struct model *model, const struct process *process)
{
    struct string_list entries =
        text_words(variables_get(&process->consumer->variables, "LD_LIBRARY_PATH"), ":;");
    LIST_EACH(const char, entry, &entries) {
        struct file *directory = tree_find_directory(model->inventory->tree, entry);
        if (!directory || !directory_holds_stubs(directory) || stub_is_reported(model) ||
            !inventory_add_directory(model->inventory, entry, false)->entries.count)
            continue;
        struct finding *finding = finding_add(
            model, NULL, FINDING_STUB_LOADED, SEVERITY_WARNING,
            "the link-time stubs in %s are on LD_LIBRARY_PATH; whatever opens a bare lib*.so will get one",
            entry);
        finding_add_path(finding, directory->path);
        finding_add_subject(finding, directory->path);
        finding_add_remedy(
            finding,
            remedy_drop_entry(process, &(struct load){.via = VIA_LD_LIBRARY_PATH, .entry = entry}));
    }
}

void check_stub_directories(struct model *model)
{
    judge_library_path(model, model->bare_process);
    LIST_EACH(const struct process, process, &model->processes)
        judge_library_path(model, process);
}
