/* Repairs within one directory: the chain from the bare name over the soname to the file. */
#include "fix/proposers.h"

#include "base/path.h"
#include "base/text.h"
#include "fix/stale_links.h"

struct file *file_for_soname(struct inventory *inventory, struct file *directory,
                             const char *soname)
{
    struct file *best = NULL;
    LIST_EACH(const struct directory_entry, listed, file_list(directory, NULL)) {
        if (!text_starts(listed->name, soname_stem(soname)) || text_equal(listed->name, soname))
            continue;
        struct file *entry = file_find_entry(directory, listed->name);
        const struct library_file *library = library_file_of(inventory, entry);
        if (!file_is(entry, FILE_REGULAR) || !elf_is_sound(elf_of(entry)) ||
            (library && library->is_stub) || !text_equal(elf_of(entry)->soname, soname) ||
            name_misleads(inventory->knowledge, entry->name, elf_of(entry)))
            continue;
        if (!best || version_compare(soname_version(entry->name), soname_version(best->name)) > 0)
            best = entry;
    }
    return best;
}

/* A dangling bare name may follow the soname that it was meant for, and no other. */
static struct file *successor_of_bare(struct inventory *inventory, const struct file *link)
{
    struct version meant = soname_version(path_name(link->target));
    LIST_EACH(const struct directory_entry, listed, file_list(link->parent, NULL)) {
        struct file *entry = text_starts(listed->name, text_format("%s.", link->name))
                                 ? file_find_entry(link->parent, listed->name)
                                 : NULL;
        const struct library_file *library = entry ? library_file_of(inventory, entry) : NULL;
        if (meant.count && library && library_file_is_usable(library, NULL) &&
            text_equal(library->elf->soname, entry->name) &&
            version_agrees(meant, soname_version(entry->name)))
            return entry;
    }
    return NULL;
}

static void link_where_absent(struct fix_request *request, struct repair *repair,
                              struct file *entry)
{
    struct file *file = file_follow(entry);
    const char *soname = file_is(file, FILE_REGULAR) ? elf_of(file)->soname : NULL;
    if (!soname || !text_equal(soname, path_name(soname)) || file_find_entry(entry->parent, soname))
        return;
    const struct library_file *library = library_file_of(request->inventory, entry);
    struct file *best = file_for_soname(request->inventory, entry->parent, soname);
    if (best || library_file_is_usable(library, NULL))
        repair_link(repair, entry->parent, soname, best ? best : entry);
}

static void link_where_dangling(struct fix_request *request, struct repair *repair,
                                struct file *link)
{
    if (!entry_dangles(link))
        return;
    struct file *real = file_for_soname(request->inventory, link->parent, link->name);
    if (!real && text_ends(link->name, ".so"))
        real = successor_of_bare(request->inventory, link);
    if (real)
        repair_link(repair, link->parent, link->name, real);
}

static void link_where_copy(struct fix_request *request, struct repair *repair, struct file *copy)
{
    struct file *real = file_is(copy, FILE_REGULAR)
                            ? file_for_soname(request->inventory, copy->parent, copy->name)
                            : NULL;
    if (!real)
        return;
    if (request->context->skips_large_reads ? copy->status.size == real->status.size
                                            : file_same_content(copy, real))
        repair_link(repair, copy->parent, copy->name, real);
    else
        repair_begin(request)->obstacle = text_format(
            "%s differs from %s, and only you know which is meant", copy->path, real->name);
}

static struct file_list entries_of(const struct fix_request *request)
{
    struct file_list entries = {0};
    LIST_EACH(const char, path, &request->finding->paths) {
        const struct file *entry = tree_find_entry(request->inventory->tree, path);
        if (entry)
            list_add_once(&entries, entry);
    }
    return entries;
}

/* First all that the finding names at once, then each alone. */
static void propose_for_entries(struct fix_request *request,
                                void (*mend)(struct fix_request *, struct repair *, struct file *))
{
    struct file_list entries = entries_of(request);
    struct repair *all = repair_begin(request);
    LIST_EACH(struct file, entry, &entries)
        mend(request, all, entry);
    LIST_EACH(const struct file_change, change, &all->changes)
        if (all->changes.count > 1)
            list_add(&repair_begin(request)->changes, change);
}

void propose_soname_links(struct fix_request *request)
{
    enum name_state where = request->fixup->where;
    propose_for_entries(request, where == NAME_ABSENT     ? link_where_absent
                                 : where == NAME_DANGLING ? link_where_dangling
                                                          : link_where_copy);
}

/* A package's link is a sign that its file was lost, and reinstalling brings that back. */
static void remove_if_dangling(struct fix_request *request, struct repair *repair,
                               struct file *link)
{
    if (entry_dangles(link) &&
        knowledge_library_of_file(request->inventory->knowledge, link->name) &&
        !package_owning(request->inventory, link))
        repair_remove(repair, link);
}

void propose_dangling_removal(struct fix_request *request)
{
    propose_for_entries(request, remove_if_dangling);
}

void propose_stale_removal(struct fix_request *request)
{
    struct file_list stale = stale_links(request->inventory, request->context->journals);
    struct file_list entries = entries_of(request);
    struct repair *repair = repair_begin(request);
    LIST_EACH(const struct file, entry, &entries)
        LIST_EACH(const struct file, link, &stale)
            if (link->parent == entry->parent && list_has(&stale, entry))
                repair_remove(repair, link);
}

static void remove_if_misnamed(struct fix_request *request, struct repair *repair,
                               struct file *entry)
{
    struct file *file = file_follow(entry);
    if (file_is(file, FILE_REGULAR) &&
        name_misleads(request->inventory->knowledge, entry->name, elf_of(file)))
        repair_remove(repair, entry);
}

void propose_setting_aside(struct fix_request *request)
{
    propose_for_entries(request, remove_if_misnamed);
}
