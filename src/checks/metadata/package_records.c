/* Package records against each other and against the files. Healthy environments differ from
 * their records in many files, so only libraries are judged. */
#include "checks/remedies.h"

#include "base/path.h"
#include "base/text.h"
#include "inventory/origins.h"
#include "knowledge/package_names.h"

#include <string.h>

struct package_set {
    struct model *model;
    struct inventory *inventory;
    const struct environment *environment; /* NULL for the system's packages */
    struct package_list packages;
    struct package_list in_conflict;
    struct package_list of_consumers;
};

static bool is_judged(const struct package_set *set, const struct recorded_file *record)
{
    if (knowledge_library_of_file(set->inventory->knowledge, path_name(record->path)))
        return true;
    return list_has(&set->of_consumers, record->package);
}

/* A framework may come in several distributions, as JAX does with its plugins. */
static bool belongs_to(const struct package *package, const struct consumer *consumer)
{
    return package == consumer->package ||
           (consumer->framework && package->manager == MANAGER_PIP &&
            text_matches_any(package->name, &consumer->framework->distributions));
}

static bool records_disagree(const struct recorded_file *left, const struct recorded_file *right)
{
    if (left->size >= 0 && right->size >= 0 && left->size != right->size)
        return true;
    return left->package->manager == right->package->manager && left->digest && right->digest &&
           !text_equal(left->digest, right->digest);
}

static const char *label_of(const struct package *package)
{
    return text_trim(text_format("%s %s", package->name, text_or(package->version, "")));
}

static bool is_named_for_cuda(const struct knowledge *knowledge, const char *name)
{
    return knowledge_cuda_major_in_name(knowledge, name) ||
           text_matches_any(name, knowledge_list(knowledge, LIST_LIBRARY_PACKAGES));
}

/* The build for the CUDA that the environment's frameworks use; else the first, the GPU's. */
static const struct package *one_to_keep(const struct package_set *set,
                                         const struct package_list *packages)
{
    for (size_t i = 0; set->environment && i < set->environment->consumers.count; i++) {
        const struct consumer *consumer = set->environment->consumers.items[i];
        LIST_EACH(const struct package, package, packages)
            if (consumer->cuda.count &&
                knowledge_cuda_major_in_name(set->inventory->knowledge, package->name) ==
                    consumer->cuda.part[0])
                return package;
    }
    return list_first(packages);
}

static struct remedy *conflict_remedy(const struct package_set *set,
                                      const struct package_list *packages)
{
    const struct package *kept = one_to_keep(set, packages);
    struct action reinstall = action_reinstall(set->inventory, kept);
    /* pip must not remove what conda owns, and conda's reinstall brings the shared files back. */
    bool stays = kept->manager == MANAGER_PIP && distribution_owner(set->inventory, kept);
    struct action removal = {.kind = ACTION_UNINSTALL, .installer = reinstall.installer};
    if (removal.installer.manager == MANAGER_CONDA)
        list_add(&removal.options, "--force");
    LIST_EACH(const struct package, package, packages)
        if (!stays || !text_equal(package->name, kept->name))
            list_add_text_once(&removal.packages, package->name);
    if (!removal.packages.count)
        return remedy_of(reinstall);
    return remedy_explained(remedy_then(remedy_of(removal), reinstall),
                            stays ? "remove one, then reinstall the other"
                                  : "remove both, then install one");
}

/* What goes wrong with the shared file is this conflict's effect, and no second finding. */
static void absorb_effects(struct package_set *set, struct finding *conflict)
{
    struct finding_list findings = {0};
    list_add_all(&findings, &set->model->findings);
    LIST_EACH(struct finding, effect, &findings) {
        const char *culprit = list_first(&effect->paths);
        if (effect == conflict || !effect->consumer || !culprit ||
            !finding_has_path(conflict, culprit))
            continue;
        if (effect->severity < conflict->severity || !conflict->consumer)
            conflict->consumer = effect->consumer;
        conflict->severity =
            effect->severity < conflict->severity ? effect->severity : conflict->severity;
        list_add(&conflict->affected, effect->consumer);
        list_add_all(&conflict->loads, &effect->loads);
        list_add_all(&conflict->names, &effect->names);
        finding_set_cause(set->model, effect, conflict);
    }
}

static void affect_users(struct package_set *set, struct finding *finding,
                         const struct package_list *packages)
{
    LIST_EACH(const struct process, process, &set->model->processes) {
        bool uses = list_has(packages, process->consumer->package);
        LIST_EACH(const struct object, object, &process->objects)
            uses = uses || (object->library && list_has(packages, object->library->package));
        if (uses)
            list_add_once(&finding->affected, process->consumer);
    }
    if (!finding->consumer && finding->affected.count == 1)
        finding->consumer = list_first(&finding->affected);
}

static struct finding *add_finding(struct package_set *set, const char *id, const char *message)
{
    struct finding *finding = finding_add(set->model, NULL, id, SEVERITY_WARNING, "%s", message);
    finding->environment = set->environment ? set->environment->prefix->path : NULL;
    return finding;
}

static void report_conflict(struct package_set *set, const struct package_list *packages)
{
    struct string_list labels = {0};
    const struct package *kept = one_to_keep(set, packages), *winner = NULL;
    LIST_EACH(const struct package, package, packages)
        list_add(&labels, label_of(package));
    struct finding *finding =
        add_finding(set, FINDING_PACKAGE_CONFLICT,
                    text_format("%s install the same files", text_enumerate(&labels, 3)));
    LIST_EACH(const struct recorded_file, record, &kept->files) {
        struct file *entry = tree_find_entry(set->inventory->tree, record->path);
        struct recorded_file_list claims =
            entry ? package_claims(set->inventory, entry) : (struct recorded_file_list){0};
        if (claims.count < 2)
            continue;
        finding_add_path(finding, record->path);
        if (record->size >= 0 && record->size != (int64_t)entry->status.size)
            winner = list_first(&claims)->package;
    }
    LIST_EACH(const struct package, package, packages) {
        finding_add_path(finding, package->record);
        finding_add_subject(finding, package->name);
    }
    if (winner && winner != kept)
        finding->message =
            text_format("%s; those on disk are %s's", finding->message, winner->name);
    /* A build for the CPU written over the one for the GPU takes the GPU away. */
    if (winner && winner != kept && !is_named_for_cuda(set->inventory->knowledge, winner->name))
        finding->severity = SEVERITY_ERROR;
    finding_add_remedy(finding, conflict_remedy(set, packages));
    absorb_effects(set, finding);
    affect_users(set, finding, packages);
    list_add_all(&set->in_conflict, packages);
}

static void check_rivals(struct package_set *set, const struct name_list *rivals)
{
    struct package_list present = {0};
    LIST_EACH(const char, glob, &rivals->items)
        LIST_EACH(const struct package, package, &set->packages)
            if (package->manager == MANAGER_PIP && text_matches(package->name, glob))
                list_add_once(&present, package);
    if (present.count > 1)
        report_conflict(set, &present);
}

static void check_shared_files(struct package_set *set, const struct package *package)
{
    LIST_EACH(const struct recorded_file, record, &package->files) {
        const struct recorded_file *other = record->next_claim;
        if (!other || other->package == package || list_has(&set->in_conflict, package) ||
            other->package->manager != package->manager || !is_judged(set, record) ||
            !records_disagree(record, other))
            continue;
        struct package_list pair = {0};
        list_add(&pair, package);
        list_add(&pair, other->package);
        report_conflict(set, &pair);
    }
}

/* conda rewrites the run paths of what it installs, and leaves pip's record as it was. */
static bool sizes_count(struct package_set *set, const struct package *package)
{
    if (package->manager != MANAGER_PIP)
        return true;
    const char *installer = distribution_installer(set->inventory, package);
    return !*installer || text_equal(installer, "pip") || text_equal(installer, "uv");
}

static const char *fault_of(struct package_set *set, const struct recorded_file *record)
{
    struct file *entry = tree_find_entry(set->inventory->tree, record->path);
    struct file *file = file_follow(entry);
    bool is_library = knowledge_library_of_file(set->inventory->knowledge, path_name(record->path));
    if (file && file->status.is_placeholder)
        return NULL;
    if (!entry && !is_library && finding_about(set->model, FINDING_LIBRARY_MISSING, record->path))
        return NULL;
    if (!entry)
        return is_library || sizes_count(set, record->package) ? "gone" : NULL;
    /* A file that is loaded has a finding of its own. */
    if (file && !is_library && elf_of(file)->damage && record->size > (int64_t)file->status.size &&
        !finding_about(set->model, FINDING_LIBRARY_DAMAGED, file->path))
        return elf_of(file)->damage;
    if (!file || record->size < 0 || record->size == (int64_t)file->status.size ||
        !elf_is_sound(elf_of(file)) || !sizes_count(set, record->package))
        return NULL;
    /* A framework's own files are patched by packagers and users, for their run paths. */
    return is_library ? "replaced: its size is not the recorded one" : NULL;
}

static void check_completeness(struct package_set *set, struct package *package)
{
    struct finding *finding = NULL;
    LIST_EACH(const struct recorded_file, record, &package->files) {
        const char *fault = is_judged(set, record) ? fault_of(set, record) : NULL;
        if (!fault)
            continue;
        if (!finding)
            finding = add_finding(set, FINDING_PACKAGE_INCOMPLETE,
                                  text_format("%s is not as it was installed", label_of(package)));
        finding_add_detail(finding, (struct detail){.path = record->path, .why = fault});
    }
    if (!finding)
        return;
    finding_add_subject(finding, package->name);
    finding_add_remedy(finding, remedy_reinstall(set->inventory, package));
    LIST_EACH(const struct process, process, &set->model->processes)
        if ((!set->environment || process->consumer->environment == set->environment) &&
            belongs_to(package, process->consumer))
            list_add(&finding->affected, process->consumer);
}

static void check_package_set(struct package_set *set)
{
    LIST_EACH(const struct process, process, &set->model->processes)
        if (set->environment && process->consumer->environment == set->environment &&
            process->consumer->kind <= CONSUMER_PACKAGE)
            LIST_EACH(const struct package, package, &set->packages)
                if (belongs_to(package, process->consumer))
                    list_add_once(&set->of_consumers, package);
    LIST_EACH(const struct name_list, rivals, &set->inventory->knowledge->rivals)
        check_rivals(set, rivals);
    LIST_EACH(const struct package, package, &set->packages)
        check_shared_files(set, package);
    LIST_EACH(struct package, package, &set->packages)
        if (!list_has(&set->in_conflict, package))
            check_completeness(set, package);
}

static void check_conda(struct model *model, const struct environment *environment)
{
    struct package_set set = {model, model->inventory, environment, {0}, {0}};
    const struct string_list *likely =
        knowledge_list(model->inventory->knowledge, LIST_CUDA_PACKAGES);
    LIST_EACH(struct package, package, conda_packages(model->inventory, environment->prefix))
        if (text_matches_any(package->name, likely) &&
            package_files(model->inventory, package)->count)
            list_add(&set.packages, package);
    check_package_set(&set);
    check_replaced_builds(model, environment);
}

/* A record that cannot be read hides conflicts and lost files. */
static void doubt_consumer(struct model *model, const struct process *process)
{
    const struct consumer *consumer = process->consumer;
    const struct package *package = consumer->package;
    LIST_EACH(const struct object, object, &process->objects)
        if (object->library && object->library->package && object->library->package->unreadable)
            package = object->library->package;
    if (package && package->unreadable && !consumer->unknown)
        model_add_doubt(model, consumer, text_format("the record of %s is damaged", package->name));
}

void check_packages(struct model *model)
{
    struct inventory *inventory = model->inventory;
    struct map seen = {0};
    LIST_EACH(const struct environment, environment, &inventory->environments) {
        if (!environment->consumers_added)
            continue;
        LIST_EACH(const struct site, site, &environment->sites) {
            if (!map_get(&seen, site->directory->path))
                check_package_set(
                    &(struct package_set){model, inventory, environment, site->distributions, {0}});
            map_put(&seen, site->directory->path, site);
        }
        if (environment->kind == ENVIRONMENT_CONDA && !map_get(&seen, environment->prefix->path))
            check_conda(model, environment);
        map_put(&seen, environment->prefix->path, environment);
    }
    LIST_EACH(const struct process, process, &model->processes)
        doubt_consumer(model, process);
    if (model->whole_system)
        check_package_set(
            &(struct package_set){model, inventory, NULL, *system_packages(inventory), {0}});
}
