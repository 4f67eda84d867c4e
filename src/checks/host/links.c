/* Soname chains and ld.so.cache against the files. What a consumer trips over is already told, so
 * these are warnings about faults that nothing uses yet. */
#include "checks/remedy.h"

#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>

struct link_check {
    struct model *model;
    struct inventory *inventory;
    const struct library_directory *directory;
    struct finding_list findings; /* of this directory: one for each id */
};

static void report(struct link_check *check, const char *id, const struct file *entry,
                   const char *fault, const char *remedy)
{
    LIST_EACH(const struct finding, reported, &check->model->findings)
        if (text_equal(reported->id, id) && list_has_text(&reported->paths, entry->path))
            return;
    struct finding *finding = NULL;
    LIST_EACH(struct finding, other, &check->findings)
        if (text_equal(other->id, id))
            finding = other;
    if (!finding) {
        finding =
            finding_add(check->model, NULL, id, SEVERITY_WARNING, "%s %s", entry->path, fault);
        const struct environment *environment = check->directory->environment;
        finding->environment = environment ? environment->prefix->path : NULL;
        finding->remedy = remedy;
        list_add(&check->findings, finding);
    } else {
        finding_add_detail(finding, (struct detail){.name = entry->name, .why = fault});
        if (!strstr(finding->remedy, remedy))
            finding->remedy = text_format("%s; %s", finding->remedy, remedy);
    }
    finding_add_path(finding, entry->path);
}

/* The regular file of the directory that has this soname under the fullest name. */
static struct file *versioned_file(const struct link_check *check, const char *soname)
{
    struct file *best = NULL;
    LIST_EACH(struct file, entry, &check->directory->entries)
        if (file_is(entry, FILE_REGULAR) && text_equal(elf_of(entry)->soname, soname) &&
            soname_version(entry->name).count > soname_version(soname).count &&
            (!best || version_compare(soname_version(entry->name), soname_version(best->name)) > 0))
            best = entry;
    return best;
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
    const struct file *real = versioned_file(check, link->name);
    const struct package *owner = package_owning(check->inventory, link);
    report(check, "link-dangling", link, fault,
           real    ? remedy_link(real->name, link->path)
           : owner ? remedy_reinstall(check->inventory, owner)
                   : text_format("rm %s", text_shell_word(link->path)));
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
    if (!soname || library->is_stub || copies_are_normal(library) ||
        versioned_file(check, soname) != file)
        return;
    const struct file *named = file_find_entry(file->parent, soname);
    const char *command = remedy_link(file->name, path_join(file->parent->path, soname));
    if (!named)
        report(check, "link-missing", file, text_format("has no link named %s, its soname", soname),
               command);
    else if (file_is(named, FILE_REGULAR))
        report(check, "link-is-copy", named,
               text_format("is a copy where a link to %s belongs, so upgrades will pass it by",
                           file->name),
               command);
}

static void judge_name_version(struct link_check *check, const struct library_file *library)
{
    const struct family *family = knowledge_family(check->inventory->knowledge, library->library);
    unsigned parts = family && family->strict ? 3 : 2;
    struct version named = version_cut(library->name_version, parts);
    if (!library->is_stub && !version_agrees(named, library->content_version))
        report(check, "soname-mismatch", library->file,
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
        report(check, "library-damaged", file, elf->damage, remedy_restore(check->inventory, file));
    else if (name_misleads(check->inventory->knowledge, entry->name, elf))
        report(check, "soname-mismatch", entry, text_format("is really %s", elf->soname),
               entry == file ? remedy_restore(check->inventory, entry)
                             : text_format("rm %s", text_shell_word(entry->path)));
    else if (library && entry == file) {
        judge_soname_link(check, library);
        judge_name_version(check, library);
    }
}

static void note_stale(struct model *model, struct finding **finding, const char *path,
                       const char *why)
{
    if (finding_about(model, path))
        return;
    if (!*finding) {
        *finding = finding_add(model, NULL, "cache-stale", SEVERITY_WARNING,
                               "ld.so.cache does not agree with the libraries on disk");
        (*finding)->remedy = "sudo ldconfig";
    }
    finding_add_detail(*finding, (struct detail){.path = path, .why = why});
}

static void find_unlisted(struct model *model, const struct library_directory *directory,
                          struct finding **finding)
{
    const struct platform *platform = loader_platform(model->system, NULL);
    const char *origin = loader_configured_at(model->system, directory->directory);
    LIST_EACH(const char, path, &platform->default_directories)
        if (tree_find(model->inventory->tree, path) == directory->directory)
            return;
    LIST_EACH(struct file, entry, &directory->entries) {
        const struct library_file *library =
            origin ? library_file_of(model->inventory, entry) : NULL;
        if (library && library_file_is_usable(library, &platform->machine) &&
            text_equal(entry->name, library->elf->soname) &&
            !loader_cached_path(model->system, platform, entry->name))
            note_stale(model, finding, entry->path,
                       text_format("not listed, though %s names its directory", origin));
    }
}

static void check_cache(struct model *model)
{
    struct finding *finding = NULL;
    const struct loader_system *system = model->system;
    if (system->cache_problem)
        note_stale(model, &finding, "/etc/ld.so.cache", system->cache_problem);
    LIST_EACH(const struct cache_entry, entry, &system->cache)
        if (model->whole_system &&
            knowledge_library_of_file(model->inventory->knowledge, entry->name) &&
            !tree_find_entry(model->inventory->tree, entry->path))
            note_stale(model, &finding, entry->path, "listed, but gone");
    LIST_EACH(const struct library_directory, directory, &model->inventory->directories)
        if (directory->audited && !system->cache_problem)
            find_unlisted(model, directory, &finding);
    if (finding)
        finding_add_path(finding, "/etc/ld.so.cache");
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
            finding_add(model, NULL, "link-dangling", SEVERITY_WARNING,
                        "%s leads to %s, which does not exist", path, link->target);
        finding_add_path(finding, link->path);
        const struct installed_toolkit *toolkit = list_last(&model->inventory->toolkits);
        if (text_starts(link->target, "/etc/alternatives/"))
            finding->remedy =
                text_format("sudo update-alternatives --config %s", text_shell_word(link->name));
        else
            finding->remedy =
                toolkit ? text_format("sudo %s", remedy_link(toolkit->home->path, link->path))
                        : text_format("sudo rm %s", text_shell_word(link->path));
    }
}

static bool stub_is_reported(const struct model *model)
{
    LIST_EACH(const struct finding, finding, &model->findings)
        if (text_equal(finding->id, "stub-loaded"))
            return true;
    return false;
}

static void check_stub_directories(struct model *model, const struct process *process)
{
    struct string_list entries =
        text_words(variables_get(&process->consumer->variables, "LD_LIBRARY_PATH"), ":;");
    LIST_EACH(const char, entry, &entries) {
        struct file *directory = tree_find_directory(model->inventory->tree, entry);
        if (!directory || !directory_holds_stubs(directory) || stub_is_reported(model) ||
            !inventory_add_directory(model->inventory, entry, false)->entries.count)
            continue;
        struct finding *finding = finding_add(
            model, NULL, "stub-loaded", SEVERITY_WARNING,
            "the link-time stubs in %s are on LD_LIBRARY_PATH; whatever opens a bare lib*.so will get one",
            entry);
        finding_add_path(finding, directory->path);
        finding->remedy =
            remedy_drop_entry(process, &(struct load){.via = VIA_LD_LIBRARY_PATH, .entry = entry});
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
    check_cache(model);
    if (model->whole_system)
        check_toolkit_links(model);
    check_stub_directories(model, model->bare_process);
    LIST_EACH(const struct process, process, &model->processes)
        check_stub_directories(model, process);
}
