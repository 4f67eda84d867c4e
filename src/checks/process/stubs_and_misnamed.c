/* Files that load but are not what their names promise: stubs, and links across sonames. */
#include "checks/remedy.h"

#include "base/path.h"
#include "base/text.h"

enum { FIRST_RELEASE_NUMBER = 100 }; /* from here on, a suffix is a driver release or a year */

static bool is_table_soname(const struct knowledge *knowledge, const struct library *library,
                            const char *name)
{
    LIST_EACH(const struct toolkit, toolkit, &knowledge->toolkits)
        if (text_equal(knowledge_soname(knowledge, library, toolkit_version(toolkit)), name))
            return true;
    return false;
}

bool name_misleads(const struct knowledge *knowledge, const char *name, const struct elf *elf)
{
    const struct library *named = knowledge_library_of_file(knowledge, name);
    struct version promised = soname_version(name), real = soname_version(elf->soname);
    if (!named || !elf->soname || text_equal(name, elf->soname))
        return false;
    if (named != knowledge_library_of_file(knowledge, elf->soname))
        return true;
    if (version_agrees(promised, real) || promised.part[0] >= FIRST_RELEASE_NUMBER ||
        (named->free_major && promised.count > 1))
        return false;
    return promised.part[0] != real.part[0] || is_table_soname(knowledge, named, name);
}

static const char *misleading_remedy(const struct check_context *check, const struct load *load)
{
    struct inventory *inventory = check->model->inventory;
    struct file *entry = tree_find_entry(inventory->tree, load->opened_as);
    const struct file *right = entry_with_soname(
        check, inventory_add_directory(inventory, entry->parent->path, false), entry->name);
    const struct recorded_file *record = package_record_in(inventory, entry->parent, entry->name);
    if (right)
        return remedy_link(right->name, entry->path);
    if (record)
        return remedy_reinstall(inventory, record->package);
    struct string_list soname = list_of_text(entry->name);
    const char *removal = text_format("rm %s", text_shell_word(entry->path));
    return copy_on_disk(check, entry->name)
               ? removal
               : text_format("%s, then %s", removal, remedy_install(check, &soname, NULL, NULL));
}

static bool descends_from(const struct load *load, const struct object *ancestor)
{
    for (; load; load = load->requester->load)
        if (load->requester == ancestor)
            return true;
    return false;
}

/* What the wrong file goes on to need is nobody's concern. */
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
    struct finding *finding =
        finding_add(check->model, check->consumer, "soname-mismatch", load_severity(check, load),
                    "%s asks for %s and gets a file of that name that is really %s",
                    subject_of(check->consumer), path_name(load->name), load->object->elf->soname);
    finding_add_path(finding, load->opened_as);
    finding_add_load(finding, check->process, load);
    finding->remedy = misleading_remedy(check, load);
    explain_object(check, load->object);
    dismiss_descendants(check, load->object);
}

static const char *stub_remedy(const struct check_context *check, const struct load *load)
{
    struct file *entry = tree_find_entry(check->model->inventory->tree, load->opened_as);
    const char *drop = remedy_drop_entry(check->process, load);
    const char *configured = loader_configured_at(check->process->system, entry->parent);
    bool among_stubs = directory_holds_stubs(entry->parent);
    if (drop && (among_stubs || load->via == VIA_LD_PRELOAD))
        return drop;
    if (load->via == VIA_CACHE && among_stubs && configured)
        return text_format("delete the line at %s, then run: sudo ldconfig", configured);
    if (among_stubs && load->path_owner)
        return text_format("relink %s without %s in its run path", load->path_owner->file->path,
                           load->entry);
    return text_format("rm %s%s%s", text_shell_word(entry->path), drop ? ", or " : "",
                       text_or(drop, ""));
}

static void report_stub(struct check_context *check, struct load *load)
{
    const struct library *library = load->object->library->library;
    struct finding *finding = NULL;
    LIST_EACH(struct finding, other, &check->model->findings)
        if (other->consumer == check->consumer && text_equal(other->id, "stub-loaded") &&
            text_equal(path_parent(list_first(&other->paths)), load->file->parent->path))
            finding = other;
    if (!finding) {
        /* Whoever opens the driver, under whatever name, has no other way to a GPU. */
        enum severity severity = library->driver ? SEVERITY_ERROR : load_severity(check, load);
        finding = finding_add(check->model, check->consumer, "stub-loaded", severity,
                              "%s will load a link-time stub as %s%s", subject_of(check->consumer),
                              path_name(load->name),
                              library->stub_function
                                  ? text_format(", so %s returns error %u", library->stub_function,
                                                library->stub_returns)
                                  : ", whose functions do nothing");
        finding->remedy = stub_remedy(check, load);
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
