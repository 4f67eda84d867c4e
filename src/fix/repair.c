#include "fix/proposers.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

struct repair *repair_begin(struct fix_request *request)
{
    struct repair *repair = NEW(struct repair);
    *repair = (struct repair){.fixup = request->fixup, .finding = request->finding};
    list_add(&request->repairs, repair);
    return repair;
}

static bool changes_path(const struct repair *repair, const char *path)
{
    LIST_EACH(const struct file_change, change, &repair->changes)
        if (text_equal(change->path, path))
            return true;
    return false;
}

static void add_change(struct repair *repair, struct file_change change)
{
    if (!changes_path(repair, change.path))
        list_add_copy(&repair->changes, &change);
}

void repair_link(struct repair *repair, struct file *directory, const char *name,
                 struct file *entry)
{
    struct file *file = file_follow(entry);
    struct entry_state link = {
        .status = {.kind = FILE_LINK, .uid = directory->status.uid, .gid = directory->status.gid},
        .target = path_relative(directory->path, entry->path)};
    add_change(repair, (struct file_change){
                           .path = path_join(directory->path, name),
                           .before = entry_state_of(file_find_entry(directory, name)),
                           .after = link,
                           .soname = file_is(file, FILE_REGULAR) ? elf_of(file)->soname : NULL});
}

void repair_link_if_free(struct repair *repair, struct file *directory, const char *name,
                         struct file *entry)
{
    struct file *present = file_find_entry(directory, name);
    if (!present || entry_dangles(present))
        repair_link(repair, directory, name, entry);
}

void repair_remove(struct repair *repair, const struct file *entry)
{
    add_change(repair, (struct file_change){.path = entry->path, .before = entry_state_of(entry)});
}

const char *alternatives_advice(const struct file *link)
{
    struct action action = action_choose_alternative(link);
    return text_format("update-alternatives owns %s; run `%s`", link->path,
                       action_command(&action));
}

static struct fix_request fix_request_of(const struct fix_context *context,
                                         const struct fixup *fixup, const struct finding *finding)
{
    struct fix_request request = {context, fixup, finding, context->model->inventory};
    LIST_EACH(struct process, process, &context->model->processes)
        if (process->consumer == finding->consumer)
            request.check = check_context_of(context->model, process);
    return request;
}

bool fixup_answers(const struct fixup *fixup, const struct finding *finding)
{
    return !finding->ignored && finding->severity != SEVERITY_INFO &&
           list_has_text(&fixup->answers, finding->id);
}

struct repair_list repairs_propose(const struct fix_context *context, const struct fixup *fixup,
                                   const struct finding *finding)
{
    static void (*const operations[])(struct fix_request *) = {
        [OPERATION_LINK_SONAME] = propose_soname_links,
        [OPERATION_LINK_BARE] = propose_bare_links,
        [OPERATION_LINK_FAMILY] = propose_family_links,
        [OPERATION_LINK_TOOLKIT] = propose_toolkit_link,
        [OPERATION_PIN_PARTS] = propose_pins,
        [OPERATION_REMOVE_DANGLING] = propose_dangling_removal,
        [OPERATION_REMOVE_STALE] = propose_stale_removal,
        [OPERATION_SET_ASIDE] = propose_setting_aside,
        [OPERATION_ADD_TO_CONFIGURATION] = propose_configuration,
        [OPERATION_REFRESH_CACHE] = propose_refresh,
    };
    struct repair_list repairs = {0};
    if (!fixup_answers(fixup, finding))
        return repairs;
    struct fix_request request = fix_request_of(context, fixup, finding);
    operations[fixup->operation](&request);
    LIST_EACH(struct repair, repair, &request.repairs) {
        if (!repair->obstacle)
            repair->obstacle = repair_obstacle(context, repair);
        if (repair->changes.count || repair->obstacle)
            list_add(&repairs, repair);
    }
    return repairs;
}

struct repair *repair_with_refresh(const struct fix_context *context, const struct repair *repair)
{
    struct model *model = context->model;
    const struct file_change *first = list_first(&repair->changes);
    const struct file *directory = tree_find(model->inventory->tree, path_parent(first->path));
    if (!loader_configured_at(model->system, directory))
        return NULL;
    struct repair *longer = NEW(struct repair);
    *longer = (struct repair){.fixup = repair->fixup, .finding = repair->finding};
    list_add_all(&longer->changes, &repair->changes);
    repair_refresh(longer, model);
    return longer->obstacle || repair_obstacle(context, longer) ? NULL : longer;
}

struct repair *repair_copy(const struct repair *repair)
{
    struct repair *copy = NEW(struct repair);
    *copy = (struct repair){.fixup = repair->fixup, .finding = finding_copy(repair->finding)};
    LIST_EACH(const struct file_change, change, &repair->changes)
        list_add(&copy->changes, change_copy(change));
    return copy;
}
