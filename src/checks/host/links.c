/* Checks the links and names in library directories. Faults that break a consumer are already
 * reported, so these are warnings about files that nothing uses yet. */
#include "checks/remedies.h"

#include "base/path.h"
#include "base/text.h"
#include "checks/link_targets.h"

#include <errno.h>
#include <string.h>

struct link_check {
    struct model *model;
    struct inventory *inventory;
    const struct library_directory *directory;
    struct finding_list findings; /* of this directory: one for each id */
};

/* The subject is a link's exact path, or a file's path cut to its major, so that the finding's key
 * survives a patch release. */
static void report(struct link_check *check, const char *id, const struct file *entry,
                   const char *fault, struct remedy *remedy)
{
    if (finding_about(check->model, id, entry->path))
        return;
    struct finding *finding = NULL;
    LIST_EACH(struct finding, other, &check->findings)
        if (finding_is(other, id))
            finding = other;
    if (!finding) {
        finding =
            finding_add(check->model, NULL, id, SEVERITY_WARNING, "%s %s", entry->path, fault);
        const struct environment *environment = check->directory->environment;
        finding->environment = environment ? environment->prefix->path : NULL;
        list_add(&check->findings, finding);
    } else {
        finding_add_detail(finding, (struct detail){.name = entry->name, .why = fault});
    }
    finding_add_path(finding, entry->path);
    list_add(&finding->subjects,
             file_is(entry, FILE_LINK) ? entry->path : subject_of_path(entry->path));
    finding_extend_remedy(finding, remedy);
}

static void judge_dangling(struct link_check *check, struct file *link)
{
    const char *fault = errno == ELOOP
                            ? "is a loop of links"
                            : text_format("leads to %s, which does not exist", link->target);
    if (errno == EACCES) {
        inventory_note(check->inventory, link->path, "cannot be read: %s", strerror(EACCES));
        return;
    }
    struct remedy *remedy = remedy_link_name(check->inventory, link->parent, link->name);
    if (!remedy)
        remedy = link_is_leftover(check->inventory, link) ? remedy_of(action_remove(link->path))
                                                          : remedy_restore(check->inventory, link);
    report(check, FINDING_LINK_DANGLING, link, fault, remedy);
}

/* A bare lib*.so may be a script for the linker. */
static bool is_linker_script(struct inventory *inventory, const struct file *file)
{
    const char *text = text_ends(file->name, ".so") ? tree_text(inventory->tree, file->path) : NULL;
    return text && (strstr(text, "INPUT") || strstr(text, "GROUP"));
}

/* Wheels cannot hold links, and WSL's driver directory is Windows' and has none either. */
static bool copies_are_normal(const struct library_file *library)
{
    return strstr(library->file->path, "-packages/") ||
           text_starts(library->file->path, "/usr/lib/wsl/");
}

static void judge_soname_link(struct link_check *check, const struct library_file *library)
{
    const struct file *file = library->file;
    const char *soname = library->elf->soname;
    if (!soname || copies_are_normal(library) ||
        soname_version(file->name).count <= soname_version(soname).count ||
        link_target_for(check->inventory, file->parent, soname) != file)
        return;
    const struct file *named = file_find_entry(file->parent, soname);
    struct remedy *link = remedy_link_name(check->inventory, file->parent, soname);
    if (!named)
        report(check, FINDING_LINK_MISSING, file,
               text_format("has no link named %s, its soname", soname), link);
    if (!named || !file_is(named, FILE_REGULAR))
        return;
    if (named->status.size != file->status.size)
        remedy_explained(link, "the two differ; if %s is the one that you mean, replace the copy",
                         text_shell_word(file->name));
    report(check, FINDING_LINK_IS_COPY, named,
           text_format("is a copy where a link to %s belongs, so upgrades will pass it by",
                       file->name),
           link);
}

static void judge_name_version(struct link_check *check, const struct library_file *library)
{
    const struct family *family = knowledge_family(check->inventory->knowledge, library->library);
    unsigned parts = family && family->strict ? 3 : 2;
    struct version named = version_cut(library->name_version, parts);
    if (!library->is_stub && !version_agrees(named, library->content_version))
        report(check, FINDING_SONAME_MISMATCH, library->file,
               text_format("holds version %s, whatever its name says",
                           version_text(library->content_version)),
               remedy_restore(check->inventory, library->file));
}

static void judge_entry(struct link_check *check, struct file *entry)
{
    struct file *file = file_follow(entry);
    if (!file) {
        judge_dangling(check, entry);
        return;
    }
    const struct elf *elf = elf_of(file);
    const struct library_file *library = library_file_of(check->inventory, entry);
    if (elf->read_error)
        inventory_note(check->inventory, file->path, "cannot be read: %s",
                       strerror(elf->read_error));
    else if (elf->damage && !is_linker_script(check->inventory, file))
        report(check, FINDING_LIBRARY_DAMAGED, file, elf->damage,
               remedy_restore(check->inventory, file));
    else if (name_misleads(check->inventory->knowledge, entry->name, elf))
        report(check, FINDING_SONAME_MISMATCH, entry, text_format("is really %s", elf->soname),
               entry == file ? remedy_restore(check->inventory, entry)
                             : remedy_of(action_remove(entry->path)));
    else if (library && entry == file) {
        judge_soname_link(check, library);
        judge_name_version(check, library);
    }
}

static void advise_on_toolkit_link(struct inventory *inventory, const struct file *link,
                                   struct finding *finding)
{
    if (link_is_an_alternative(inventory->knowledge, link)) {
        finding_add_remedy(finding, remedy_of(action_choose_alternative(link)));
        return;
    }
    struct installed_toolkit_list toolkits = toolkits_for_link(inventory, link, NULL, NULL);
    for (size_t i = toolkits.count; i-- > 0;)
        finding_add_remedy(finding, remedy_of(action_link_toolkit(link, toolkits.items[i])));
    struct action removal = action_remove(link->path);
    removal.as_root = link->parent->status.uid == 0;
    if (!toolkits.count)
        finding_add_remedy(
            finding,
            remedy_explained(remedy_of(removal),
                             "no toolkit of that major is left; install one, or remove the link"));
}

/* The link that names the default toolkit: every path through it fails at once. */
static void check_toolkit_links(struct model *model)
{
    struct string_list homes = inventory_places(model->inventory, LIST_TOOLKIT_HOMES);
    LIST_EACH(const char, path, &homes) {
        struct file *link = tree_find_entry(model->inventory->tree, path);
        if (!file_is(link, FILE_LINK) || file_follow(link) || errno == EACCES)
            continue;
        struct finding *finding =
            finding_add(model, NULL, FINDING_LINK_DANGLING, SEVERITY_WARNING,
                        "%s leads to %s, which does not exist", path, link->target);
        finding_add_path(finding, link->path);
        finding_add_subject(finding, link->path);
        advise_on_toolkit_link(model->inventory, link, finding);
    }
}

/* The driver is part of every scan, whatever else its directory holds. */
static bool is_audited(const struct link_check *check, const struct file *entry)
{
    const struct library_file *driver = check->model->host->driver_library;
    return check->directory->audited ||
           (driver && driver->file->parent == entry->parent &&
            knowledge_library_of_file(check->inventory->knowledge, entry->name)->driver);
}

void check_links(struct model *model)
{
    if (model->host->driver_library)
        inventory_add_directory(model->inventory, model->host->driver_library->file->parent->path,
                                false);
    LIST_EACH(const struct library_directory, directory, &model->inventory->directories) {
        struct link_check check = {model, model->inventory, directory, {0}};
        LIST_EACH(struct file, entry, &directory->entries)
            if (is_audited(&check, entry))
                judge_entry(&check, entry);
        elf_release_mappings();
    }
    if (model->whole_system)
        check_toolkit_links(model);
}
