/* Files that load but are not what their names promise: stubs, and links across sonames. */
#include "checks/remedies.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "checks/link_targets.h"

static struct remedy *misleading_remedy(const struct check_context *check, const struct load *load)
{
    struct inventory *inventory = check->model->inventory;
    struct file *entry = tree_find_entry(inventory->tree, load->opened_as);
    struct remedy *link = remedy_link_name(inventory, entry->parent, entry->name);
    const struct recorded_file *record = package_record_in(inventory, entry->parent, entry->name);
    if (link)
        return link;
    if (record)
        return remedy_reinstall(inventory, record->package);
    struct remedy *removal = remedy_of(action_remove(entry->path));
    if (copy_on_disk(check, entry->name))
        return removal;
    struct string_list soname = list_of_text(entry->name);
    remedy_merge(removal, remedy_install(check, &soname, NULL, NULL));
    return removal;
}

static bool descends_from(const struct load *load, const struct object *ancestor)
{
    for (; load; load = load->requester->load)
        if (load->requester == ancestor)
            return true;
    return false;
}

/* The wrong file's own dependencies are not reported: they go away with it. */
static void dismiss_descendants(struct check_context *check, const struct object *ancestor)
{
    struct load_list kept = {0};
    LIST_EACH(struct load, load, &check->loads) {
        if (!descends_from(load, ancestor))
            list_add(&kept, load);
        else if (load_is_first(load))
            explain_object(check, load->object);
    }
    check->loads = kept;
}

static void report_misleading(struct check_context *check, struct load *load)
{
    struct finding *finding = finding_add(
        check->model, check->consumer, FINDING_SONAME_MISMATCH, load_severity(check, load),
        "%s asks for %s and gets a file of that name that is really %s",
        subject_of(check->consumer), path_name(load->name), load->object->elf->soname);
    finding_add_path(finding, load->opened_as);
    finding_add_load(finding, check->process, load);
    finding_add_remedy(finding, misleading_remedy(check, load));
    explain_object(check, load->object);
    dismiss_descendants(check, load->object);
}

static void advise_on_stub(const struct check_context *check, const struct load *load,
                           struct finding *finding)
{
    struct file *entry = tree_find_entry(check->model->inventory->tree, load->opened_as);
    const char *configured = loader_configured_at(check->process->system, entry->parent);
    bool among_stubs = directory_holds_stubs(entry->parent);
    if (among_stubs && load->via == VIA_CACHE && configured)
        finding_add_remedy(finding, remedy_delete_loader_line(configured));
    else if (among_stubs && load->path_owner)
        finding_add_remedy(finding, remedy_by_hand("relink %s without %s in its run path",
                                                   text_shell_word(load->path_owner->file->path),
                                                   text_shell_word(load->entry)));
    else if (load->via != VIA_LD_PRELOAD && !(among_stubs && load_is_by_variable(load)))
        finding_add_remedy(finding, remedy_of(action_remove(entry->path)));
    finding_add_remedy(finding, remedy_drop_entry(check->process, load));
}

/* An optional preload can bring in the stub, which a later required load then reuses. */
static enum severity stub_severity(const struct check_context *check, const struct load *first)
{
    enum severity severity = load_severity(check, first);
    LIST_EACH(const struct load, load, &check->loads)
        if (load->object == first->object)
            severity = MIN_OF(severity, load_severity(check, load));
    return severity;
}

static void report_stub(struct check_context *check, struct load *load)
{
    const struct library *library = load->object->library->library;
    struct finding *finding = NULL;
    LIST_EACH(struct finding, other, &check->model->findings)
        if (other->consumer == check->consumer && finding_is(other, FINDING_STUB_LOADED) &&
            text_equal(path_parent(list_first(&other->paths)), load->file->parent->path))
            finding = other;
    if (!finding) {
        /* A driver stub is always an error, since there is no GPU access without the real
         * driver. */
        enum severity severity = library->driver ? SEVERITY_ERROR : stub_severity(check, load);
        finding = finding_add(check->model, check->consumer, FINDING_STUB_LOADED, severity,
                              "%s will load a link-time stub as %s%s", subject_of(check->consumer),
                              path_name(load->name),
                              library->stub_function
                                  ? text_format(", so %s returns error %u", library->stub_function,
                                                library->stub_returns)
                                  : ", whose functions do nothing");
        advise_on_stub(check, load, finding);
    }
    finding_add_load(finding, check->process, load);
    explain_object(check, load->object);
}

void check_identities(struct check_context *check)
{
    struct load_list loads = check->loads;
    LIST_EACH(struct load, load, &loads) {
        if (!load->object || load->via == VIA_LOADED || list_has(&check->explained, load->object))
            continue;
        if (name_misleads(check->knowledge, path_name(load->name), load->object->elf))
            report_misleading(check, load);
        else if (load_is_first(load) && load->object->library && load->object->library->is_stub)
            report_stub(check, load);
    }
}
