/* Remedies that install NVIDIA's libraries with the system's package manager. */
#include "checks/remedies.h"

#include "base/text.h"
#include "inventory/repositories.h"
#include "knowledge/package_names.h"

struct offer {
    const char *name;  /* NULL if there is none */
    const char *first; /* what must be done before, or NULL */
    bool is_listed;    /* in apt's lists as they are */
};

static const char *version_note(const char *range)
{
    return range ? text_format(" (version %s)", range) : "";
}

static struct string_list of_cuda(const struct check_context *check,
                                  const struct string_list *sonames, bool wanted)
{
    struct string_list chosen = {0};
    LIST_EACH(const char, soname, sonames)
        if ((knowledge_library_of_file(check->knowledge, soname) != NULL) == wanted)
            list_add(&chosen, soname);
    return chosen;
}

struct remedy *remedy_without_package(const struct check_context *check,
                                      const struct string_list *sonames, struct version cuda,
                                      const char *range)
{
    struct string_list own = of_cuda(check, sonames, true);
    if (!own.count)
        return remedy_other_libraries(check, sonames);
    return remedy_by_hand("install the package that provides %s%s%s", text_enumerate(&own, 3),
                          version_note(range),
                          cuda.count ? text_format(" for CUDA %s", version_text(cuda)) : "");
}

/* Any minor has the soname. The wanted one comes first, then the later ones, then the earlier. */
static struct version_list releases_to_try(const struct knowledge *knowledge, struct version cuda)
{
    struct version_list releases = {0}, earlier = {0};
    const struct toolkit *wanted = knowledge_toolkit(knowledge, cuda);
    if (cuda.count == 1 && wanted)
        cuda = toolkit_version(wanted);
    list_add_copy(&releases, &cuda);
    LIST_EACH(const struct toolkit, toolkit, &knowledge->toolkits) {
        struct version other = toolkit_version(toolkit);
        if (cuda.count && other.part[0] == cuda.part[0])
            list_add_copy(version_compare(other, cuda) > 0 ? &releases : &earlier, &other);
    }
    for (size_t i = earlier.count; i-- > 0;)
        list_add(&releases, earlier.items[i]);
    return releases;
}

static struct offer listed_offer(const struct repositories *repositories,
                                 struct package_query query, const char *own_name)
{
    const struct knowledge *knowledge = repositories->inventory->knowledge;
    struct version_list releases = releases_to_try(knowledge, query.cuda);
    LIST_EACH(const struct version, cuda, &releases) {
        query.cuda = *cuda;
        const char *name = knowledge_package(knowledge, query).name;
        if (name && repositories_list(repositories, name, false))
            return (struct offer){name, NULL, true};
    }
    if (own_name && repositories_list(repositories, own_name, false))
        return (struct offer){own_name, NULL, true};
    return (struct offer){0};
}

static struct offer nvidia_offer(const struct repositories *repositories,
                                 struct package_query query)
{
    const struct knowledge *knowledge = repositories->inventory->knowledge;
    const struct linux_release *release = repositories->release;
    struct offer offer = {0};
    if (repositories->has_nvidia_list)
        return offer;
    struct version_list releases = releases_to_try(knowledge, query.cuda);
    LIST_EACH(const struct version, cuda, &releases) {
        query.cuda = *cuda;
        if (!offer.name && (!release || !cuda->count || range_admits(release->nvidia_cuda, *cuda)))
            offer.name = knowledge_package(knowledge, query).name;
    }
    if (repositories->has_nvidia)
        return offer;
    offer.first = "add NVIDIA's CUDA repository";
    if (release && release->repository)
        offer.first =
            text_format("%s (https://developer.download.nvidia.com/compute/cuda/repos/%s)",
                        offer.first, release->repository);
    return offer;
}

static struct offer distribution_offer(const struct repositories *repositories,
                                       const struct library *library, const char *soname)
{
    const struct knowledge *knowledge = repositories->inventory->knowledge;
    const struct linux_release *release = repositories->release;
    if (!release || !release->component || library->soname || library->free_major ||
        !text_equal(knowledge_soname(knowledge, library, release->cuda), soname))
        return (struct offer){0};
    struct offer offer = {.name = debian_package_of(soname)};
    if (!repositories_have_component(repositories, release->component))
        offer.first = text_format("enable the %s component in apt's sources", release->component);
    return offer;
}

/* Arch has one release of everything. */
static struct offer pacman_offer(const struct repositories *repositories,
                                 struct package_query query)
{
    const struct linux_release *release = repositories->release;
    const char *name = knowledge_package(repositories->inventory->knowledge, query).name;
    if (name && release && list_has_text(&release->for_that_cuda, name) &&
        !version_agrees(version_cut(query.cuda, 1), release->cuda))
        return (struct offer){0};
    return (struct offer){.name = name};
}

/* A distribution has one version, so it cannot serve a `range` that the present file fails. */
static struct offer best_offer(const struct repositories *repositories, struct package_query query,
                               const char *soname, const char *range)
{
    if (repositories->manager == MANAGER_PACMAN)
        return pacman_offer(repositories, query);
    struct offer offer =
        listed_offer(repositories, query, range ? NULL : debian_package_of(soname));
    if (!offer.name && repositories->has_nvidia)
        offer = nvidia_offer(repositories, query);
    if (!offer.name && !range && repositories->manager == MANAGER_DPKG)
        offer = distribution_offer(repositories, query.library, soname);
    if (!offer.name)
        offer = nvidia_offer(repositories, query);
    return offer;
}

static struct package_query query_for(const struct check_context *check, const char *soname,
                                      struct version cuda, enum manager manager)
{
    struct package_query query = {knowledge_library_of_file(check->knowledge, soname), manager,
                                  knowledge_cuda_of_soname(check->knowledge, soname),
                                  soname_version(soname).part[0]};
    if (cuda.count && version_agrees(query.cuda, cuda))
        query.cuda = cuda;
    /* Some sonames span two majors; the later one has whatever the earlier had. */
    bool is_open = !query.cuda.count && !query.library->soname;
    LIST_EACH(const struct toolkit, toolkit, &check->knowledge->toolkits) {
        struct version release = toolkit_version(toolkit);
        if (is_open &&
            text_equal(knowledge_soname(check->knowledge, query.library, release), soname))
            query.cuda = version_cut(release, 1);
    }
    return query;
}

bool system_offers_now(const struct check_context *check, const struct string_list *sonames,
                       struct version cuda, const char *range, enum manager manager)
{
    struct repositories repositories = repositories_read(check->model->inventory, manager);
    struct string_list own = of_cuda(check, sonames, true);
    LIST_EACH(const char, soname, &own) {
        struct offer offer =
            best_offer(&repositories, query_for(check, soname, cuda, manager), soname, range);
        if (!offer.name || offer.first)
            return false;
    }
    return true;
}

static struct remedy *not_offered(const struct check_context *check,
                                  const struct string_list *sonames, struct package_query query,
                                  const char *range)
{
    const char *titles = text_format("%s%s", text_enumerate(sonames, 3), version_note(range));
    if (!query.cuda.count || !knowledge_package(check->knowledge, query).name)
        return remedy_without_package(check, sonames, query.cuda, range);
    return remedy_by_hand(
        "install %s for CUDA %u from NVIDIA's own installer, conda-forge or a wheel, and put it on the search path: no repository for this system has it",
        titles, query.cuda.part[0]);
}

static void add_part(struct remedy *remedy, const struct remedy *more)
{
    remedy_explained(remedy, "%s, and %s", remedy->summary, more->summary);
    remedy_merge(remedy, more);
}

struct remedy *remedy_system_install(const struct check_context *check,
                                     const struct string_list *sonames, struct version cuda,
                                     const char *range, enum manager manager)
{
    struct string_list own = of_cuda(check, sonames, true), others = of_cuda(check, sonames, false);
    if (!own.count)
        return remedy_other_libraries(check, &others);
    struct repositories repositories = repositories_read(check->model->inventory, manager);
    struct action action = {.kind = ACTION_INSTALL, .installer.manager = manager};
    struct string_list steps = {0}, unoffered = {0};
    LIST_EACH(const char, soname, &own) {
        struct offer offer =
            best_offer(&repositories, query_for(check, soname, cuda, manager), soname, range);
        if (!offer.name) {
            list_add(&unoffered, soname);
            continue;
        }
        list_add_text_once(&action.packages, offer.name);
        if (offer.first)
            list_add_text_once(&steps, offer.first);
        action.installer.updates_lists |= manager == MANAGER_DPKG && !offer.is_listed;
    }
    if (!action.packages.count)
        return not_offered(check, &own, query_for(check, list_first(&own), cuda, manager), range);
    struct remedy *remedy = remedy_of(action);
    if (range)
        remedy_explained(remedy, "%s%s", remedy->summary, version_note(range));
    if (steps.count)
        remedy_explained(remedy, "first %s, then %s", text_join(&steps, " and "), remedy->summary);
    if (others.count)
        add_part(remedy, remedy_other_libraries(check, &others));
    if (unoffered.count)
        add_part(remedy,
                 not_offered(check, &unoffered,
                             query_for(check, list_first(&unoffered), cuda, manager), range));
    return remedy;
}
