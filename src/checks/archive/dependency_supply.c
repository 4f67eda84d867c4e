#include "checks/archive/dependency_supply.h"

#include "base/memory.h"
#include "base/pattern.h"
#include "base/text.h"
#include "inventory/packages.h"
#include "knowledge/package_names.h"

#include <limits.h>

struct want {
    const struct knowledge *knowledge;
    const struct relation_list *dependencies;
    const struct library *library, *front;
    const char *soname;
    struct version number; /* of the soname */
    struct version cuda;
};

static const struct package_archive *archive_named(const struct package_archive_list *archives,
                                                   const char *name)
{
    LIST_EACH(const struct package_archive, archive, archives) {
        if (archive->name && text_equal(distribution_name(archive->name), distribution_name(name)))
            return archive;
        LIST_EACH(const struct relation, provided, &archive->provides)
            if (text_equal(provided->name, name))
                return archive;
    }
    return NULL;
}

struct relation_list supply_dependencies(const struct package_archive_list *archives,
                                         const struct package_archive *archive)
{
    struct package_archive_list reached = {0};
    struct relation_list outside = {0};
    list_add(&reached, archive);
    LIST_EACH(const struct package_archive, dependent, &reached)
        LIST_EACH(const struct relation, relation, &dependent->depends) {
            const struct package_archive *inside = archive_named(archives, relation->name);
            if (inside)
                list_add_once(&reached, inside);
            else
                list_add(&outside, relation);
        }
    return outside;
}

struct version soname_major_in_name(const char *name, const struct library *library)
{
    const char *stem = distribution_name(library->record.name);
    return version_parse(pattern_find(text_format("^(lib)?%s(lt)?([0-9]+)", stem), name));
}

static bool is_listed(const struct want *want, const char *list_name, const char *name)
{
    return text_matches_any(name, knowledge_list(want->knowledge, list_name));
}

static bool is_own_package(const struct want *want, const char *name)
{
    const char *stems[] = {want->front->record.name, want->front->wheel_dir};
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (stems[i] &&
            pattern_find(text_format("(^|-|^lib)%s([-0-9]|$)", distribution_name(stems[i])), name))
            return true;
    return text_matches_any(name, &want->front->owners);
}

/* A range may be spread over several declarations: "cuda>=12", "cuda<13". */
static struct relation merged(const struct want *want, const struct relation *relation)
{
    struct relation range = *relation;
    LIST_EACH(const struct relation, other, want->dependencies)
        if (relation->kind != DEPENDENCY_OPTIONAL && other->kind != DEPENDENCY_OPTIONAL &&
            text_equal(other->name, relation->name)) {
            range.lowest = MAX_OF(range.lowest, other->lowest);
            range.highest = MIN_OF(range.highest, other->highest);
        }
    return range.lowest <= range.highest ? range : *relation;
}

/* How the toolkits of these CUDA majors serve the soname. */
static enum supply supply_of_toolkits(const struct want *want, unsigned lowest, unsigned highest)
{
    struct version proven = knowledge_cuda_of_soname(want->knowledge, want->soname);
    if (proven.count)
        return proven.part[0] < lowest || proven.part[0] > highest ? SUPPLY_WRONG
               : lowest == highest                                 ? SUPPLY_HOLDS
                                                                   : SUPPLY_LOOSE;
    bool some_fit = false, some_differ = false;
    LIST_EACH(const struct toolkit, toolkit, &want->knowledge->toolkits) {
        struct version cuda = toolkit_version(toolkit);
        const char *soname = knowledge_soname(want->knowledge, want->library, cuda);
        if (!soname || cuda.part[0] < lowest || cuda.part[0] > highest)
            continue;
        bool fits = version_agrees(soname_version(soname), want->number);
        some_fit = some_fit || fits;
        some_differ = some_differ || !fits;
    }
    if (some_differ && !some_fit)
        return SUPPLY_WRONG;
    return lowest != highest && (some_differ || highest == UINT_MAX) ? SUPPLY_LOOSE : SUPPLY_HOLDS;
}

static enum supply supply_of_pin(const struct want *want)
{
    LIST_EACH(const struct relation, relation, want->dependencies)
        if (is_listed(want, "cuda-version-packages", relation->name)) {
            struct relation range = merged(want, relation);
            return supply_of_toolkits(want, range.lowest, range.highest);
        }
    return SUPPLY_LOOSE;
}

/* A library's own packages are numbered by its soname. */
static enum supply supply_of_own(const struct want *want, const struct relation *range,
                                 bool in_toolkit)
{
    unsigned major = want->number.part[0];
    struct version named = soname_major_in_name(range->name, want->front);
    if (text_equal(want->library->soname, want->soname) || want->library->free_major)
        return SUPPLY_HOLDS;
    if (named.count)
        return named.part[0] == major ? SUPPLY_HOLDS : SUPPLY_WRONG;
    if (major < range->lowest || major > range->highest)
        return SUPPLY_WRONG;
    if (range->lowest == range->highest)
        return SUPPLY_HOLDS;
    return in_toolkit ? supply_of_pin(want) : SUPPLY_LOOSE;
}

static enum supply supply_of_soname(const struct want *want, const char *declared)
{
    if (knowledge_library_of_file(want->knowledge, declared) != want->library)
        return SUPPLY_NONE;
    if (!version_agrees(soname_version(declared), want->number))
        return SUPPLY_WRONG;
    return soname_version(declared).count ? SUPPLY_HOLDS : SUPPLY_LOOSE;
}

/* The toolkit's wheel holds nothing itself: each of its extras brings one library. */
static bool extras_bring(const struct want *want, const struct relation *relation)
{
    const char *library = want->front->record.name;
    struct string_list extras = text_words(relation->extras, ", ");
    LIST_EACH(const char, extra, &extras)
        if (text_equal(extra, "all") || text_equal(extra, distribution_name(library)) ||
            is_listed(want, text_format("suppliers-of-%s", library),
                      text_format("%s:%s", relation->name, extra)))
            return true;
    return !relation->extras || !is_listed(want, "wheels-of-extras", relation->name);
}

static enum supply supply_of(const struct want *want, const struct relation *relation)
{
    const char *name = relation->name, *library = want->front->record.name;
    if (name_is_shared_object(name))
        return supply_of_soname(want, name);
    bool in_toolkit = is_listed(want, "toolkit-libraries", library);
    bool is_toolkit =
        in_toolkit && is_listed(want, "toolkit-packages", name) && extras_bring(want, relation);
    bool is_own = !is_toolkit && is_own_package(want, name);
    if (!is_toolkit && !is_own && !is_listed(want, "suppliers-of-everything", name) &&
        !is_listed(want, text_format("suppliers-of-%s", library), name))
        return SUPPLY_NONE;
    if (!want->number.count)
        return SUPPLY_HOLDS;
    unsigned cuda = knowledge_cuda_major_in_name(want->knowledge, name);
    if (cuda && in_toolkit)
        return supply_of_toolkits(want, cuda, cuda);
    if (cuda && want->cuda.count && want->cuda.part[0] != cuda)
        return SUPPLY_WRONG;
    struct relation range = merged(want, relation);
    if (is_own)
        return supply_of_own(want, &range, in_toolkit);
    enum supply supply =
        is_toolkit ? supply_of_toolkits(want, range.lowest, range.highest) : SUPPLY_HOLDS;
    return supply == SUPPLY_LOOSE ? supply_of_pin(want) : supply;
}

struct offer supply_offer(const struct knowledge *knowledge,
                          const struct relation_list *dependencies, const char *soname,
                          struct version cuda)
{
    const struct library *library = knowledge_library_of_file(knowledge, soname);
    struct offer best = {SUPPLY_NONE, NULL};
    if (!library)
        return best;
    struct want want = {
        knowledge, dependencies,           library, knowledge_front(knowledge, library),
        soname,    soname_version(soname), cuda};
    LIST_EACH(const struct relation, relation, dependencies) {
        enum supply supply =
            relation->kind == DEPENDENCY_CONSTRAINT ? SUPPLY_NONE : supply_of(&want, relation);
        if (supply > best.supply)
            best = (struct offer){supply, relation};
    }
    return best;
}
