#include "knowledge/knowledge.h"

#include "base/text.h"

#include <string.h>

enum { HASH_DIGITS = 8, LONGEST_NAME = 96 };

static const char *suffix_start(const char *file_name)
{
    const char *at = strstr(file_name, ".so");
    while (at && at[3] != '\0' && at[3] != '.')
        at = strstr(at + 1, ".so");
    return at;
}

struct version soname_version(const char *file_name)
{
    const char *suffix = file_name ? suffix_start(file_name) : NULL;
    return version_parse(suffix ? text_after(suffix, ".so.") : NULL);
}

const char *soname_stem(const char *file_name)
{
    const char *suffix = suffix_start(file_name);
    return suffix ? text_slice(file_name, (size_t)(suffix - file_name)) : file_name;
}

const struct library *knowledge_library(const struct knowledge *knowledge, const char *name)
{
    return name ? map_get(&knowledge->library_by_name, name) : NULL;
}

const struct library *knowledge_library_of_file(const struct knowledge *knowledge,
                                                const char *file_name)
{
    const char *start = file_name ? text_after(file_name, "lib") : NULL;
    const char *suffix = start ? suffix_start(start) : NULL;
    if (!suffix || suffix - start >= LONGEST_NAME)
        return NULL;
    /* A backup such as libcudnn.so.8.bak is not a library. */
    if (suffix[3] && suffix[4 + strspn(suffix + 4, "0123456789.")])
        return NULL;
    char name[LONGEST_NAME] = {0};
    size_t length = (size_t)(suffix - start);
    memcpy(name, start, length);
    /* auditwheel adds a hash to the name each time it copies a file: libcudart-d0da41ae.so. */
    while (length > HASH_DIGITS + 1 && strchr("-.", name[length - HASH_DIGITS - 1]) &&
           strspn(name + length - HASH_DIGITS, "0123456789abcdef") == HASH_DIGITS)
        name[length -= HASH_DIGITS + 1] = '\0';
    return knowledge_library(knowledge, name);
}

const struct library *knowledge_library_of_symbol(const struct knowledge *knowledge,
                                                  const char *symbol)
{
    const struct library *best = NULL;
    symbol += strspn(symbol, "_");
    LIST_EACH(const struct library, library, &knowledge->libraries) {
        const char *rest = library->symbols ? text_after(symbol, library->symbols) : NULL;
        if (rest && *rest >= 'A' && *rest <= 'Z' &&
            (!best || strlen(library->symbols) > strlen(best->symbols)))
            best = library;
    }
    return best;
}

const struct family *knowledge_family(const struct knowledge *knowledge,
                                      const struct library *library)
{
    return library && library->family ? record_find(&knowledge->families, library->family) : NULL;
}

const struct library *knowledge_front(const struct knowledge *knowledge,
                                      const struct library *library)
{
    const struct family *family = knowledge_family(knowledge, library);
    return family ? knowledge_library(knowledge, family->front) : library;
}

const char *knowledge_title(const struct knowledge *knowledge, const struct library *library)
{
    const struct family *family = knowledge_family(knowledge, library);
    return family ? family->title : text_or(library->title, library->record.name);
}

const char *knowledge_project_of(const struct knowledge *knowledge, const char *file_name)
{
    LIST_EACH(const struct name_list, project, &knowledge->projects)
        if (text_matches_any(file_name, &project->items))
            return project->record.name;
    return NULL;
}

const struct finding_kind *knowledge_finding(const struct knowledge *knowledge, const char *id)
{
    return record_find(&knowledge->findings, id);
}

struct version toolkit_version(const struct toolkit *toolkit)
{
    return toolkit->version.count ? toolkit->version : version_parse(toolkit->record.name);
}

const struct toolkit *knowledge_toolkit(const struct knowledge *knowledge, struct version cuda)
{
    const struct toolkit *best = NULL;
    LIST_EACH(const struct toolkit, toolkit, &knowledge->toolkits) {
        struct version version = toolkit_version(toolkit);
        if (cuda.count && version.part[0] == cuda.part[0] &&
            (cuda.count == 1 || version.part[1] <= cuda.part[1]))
            best = toolkit;
    }
    return best;
}

const char *knowledge_soname(const struct knowledge *knowledge, const struct library *library,
                             struct version cuda)
{
    const struct toolkit *toolkit = knowledge_toolkit(knowledge, cuda);
    const char *suffix = toolkit ? pairs_get(&toolkit->sonames, library->record.name) : NULL;
    return suffix ? text_format("lib%s.so.%s", library->record.name, suffix) : library->soname;
}

static bool soname_bears_cuda_major(const struct library *library)
{
    LIST_EACH(const struct version_source, evidence, &library->cuda)
        if (evidence->from == VERSION_FROM_SONAME)
            return true;
    return false;
}

struct version knowledge_cuda_of_soname(const struct knowledge *knowledge, const char *soname)
{
    const struct library *library = knowledge_library_of_file(knowledge, soname);
    struct version suffix = soname_version(soname), cuda = {0};
    if (!library || !suffix.count)
        return cuda;
    LIST_EACH(const struct toolkit, toolkit, &knowledge->toolkits) {
        struct version own = version_parse(pairs_get(&toolkit->sonames, library->record.name));
        struct version version = toolkit_version(toolkit);
        if (!own.count || !version_agrees(own, suffix))
            continue;
        if (cuda.count && cuda.part[0] != version.part[0])
            return (struct version){0};
        cuda = cuda.count ? version_cut(cuda, 1) : version;
    }
    return !cuda.count && soname_bears_cuda_major(library) ? version_cut(suffix, 1) : cuda;
}

struct version knowledge_desktop_driver(const struct knowledge *knowledge, struct version driver)
{
    enum { FIRST_DESKTOP_BRANCH = 100 };
    LIST_EACH(const struct toolkit, toolkit, &knowledge->toolkits)
        if (toolkit->jetson && range_admits(toolkit->jetson, driver))
            return toolkit->driver;
    if (driver.part[0] < FIRST_DESKTOP_BRANCH)
        return (struct version){0}; /* a release of Jetson Linux that the table lacks */
    return driver;
}

struct version knowledge_cuda_of_driver(const struct knowledge *knowledge, struct version driver)
{
    driver = knowledge_desktop_driver(knowledge, driver);
    struct version cuda = {0};
    const struct toolkit *newest = list_last(&knowledge->toolkits);
    LIST_EACH(const struct toolkit, toolkit, &knowledge->toolkits)
        if (toolkit->branch <= driver.part[0] && driver.part[0] <= newest->branch)
            cuda = toolkit_version(toolkit);
    return cuda;
}

const struct chip *knowledge_chip(const struct knowledge *knowledge, const char *pci_id,
                                  const char **name)
{
    LIST_EACH(const struct chip, chip, &knowledge->chips)
        if ((*name = pairs_get(&chip->devices, pci_id))) {
            *name = **name ? *name : NULL;
            return chip;
        }
    return NULL;
}

const struct release *framework_release(const struct framework *framework, struct version version)
{
    LIST_EACH(const struct release, release, &framework->releases)
        if (range_admits(release->versions, version))
            return release;
    return NULL;
}

const struct build *release_build(const struct release *release, struct version cuda)
{
    if (!release)
        return NULL;
    if (!cuda.count)
        return release->builds.count == 1 ? list_first(&release->builds) : NULL;
    LIST_EACH(const struct build, build, &release->builds)
        if (version_agrees(build_cuda(build), cuda))
            return build;
    return NULL;
}

struct version build_version(const struct build *build, const char *name)
{
    const struct open_key *key = record_find(&build->versions, name);
    return version_parse(key ? key->value : NULL);
}

struct version build_cuda(const struct build *build)
{
    return build_version(build, "cuda");
}

struct library_list build_libraries(const struct knowledge *knowledge, const struct build *build)
{
    struct library_list libraries = {0};
    LIST_EACH(const struct open_key, key, &build->versions)
        if (!text_equal(key->record.name, "cuda"))
            list_add(&libraries, knowledge_library(knowledge, key->record.name));
    return libraries;
}

void facts_set_cuda(struct pair_list *facts, struct version cuda)
{
    pairs_set(facts, "cuda", version_text(cuda));
    pairs_set(facts, "cuda_major", version_text(version_cut(cuda, 1)));
    if (cuda.count < 2)
        return;
    pairs_set(facts, "cuda_minor", text_format("%u", cuda.part[1]));
    pairs_set(facts, "cuda_xy", text_format("%u%u", cuda.part[0], cuda.part[1]));
}
