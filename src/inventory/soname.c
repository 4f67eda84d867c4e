#include "inventory/soname.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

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
    /* WSL has a shim under a driver library's name: libnvoptix.so.1 is libnvoptix_loader.so.1. */
    if (named->driver && text_starts(elf->soname, text_format("%s_", soname_stem(name))))
        return false;
    if (named != knowledge_library_of_file(knowledge, elf->soname))
        return true;
    if (version_agrees(promised, real) || promised.part[0] >= FIRST_RELEASE_NUMBER ||
        (named->free_major && promised.count > 1))
        return false;
    return promised.part[0] != real.part[0] || is_table_soname(knowledge, named, name);
}

static bool is_candidate(struct inventory *inventory, struct file *entry)
{
    struct file *file = file_follow(entry);
    if (!file_is(file, FILE_REGULAR) || (file != entry && file->parent == entry->parent))
        return false;
    const struct library_file *library = library_file_of(inventory, entry);
    return elf_is_sound(elf_of(file)) && !(library && library->is_stub) &&
           !name_misleads(inventory->knowledge, entry->name, elf_of(file));
}

/* Remembered, since a directory with many dangling links asks for each of them. */
static const struct file_list *candidates_in(struct inventory *inventory, struct file *directory,
                                             const char *stem)
{
    const char *key = text_format("%s/%s", directory->path, stem);
    struct file_list *candidates = map_get(&inventory->libraries_by_stem, key);
    if (candidates)
        return candidates;
    map_put(&inventory->libraries_by_stem, key, candidates = NEW(struct file_list));
    LIST_EACH(const struct directory_entry, listed, file_list(directory, NULL)) {
        struct file *entry =
            text_starts(listed->name, stem) ? file_find_entry(directory, listed->name) : NULL;
        if (entry && is_candidate(inventory, entry))
            list_add(candidates, entry);
    }
    return candidates;
}

static bool is_better(const struct file *entry, const struct file *other)
{
    if (entry->status.kind != other->status.kind)
        return file_is(entry, FILE_REGULAR);
    return version_compare(soname_version(entry->name), soname_version(other->name)) > 0;
}

struct file *best_entry_for_soname(struct inventory *inventory, struct file *directory,
                                   const char *soname)
{
    struct file *best = NULL;
    LIST_EACH(struct file, entry, candidates_in(inventory, directory, soname_stem(soname)))
        if (!text_equal(entry->name, soname) &&
            text_equal(elf_of(file_follow(entry))->soname, soname) &&
            (!best || is_better(entry, best)))
            best = entry;
    return best;
}

bool soname_names_symbol(const char *file_name, const char *symbol)
{
    if (!text_starts(file_name, "lib"))
        return false;
    const char *name = file_name + strlen("lib");
    name = text_slice(name, strcspn(name, ".-"));
    if (!text_starts(symbol, "_Z"))
        return text_starts(symbol, text_format("%s_", name));
    return text_starts(symbol + strcspn(symbol, "0123456789"),
                       text_format("%zu%s", strlen(name), name));
}
