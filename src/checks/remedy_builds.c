/* Remedies that choose another build of the consumer. */
#include "checks/remedies.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "inventory/origins.h"
#include "inventory/pins.h"
#include "knowledge/build_tables.h"
#include "knowledge/contents.h"
#include "knowledge/package_names.h"
#include "loader/search.h"

#include <string.h>

/* The CUDA of the build that an installer takes when no index is named. Unknown if there is none.
 */
static struct version cuda_on_pypi(const struct check_context *check, const char *name,
                                   struct version version)
{
    const char *arch = profile_of(check->model, check->process).arch;
    LIST_EACH(const struct contents, contents, &check->knowledge->contents) {
        const char *for_cpu = pairs_get(&contents->cpu, arch);
        if (!list_has_text(&contents->pip, name) || (for_cpu && range_admits(for_cpu, version)))
            continue;
        LIST_EACH(const struct pair, pair, &contents->cuda)
            if (range_admits(pair->value, version))
                return version_parse(pair->key);
    }
    return (struct version){0};
}

static const struct release *release_for_host(const struct consumer *add_on, struct version host)
{
    LIST_EACH(const struct release, release, &add_on->framework->releases)
        if (release->host && range_admits(release->host, host))
            return release;
    return NULL;
}

struct remedy *remedy_companion(const struct consumer *add_on, struct version host,
                                struct version cuda)
{
    const struct release *release = release_for_host(add_on, host);
    const char *command = add_on->framework->install;
    struct pair_list facts = {0};
    facts_set_cuda(&facts, cuda);
    if (release)
        pairs_set(&facts, "release", version_text(release_newest(release)));
    /* In lockstep, the newest of the series would require a later patch of the host. */
    const char *same_patch = pairs_get(&add_on->facts, "same_patch");
    if (release && command && host.count > 2 && same_patch && range_admits(same_patch, host) &&
        !strchr(release->host, '>'))
        command = text_replace(command, "{release}.*", text_format("{release}.%u", host.part[2]));
    struct installer pip = installer_for(add_on->environment, MANAGER_PIP);
    struct remedy *remedy = remedy_install_command(command, &facts, &pip);
    if (remedy)
        LIST_EACH(struct action, action, &remedy->actions) {
            action->reinstalls = true;
            list_add(&action->options, "--no-deps");
        }
    return remedy;
}

struct remedy *remedy_companion_of_installed(const struct check_context *check)
{
    const struct consumer *add_on = check->consumer, *host = add_on->host;
    struct remedy *remedy = remedy_companion(add_on, host->number, host->cuda);
    const struct release *release = release_for_host(add_on, host->number);
    bool is_other_release = release && !range_admits(release->versions, add_on->number);
    if (!remedy || !is_other_release || !host->package ||
        strchr(text_or(host->package->version, "+"), '+'))
        return remedy;
    /* The host came from PyPI, which may be the only index within reach. */
    struct version cuda = cuda_on_pypi(check, add_on->name, release_newest(release));
    if (cuda.count > 1 && version_compare(cuda, version_cut(host->cuda, 2)) == 0)
        LIST_EACH(struct action, action, &remedy->actions)
            action->options = list_of_text("--no-deps");
    return remedy;
}

/* Add-ons from the host's own index refuse another build of it, so they are replaced with it. */
static void take_add_ons_along(const struct consumer *host, const struct advice *advice,
                               struct remedy *remedy)
{
    struct action *install = list_first(&remedy->actions);
    if (!host->environment || !action_index(install))
        return;
    LIST_EACH(const struct consumer, add_on, &host->environment->consumers) {
        struct remedy *own = add_on->host == host && add_on->framework
                                 ? remedy_companion(add_on, release_newest(advice->release),
                                                    build_cuda(advice->build))
                                 : NULL;
        const struct action *action = own ? list_first(&own->actions) : NULL;
        if (action && text_equal(action_index(action), action_index(install)))
            list_add_all(&install->packages, &action->packages);
    }
}

/* A wheel from an index comes back the same, so only one that was compiled here is worth
 * rebuilding. PyPI takes no wheel with a bare "linux" tag, unless its file was renamed, and
 * PyTorch's own have a local version. */
static bool was_compiled_here(struct inventory *inventory, const struct package *package)
{
    const char *wheel = tree_text(inventory->tree, path_join(package->record, "WHEEL"));
    return package->version && !strchr(package->version, '+') &&
           strstr(text_or(wheel, ""), "-linux_") &&
           !tree_find(inventory->tree, path_join(package->record, "direct_url.json"));
}

struct remedy *remedy_rebuild_for_host(const struct check_context *check)
{
    const struct consumer *consumer = check->consumer;
    const struct package *package = consumer->package;
    const char *host = consumer_label(consumer->host);
    const struct release *release =
        consumer->framework ? release_for_host(consumer, consumer->host->number) : NULL;
    struct remedy *other = release && !range_admits(release->versions, consumer->number)
                               ? remedy_companion_of_installed(check)
                               : NULL;
    if (other)
        return other;
    /* PyPI has some of PyTorch's wheels, with the local version only in their code. */
    if (strchr(text_or(consumer->version, ""), '+') ||
        !was_compiled_here(check->model->inventory, package))
        return remedy_by_hand("use a build of %s made for %s, or rebuild it from its source",
                              package->name, host);
    struct action action = {
        .kind = ACTION_INSTALL,
        .installer = installer_for(consumer->environment, MANAGER_PIP),
        .reinstalls = true,
        .packages = list_of_text(text_format("%s==%s", package->name, package->version)),
        .options = text_words("--no-deps --no-cache-dir --no-build-isolation", " ")};
    list_add(&action.options, "--no-binary");
    list_add(&action.options, package->name);
    return remedy_explained(
        remedy_of(action),
        "use a build of %s made for %s; or, if the index has its source, rebuild it", package->name,
        host);
}

static bool requires_one_of(const struct requirements *requirements, const struct package *package,
                            const struct string_list *names)
{
    LIST_EACH(const struct requirement, requirement, &requirements->all)
        if (requirement->from == package && list_has_text(names, requirement->name))
            return true;
    return false;
}

/* The framework's distributions that bear another CUDA in their names, such as cupy-cuda13x. An
 * installer would leave them beside the new ones, with which they share files or a plug-in's place.
 */
static struct string_list superseded(const struct check_context *check, const struct advice *advice,
                                     const char *installed)
{
    struct environment *environment = check->consumer->environment;
    struct string_list names = {0};
    struct package_list others = {0};
    for (size_t i = 0; environment && i < environment->sites.count; i++)
        LIST_EACH(struct package, package, &environment->sites.items[i]->distributions) {
            if (!text_matches_any(package->name, &advice->framework->distributions) ||
                text_equal(package->name, installed))
                continue;
            unsigned major = knowledge_cuda_major_in_name(check->knowledge, package->name);
            if (major && major != build_cuda(advice->build).part[0])
                list_add_text_once(&names, package->name);
            else
                list_add(&others, package);
        }
    LIST_EACH(const struct package, package, &others)
        if (names.count &&
            requires_one_of(environment_requirements(check->model->inventory, environment), package,
                            &names))
            list_add_text_once(&names, package->name);
    return names;
}

static struct remedy *remedy_of_advice(const struct check_context *check,
                                       const struct advice *advice, const char *command,
                                       bool is_same_release)
{
    const struct consumer *consumer = check->consumer;
    struct installer pip = installer_for(consumer->environment, MANAGER_PIP);
    struct remedy *remedy = remedy_install_command(command, NULL, &pip);
    struct action *install = remedy ? list_first(&remedy->actions) : NULL;
    if (!install || !install->packages.count)
        return remedy;
    /* pip takes another build of the same release as installed, unless the version names it. */
    install->reinstalls = is_same_release && !strchr(list_first(&install->packages), '+');
    if (advice->framework == consumer->framework)
        take_add_ons_along(consumer, advice, remedy);
    struct action removal = {
        .kind = ACTION_UNINSTALL,
        .installer = pip,
        .packages = superseded(check, advice, requirement_name(list_first(&install->packages)))};
    if (!removal.packages.count)
        return remedy;
    install->reinstalls = false;
    return remedy_then(remedy_of(removal), *install);
}

/* The release that an installer would take, or NULL. */
static const struct release *newest_admitted(const struct framework *framework,
                                             const struct relation *wanted)
{
    if (wanted->exact)
        return framework_release(framework, version_parse(wanted->exact));
    const struct release *best = NULL;
    LIST_EACH(const struct release, release, &framework->releases)
        if (relation_admits(wanted, text_format("%s.0", version_text(release_newest(release)))) &&
            (!best || version_compare(release_newest(release), release_newest(best)) > 0))
            best = release;
    return best;
}

struct remedy *remedy_pinned_build(const struct check_context *check,
                                   const struct requirement *requirement, struct version cuda)
{
    const struct consumer *host = check->consumer;
    struct remedy *plain = remedy_meet(host->environment, requirement);
    const char *text = list_first(&list_first(&plain->actions)->packages);
    const struct relation *wanted = wanted_of(MANAGER_PIP, text);
    if (!host->framework || host->cpu_only || !wanted || strchr(text, '+'))
        return plain;
    const struct release *release = newest_admitted(host->framework, wanted);
    if (!release || !strstr(text_or(host->framework->install, ""), "--index-url"))
        return plain;
    struct version usual = cuda_on_pypi(check, requirement->name, release_newest(release));
    struct machine_profile machine = profile_of(check->model, check->process);
    struct advice best = {0};
    bool has_that_cuda = false;
    LIST_EACH(const struct build, build, &release->builds) {
        struct advice other =
            advice_on(check->knowledge, host->framework, release, build, &machine);
        if (!version_agrees(version_cut(cuda, 1), build_cuda(build)))
            continue;
        has_that_cuda = true;
        if (other.fit != FIT_NONE && version_compare(usual, build_cuda(build)) == 0)
            return plain;
        if (other.fit != FIT_NONE && other.fit >= best.fit)
            best = other;
    }
    if (!has_that_cuda)
        return plain;
    if (!best.build)
        return remedy_by_hand(
            "use a build of %s made for %s: no build of %s for its CUDA suits this driver and GPU",
            requirement->from->name, consumer_label(host), text);
    struct remedy *remedy = remedy_install_command(advice_command(&best), NULL,
                                                   &list_first(&plain->actions)->installer);
    if (!remedy || !remedy->actions.count)
        return plain;
    struct action action = *list_first(&remedy->actions);
    if (wanted->exact)
        action.packages = list_of_text(text);
    return remedy_of(action);
}

/* The table of an installed package that pins its host, if the consumer is that package, a part of
 * it or the host. The two can be changed only together. */
static const struct framework *dependent_table(const struct check_context *check)
{
    const struct consumer *consumer = check->consumer;
    if (!consumer->environment || !consumer->package)
        return NULL;
    LIST_EACH(const struct framework, table, &check->knowledge->dependents) {
        bool is_part = build_table_called(check->knowledge, consumer->package->name) == table;
        const struct package *package =
            environment_package(consumer->environment, table->record.name);
        bool is_host = text_equal(table->host, consumer->name) && package &&
                       list_first(&table->releases)->builds.count;
        if (package && (is_part || is_host))
            return table;
    }
    return NULL;
}

/* `cuda` asks for a build of the installed release for that major; unknown takes any that fits. */
static struct remedy *dependent_build(const struct check_context *check,
                                      const struct framework *table, struct version cuda)
{
    const struct consumer *consumer = check->consumer;
    struct machine_profile machine = profile_of(check->model, check->process);
    table = build_table_for(check->knowledge, table, machine.arch);
    struct version installed =
        version_parse(environment_package(consumer->environment, table->record.name)->version);
    const struct release *own = framework_release(table, installed);
    struct advice advice = {0};
    for (size_t i = 0; own && i < own->builds.count; i++) {
        struct advice other =
            advice_on(check->knowledge, table, own, own->builds.items[i], &machine);
        bool is_for_cuda = version_agrees(version_cut(cuda, 1), build_cuda(other.build));
        bool is_exact = cuda.count && version_agrees(cuda, build_cuda(other.build));
        if (is_for_cuda && other.fit != FIT_NONE && (is_exact || other.fit > advice.fit))
            advice = other;
        if (is_exact && advice.build)
            break;
    }
    if (advice.build)
        return remedy_of_advice(check, &advice, advice_command_for(&advice, installed), true);
    advice = advice_best(check->knowledge, table, NULL, &machine);
    if (advice.release == own || !advice.build ||
        !version_agrees(version_cut(cuda, 1), build_cuda(advice.build)))
        return NULL;
    return remedy_of_advice(check, &advice, advice_command(&advice), false);
}

struct remedy *remedy_build_for_host(const struct check_context *check)
{
    const struct consumer *host = check->consumer->host;
    const struct framework *table = host && host->cuda.count ? dependent_table(check) : NULL;
    return table ? dependent_build(check, table, host->cuda) : NULL;
}

struct remedy *remedy_fitting_build(const struct check_context *check)
{
    const struct consumer *consumer = check->consumer;
    const struct framework *table = dependent_table(check);
    if (table)
        return dependent_build(check, table, (struct version){0});
    if (!consumer->framework)
        return NULL;
    struct machine_profile machine = profile_of(check->model, check->process);
    const struct release *own = framework_release(consumer->framework, consumer->number);
    struct advice advice = advice_best(check->knowledge, consumer->framework, own, &machine);
    if (!advice.build || advice.build == consumer->build)
        advice = advice_best(check->knowledge, consumer->framework, NULL, &machine);
    const char *command = advice.build == consumer->build ? NULL : advice_command(&advice);
    return remedy_of_advice(check, &advice, command, advice.release == own);
}

static bool build_uses(const struct knowledge *knowledge, const struct build *build,
                       const struct library_file *file)
{
    const struct library *front = knowledge_front(knowledge, file->library);
    struct version own = front->free_major ? file->version : soname_version(file->elf->soname);
    struct library_list libraries = build_libraries(knowledge, build);
    LIST_EACH(const struct library, library, &libraries)
        if (knowledge_front(knowledge, library) == front)
            return version_agrees(build_version(build, library->record.name), version_cut(own, 1));
    /* The build's CUDA stands for the libraries that come with the toolkit. */
    return text_matches_any(front->record.name,
                            knowledge_list(knowledge, LIST_TOOLKIT_LIBRARIES)) &&
           file->cuda.count && build_cuda(build).part[0] == file->cuda.part[0];
}

/* `summary`, with the command if pip has the build. NULL if the machine cannot run that. */
static struct remedy *remedy_move_to(const struct check_context *check, const struct advice *other,
                                     const char *summary)
{
    const struct consumer *consumer = check->consumer;
    struct machine_profile machine = profile_of(check->model, check->process);
    struct advice advice =
        advice_on(check->knowledge, other->framework, other->release, other->build, &machine);
    if (advice.fit == FIT_NONE)
        return NULL;
    bool is_own = range_admits(other->release->versions, consumer->number);
    bool is_wheel = consumer->environment && consumer->package &&
                    !distribution_owner(check->model->inventory, consumer->package);
    struct remedy *remedy = NULL;
    if (is_wheel && advice.build != consumer->build)
        remedy = remedy_of_advice(check, &advice, advice_command(&advice), is_own);
    if (!remedy || !remedy->actions.count)
        return remedy_by_hand("%s", summary);
    return remedy_explained(remedy, "%s", summary);
}

struct remedy *remedy_other_build(const struct check_context *check,
                                  const struct library_file *present)
{
    const struct consumer *consumer = check->consumer;
    struct advice older = {0}, newer = {0};
    for (size_t i = 0; consumer->framework && i < consumer->framework->releases.count; i++) {
        const struct release *release = consumer->framework->releases.items[i];
        LIST_EACH(const struct build, build, &release->builds) {
            bool is_newer = version_compare(release_oldest(release), consumer->number) > 0;
            struct advice *side = is_newer ? &newer : &older;
            if (build_uses(check->knowledge, build, present) &&
                (!side->build || (version_compare(release_oldest(release),
                                                  release_oldest(side->release)) < 0) == is_newer))
                *side = (struct advice){consumer->framework, release, build, FIT_FULLY};
        }
    }
    const char *name =
        text_or(consumer->framework ? consumer->framework->title : NULL, consumer->name);
    const char *label =
        present->version_text ? library_label(check->knowledge, present) : present->elf->soname;
    if (older.build) {
        bool is_own = range_admits(older.release->versions, consumer->number);
        bool steps_back = !is_own || version_compare(build_cuda(older.build), consumer->cuda) < 0;
        const char *summary = text_format("%s the %s %s built for CUDA %s and %s",
                                          steps_back ? "downgrade to" : "use", name,
                                          version_text(release_newest(older.release)),
                                          version_text(build_cuda(older.build)), label);
        /* An older release may have no wheel for this Python. */
        return is_own ? remedy_move_to(check, &older, summary) : remedy_by_hand("%s", summary);
    }
    if (newer.build)
        return remedy_move_to(check, &newer,
                              text_format("upgrade to %s %s or later, which works with %s", name,
                                          version_text(release_oldest(newer.release)), label));
    struct version driver = profile_of(check->model, check->process).driver;
    if (present->cuda.count &&
        advice_driver_fit(check->knowledge, present->cuda, driver) == FIT_NONE)
        return NULL;
    /* The toolkit's libraries are chosen by CUDA's major, not by their own versions. */
    const char *library = knowledge_front(check->knowledge, present->library)->record.name;
    if (present->cuda.count &&
        text_matches_any(library, knowledge_list(check->knowledge, LIST_TOOLKIT_LIBRARIES)))
        label = text_format("CUDA %u", present->cuda.part[0]);
    return remedy_by_hand("use a build of %s made for %s", name, label);
}
