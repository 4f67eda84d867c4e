/* Packages laid over a system: it is audited as it is and as it would be, and the two compared. */
#include "package/review.h"

#include "audit/programs.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>

const char *change_name(const struct change *change)
{
    if (!change->before || !change->after)
        return change->after ? "added" : "removed";
    if (change->verdict_before == change->verdict_after)
        return "none";
    if (change->verdict_after == VERDICT_BROKEN)
        return "breaks";
    if (change->verdict_before == VERDICT_BROKEN)
        return "heals";
    return change->verdict_after > change->verdict_before ? "worsens" : "improves";
}

static const char *find_destination(struct inventory *inventory, const struct list *parcels,
                                    const char *into, struct destination *destination)
{
    struct file *prefix = into ? tree_find_directory(inventory->tree, into) : NULL;
    if (into && !prefix)
        return text_format("%s: %s", into, strerror(errno));
    if (prefix && !directory_is_environment(prefix))
        return text_format("%s: is no Python or conda environment", into);
    const struct environment *environment =
        prefix ? list_first(inventory_add_environments(inventory, prefix)) : NULL;
    destination->prefix = prefix ? prefix->path : NULL;
    if (environment && environment->python)
        destination->site =
            text_format("%s/lib/python%s/site-packages", prefix->path, environment->python);
    for (size_t i = environment ? environment->sites.count : 0; i-- > 0;) {
        const char *path = ((const struct site *)environment->sites.items[i])->directory->path;
        if (path_within(path, prefix->path) && text_ends(path, "-packages"))
            destination->site = path;
    }
    LIST_EACH(const struct parcel, parcel, parcels) {
        if (parcel_needs_environment(parcel) && !prefix)
            return text_format("%s: name the environment to install it in with --into",
                               parcel->source);
        if (parcel->format == FORMAT_WHEEL && !destination->site)
            return text_format("%s: has no Python to install %s for", into, parcel->source);
    }
    return NULL;
}

static struct model *model_of(const struct review *review, struct tree *tree, bool whole_system,
                              const char **error)
{
    struct model *model = audit_model(tree, review->knowledge, &review->options, error);
    if (model && whole_system) {
        model->whole_system = true;
        model_add_installed_programs(model);
    }
    return model;
}

static const struct consumer *counterpart(const struct model *model, const struct consumer *like)
{
    LIST_EACH(const struct image, image, &model->images)
        if (text_equal(image->consumer->name, like->name) &&
            text_equal(image->consumer->location, like->location))
            return image->consumer;
    return NULL;
}

static void add_change(struct review *review, const struct consumer *before,
                       const struct consumer *after)
{
    struct change change = {before, after,
                            before ? model_verdict(review->before, before) : VERDICT_UNKNOWN,
                            after ? model_verdict(review->model, after) : VERDICT_UNKNOWN};
    list_add(&review->changes, memory_copy(&change, sizeof(change)));
}

static bool was_there(const struct review *review, const struct finding *finding)
{
    LIST_EACH(const struct finding, old, &review->before->findings)
        if (text_equal(old->id, finding->id) && old->severity == finding->severity &&
            text_equal(old->environment, finding->environment) &&
            text_equal(old->message, finding->message))
            return true;
    return false;
}

/* A fault of the machine is the packages' too, where it breaks a consumer that worked. */
static bool breaks_anew(const struct review *review, const struct finding *finding)
{
    LIST_EACH(const struct change, change, &review->changes)
        if (finding->severity == SEVERITY_ERROR && text_equal(change_name(change), "breaks") &&
            finding_concerns(finding, change->after))
            return true;
    return false;
}

static void compare(struct review *review)
{
    struct list new = {0};
    LIST_EACH(const struct image, image, &review->model->images)
        add_change(review, counterpart(review->before, image->consumer), image->consumer);
    LIST_EACH(const struct image, image, &review->before->images)
        if (!counterpart(review->model, image->consumer))
            add_change(review, image->consumer, NULL);
    LIST_EACH(const struct finding, finding, &review->model->findings)
        list_add(was_there(review, finding) && !breaks_anew(review, finding) ? &review->preexisting
                                                                             : &new,
                 finding);
    review->model->findings = new;
}

static void note_wheels_for_other_pythons(const struct review *review, const char *site)
{
    LIST_EACH(const struct parcel, parcel, &review->parcels) {
        const char *minor = parcel->format == FORMAT_WHEEL
                                ? pattern_find("^cp3[0-9]+-cp3([0-9]+)", text_or(parcel->build, ""))
                                : NULL;
        if (minor && !text_equal(minor, pattern_find("/python3\\.([0-9]+)", site)))
            inventory_note(review->model->inventory, parcel->source,
                           "is for Python 3.%s, so pip would not install it in %s", minor, site);
    }
}

static struct tree *install(struct review *review, struct inventory *installed,
                            const struct destination *destination)
{
    struct overlay *overlay = overlay_new(installed->tree);
    LIST_EACH(struct parcel, parcel, &review->parcels) {
        layout_place(parcel, destination);
        layout_remove_replaced(overlay, installed, parcel, destination);
    }
    LIST_EACH(const struct parcel, parcel, &review->parcels)
        layout_files(overlay, parcel);
    layout_records(overlay, installed->tree, &review->parcels, destination);
    return overlay_tree(overlay);
}

const char *review_installed(struct review *review, struct tree *system, const char *into)
{
    struct inventory *installed =
        inventory_new(system, review->knowledge, &review->options.variables, false);
    struct destination destination = {0};
    const char *error = find_destination(installed, &review->parcels, into, &destination);
    bool whole_system = false;
    LIST_EACH(const struct parcel, parcel, &review->parcels)
        whole_system = whole_system || !parcel_needs_environment(parcel);
    if (whole_system)
        list_add(&review->options.targets, "/");
    if (destination.prefix)
        list_add(&review->options.targets, destination.prefix);
    struct model *before = error ? NULL : model_of(review, system, whole_system, &error);
    if (!before)
        return error;
    audit_judge(before, &review->options);
    review->before = before;

    installed->notes = (struct list){0};
    review->tree = install(review, installed, &destination);
    review_find_binaries(review);
    review->options.predict_cache = whole_system; /* pip and conda do not run ldconfig */
    if (!(review->model = model_of(review, review->tree, whole_system, &error)))
        return error;
    list_add_all(&review->model->inventory->notes, &installed->notes);
    note_wheels_for_other_pythons(review, destination.site);
    review_judge(review);
    audit_settle(review->model, &review->options);
    compare(review);
    return NULL;
}
