/* conda's GPU build of a Python package, after pip has replaced or removed its files. */
#include "checks/remedies.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

static const char SITE[] = "/site-packages/";

/* A record is named NAME-VERSION-BUILD.json. */
static bool is_gpu_build(const struct package *package)
{
    const char *build = text_or(strrchr(path_name(package->record), '-'), "");
    return strstr(build, "cuda") || strstr(build, "gpu");
}

static bool is_changed(struct inventory *inventory, const struct recorded_file *record)
{
    const struct file *entry = tree_find_entry(inventory->tree, record->path);
    if (!entry)
        return true;
    return file_is(entry, FILE_REGULAR) && record->size >= 0 &&
           record->size != (int64_t)entry->status.size;
}

/* The distribution from pip or uv that now has the top directory of `path`, or NULL. */
static const struct package *wheel_at(struct inventory *inventory,
                                      const struct environment *environment, const char *path)
{
    LIST_EACH(const struct site, site, &environment->sites) {
        const char *below = path_below(path, site->directory->path);
        if (!below)
            continue;
        const char *top = text_slice(below, strcspn(below, "/"));
        LIST_EACH(struct package, package, &site->distributions) {
            const char *installer = distribution_installer(inventory, package);
            if (!text_equal(installer, "pip") && !text_equal(installer, "uv"))
                continue;
            package_files(inventory, package);
            if (list_has_text(&package->top_names, top))
                return package;
        }
    }
    return NULL;
}

/* A wheel that uses CUDA is judged as a consumer, and so is any part of a framework. */
static bool is_a_consumer(const struct inventory *inventory, const struct package *wheel)
{
    LIST_EACH(const struct consumer, consumer, &inventory->consumers)
        if (consumer->package == wheel ||
            (consumer->framework &&
             text_matches_any(wheel->name, &consumer->framework->distributions)))
            return true;
    return false;
}

static void report(struct model *model, const struct environment *environment,
                   const struct recorded_file *record, const struct package *wheel)
{
    const struct package *built = record->package;
    struct finding *finding = finding_add(
        model, NULL, FINDING_PACKAGE_CONFLICT, SEVERITY_WARNING,
        "the wheel %s %s, which shows no use of CUDA, has replaced conda's GPU build of %s %s",
        wheel->name, wheel->version, built->name, built->version);
    finding->environment = environment->prefix->path;
    finding_add_path(finding, record->path);
    finding_add_subject(finding, built->name);
    struct action removal = {.kind = ACTION_UNINSTALL,
                             .installer = installer_for(environment, MANAGER_PIP),
                             .packages = list_of_text(wheel->name)};
    struct remedy *remedy =
        remedy_then(remedy_of(removal), action_reinstall(model->inventory, built));
    finding_add_remedy(finding, remedy_explained(remedy, "remove the wheel, then restore conda's"));
}

/* Without its modules it is no consumer, so nothing else would speak of it. */
static void report_if_lost(struct model *model, const struct environment *environment,
                           const struct package *package)
{
    struct inventory *inventory = model->inventory;
    const char *lost = NULL;
    LIST_EACH(const struct recorded_file, record, &package->files) {
        if (!strstr(record->path, SITE))
            continue;
        if (tree_find_entry(inventory->tree, record->path) ||
            finding_about(model, NULL, record->path))
            return;
        lost = text_or(lost, record->path);
    }
    struct finding *finding = finding_add(model, NULL, FINDING_PACKAGE_INCOMPLETE, SEVERITY_WARNING,
                                          "conda lists %s %s, but its Python modules are gone",
                                          package->name, package->version);
    finding->environment = environment->prefix->path;
    finding_add_path(finding, lost);
    finding_add_subject(finding, package->name);
    finding_add_remedy(finding, remedy_reinstall(inventory, package));
}

/* Whether a module is gone, or lies where a wheel has installed. */
static bool may_be_changed(struct inventory *inventory, const struct environment *environment,
                           const struct package *package)
{
    struct string_list paths = conda_mentioned_libraries(inventory, package), tops = {0};
    LIST_EACH(const char, path, &paths) {
        const char *below = text_after(text_or(strstr(path, SITE), ""), SITE);
        if (below && (!tree_find_entry(inventory->tree, path) ||
                      (list_add_text_once(&tops, text_slice(below, strcspn(below, "/"))) &&
                       wheel_at(inventory, environment, path))))
            return true;
    }
    return false;
}

void check_replaced_builds(struct model *model, const struct environment *environment)
{
    struct inventory *inventory = model->inventory;
    LIST_EACH(struct package, package, conda_packages(inventory, environment->prefix)) {
        if (!is_gpu_build(package) || !may_be_changed(inventory, environment, package))
            continue;
        LIST_EACH(const struct recorded_file, record, package_files(inventory, package)) {
            if (!strstr(record->path, SITE) || !is_changed(inventory, record))
                continue;
            const struct package *wheel = wheel_at(inventory, environment, record->path);
            if (!wheel)
                report_if_lost(model, environment, package);
            else if (!is_a_consumer(inventory, wheel))
                report(model, environment, record, wheel);
            break;
        }
    }
}
