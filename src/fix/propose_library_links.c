/* Repairs that put a library where a consumer looks for it. */
#include "fix/proposers.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

enum { RELEASE_PARTS = 3 };

static unsigned major_of(const struct library_file *library)
{
    return soname_version(library->elf->soname).part[0];
}

/* For each member of the library's family and major, the entry that best stands for it. */
static struct file_list family_in(const struct fix_request *request,
                                  const struct library_directory *source,
                                  const struct library_file *library)
{
    struct file_list members = {0};
    LIST_EACH(struct file, entry, &source->entries) {
        const struct library_file *other = library_file_of(request->inventory, entry);
        if (!library->library->family || !library_file_is_usable(other, library->elf) ||
            !other->elf->soname || !text_equal(other->library->family, library->library->family) ||
            major_of(other) != major_of(library))
            continue;
        const struct file *member =
            entry_with_soname(request->check.process, source->directory, other->elf->soname);
        if (member)
            list_add_once(&members, member);
    }
    return members;
}

/* One soname may be built for several CUDA majors, as cuDNN's is. */
static bool suits_cuda(const struct fix_request *request, const struct file_list *entries)
{
    struct version cuda = version_cut(process_cuda(request->check.process), 1);
    LIST_EACH(struct file, entry, entries) {
        const struct library_file *library = library_file_of(request->inventory, entry);
        if (library && !library->library->driver &&
            !version_agrees(cuda, version_cut(library->cuda, 1)))
            return false;
    }
    return true;
}

struct file_list library_with_family(struct fix_request *request,
                                     const struct library_directory *source, const char *soname)
{
    struct file_list entries = {0};
    struct file *entry = entry_with_soname(request->check.process, source->directory, soname);
    if (!entry || !text_equal(elf_of(file_follow(entry))->soname, soname))
        return entries;
    const struct library_file *library = library_file_of(request->inventory, entry);
    if (library)
        entries = family_in(request, source, library);
    list_add_once(&entries, entry);
    if (suits_cuda(request, &entries))
        return entries;
    repair_begin(request)->obstacle = text_format("%s was built for another CUDA major than %s",
                                                  entry->path, subject_of(request->check.consumer));
    return (struct file_list){0};
}

static const char *soname_of(struct file *entry)
{
    return path_name(elf_of(file_follow(entry))->soname);
}

static void propose_family_from(struct fix_request *request, const struct load *load,
                                const struct library_directory *source)
{
    struct file_list entries = library_with_family(request, source, load->name);
    struct file_list directories =
        entries.count ? destinations(request, load->requester, source, request->fixup->into)
                      : entries;
    if (entries.count && !directories.count && source->environment &&
        request->fixup->into != REACH_SYSTEM)
        repair_begin(request)->obstacle =
            text_format("%s searches no directory of the environment, so a link has no place",
                        object_name(load->requester));
    LIST_EACH(struct file, directory, &directories) {
        struct repair *repair = repair_begin(request);
        LIST_EACH(struct file, entry, &entries)
            repair_link_if_free(repair, directory, soname_of(entry), entry);
    }
}

void propose_family_links(struct fix_request *request)
{
    if (!request->check.process || request->check.consumer->kind == CONSUMER_SYSTEM)
        return;
    struct library_directory_list sources = source_directories(request);
    LIST_EACH(const struct load, load, &request->finding->loads)
        LIST_EACH(const struct library_directory, source, &sources)
            /* A load that succeeds in some load orders does not justify a system-wide link. */
            if ((load->failure == FAILURE_NOT_FOUND || request->fixup->into != REACH_SYSTEM) &&
                !strchr(load->name, '/'))
                propose_family_from(request, load, source);
}

static struct file *entry_opened(const struct fix_request *request, const struct object *object)
{
    return tree_find_entry(request->inventory->tree, object->load->opened_as);
}

/* The target for a bare lib*.so: the copy already loaded, else the soname for the consumer's CUDA,
 * else the only soname on disk. */
static struct file *meaning_of_bare(struct fix_request *request, const struct library *library)
{
    const struct object *loaded = process_find(request->check.process, library);
    if (loaded && loaded->load)
        return loaded->library->is_stub ? NULL : entry_opened(request, loaded);
    const char *wanted = consumer_soname(request->inventory, request->check.consumer, library);
    struct library_directory_list sources = source_directories(request);
    struct file_list found = {0};
    struct string_list sonames = {0};
    LIST_EACH(const struct library_directory, source, &sources)
        LIST_EACH(struct file, entry, &source->entries) {
            if (library->driver ||
                knowledge_library_of_file(request->inventory->knowledge, entry->name) != library ||
                (wanted && !text_equal(entry->name, wanted)))
                continue;
            const struct library_file *file = library_file_of(request->inventory, entry);
            if (library_file_is_usable(file, &request->check.process->platform->machine) &&
                text_equal(file->elf->soname, entry->name) &&
                list_add_text_once(&sonames, entry->name))
                list_add(&found, entry);
        }
    return found.count == 1 && suits_cuda(request, &found) ? list_first(&found) : NULL;
}

/* Beside the soname is where the linker and the library's own packages expect it. */
static void propose_bare_link(struct fix_request *request, const struct load *load,
                              struct file *entry)
{
    const struct library_directory *source =
        inventory_add_directory(request->inventory, entry->parent->path, false);
    struct file_list directories = {0};
    list_add(&directories, entry->parent);
    for (int reach = REACH_SEARCH_PATH; reach <= REACH_SYSTEM; reach++) {
        struct file_list more =
            destinations(request, load->requester, source, (enum link_reach)reach);
        LIST_EACH(const struct file, directory, &more)
            list_add_once(&directories, directory);
    }
    LIST_EACH(struct file, directory, &directories)
        repair_link_if_free(repair_begin(request), directory, load->name, entry);
}

void propose_bare_links(struct fix_request *request)
{
    LIST_EACH(const struct load, load, &request->finding->loads) {
        const struct library *library =
            knowledge_library_of_file(request->inventory->knowledge, load->name);
        if (!request->check.process || !library || load->failure != FAILURE_NOT_FOUND ||
            !text_equal(load->name, text_format("lib%s.so", library->record.name)))
            continue;
        struct file *entry = meaning_of_bare(request, library);
        if (entry)
            propose_bare_link(request, load, entry);
    }
}

/* Whether it asks for its parts by their fully versioned names first. */
static bool asks_by_release(const struct library_file *front)
{
    LIST_EACH(const struct step, step, &front->library->opens)
        LIST_EACH(const char, form, &step->dlopen)
            if (strstr(form, "{series}") && range_admits(step->versions, front->version))
                return front->version.count >= RELEASE_PARTS;
    return false;
}

static bool gets_foreign_part(const struct fix_request *request, const struct library_file *front,
                              const struct file_list *own)
{
    struct file_list files = {0};
    LIST_EACH(struct file, entry, own)
        list_add(&files, file_follow(entry));
    LIST_EACH(const struct load, load, &request->finding->loads) {
        const struct library_file *got = load->object ? load->object->library : NULL;
        if (got && got->library != front->library &&
            text_equal(got->library->family, front->library->family) &&
            !list_has(&files, got->file))
            return true;
    }
    return false;
}

/* The family's parts in `source`. Empty unless all are of the front library's release. */
static struct file_list parts_of_release(const struct fix_request *request,
                                         const struct library_directory *source,
                                         const struct library_file *front)
{
    struct file_list members = family_in(request, source, front), parts = {0}, none = {0};
    bool is_proved = false;
    LIST_EACH(struct file, entry, &members) {
        const struct library_file *member = library_file_of(request->inventory, entry);
        if (!version_agrees(member->version, front->version))
            return none;
        is_proved = is_proved || member->version.count >= RELEASE_PARTS;
        if (member->library != front->library)
            list_add(&parts, entry);
    }
    return is_proved && suits_cuda(request, &parts) ? parts : none;
}

static void propose_pins_from(struct fix_request *request, struct object *front,
                              const struct library_directory *source)
{
    struct file_list parts = parts_of_release(request, source, front->library);
    if (!parts.count || !gets_foreign_part(request, front->library, &parts))
        return;
    const char *release = version_text(version_cut(front->library->version, RELEASE_PARTS));
    struct file_list directories = destinations(request, front, source, REACH_SEARCH_PATH);
    for (int beside = 1; beside >= 0; beside--)
        LIST_EACH(struct file, directory, &directories) {
            if ((directory == entry_opened(request, front)->parent) != beside)
                continue;
            struct repair *repair = repair_begin(request);
            LIST_EACH(struct file, entry, &parts)
                repair_link_if_free(repair, directory,
                                    text_format("%s.so.%s", soname_stem(soname_of(entry)), release),
                                    entry);
        }
}

void propose_pins(struct fix_request *request)
{
    if (!request->check.process)
        return;
    LIST_EACH(struct object, front, &request->check.process->objects) {
        const struct library_file *library = front->library;
        if (!library || !front->load || !asks_by_release(library) ||
            knowledge_front(request->inventory->knowledge, library->library) != library->library)
            continue;
        struct library_directory_list sources = {0}, others = source_directories(request);
        list_add(&sources,
                 inventory_add_directory(request->inventory, library->file->parent->path, false));
        LIST_EACH(const struct library_directory, source, &others)
            list_add_once(&sources, source);
        LIST_EACH(const struct library_directory, source, &sources)
            propose_pins_from(request, front, source);
    }
}
