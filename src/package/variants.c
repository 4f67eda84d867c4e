/* Packages of one name, such as a project's wheels for several Pythons, are never installed
 * together. Each is audited in a set of its own, and the results are joined. */
#include "package/review.h"

#include "base/text.h"

static struct list namesakes_of(const struct list *parcels, const struct parcel *parcel)
{
    struct list namesakes = {0};
    LIST_EACH(const struct parcel, other, parcels)
        if (other == parcel ||
            (parcel_declares(parcel) && parcel->name && other->format == parcel->format &&
             text_equal(other->name, parcel->name)))
            list_add(&namesakes, other);
    return namesakes;
}

/* Takes the package at this rank among those of each name, or the last where there are fewer. Sets
 * `*variants` to those that have a namesake. */
static struct list set_at(const struct list *parcels, size_t rank, struct list *variants)
{
    struct list set = {0};
    LIST_EACH(const struct parcel, parcel, parcels) {
        struct list namesakes = namesakes_of(parcels, parcel);
        if ((rank < namesakes.count ? namesakes.items[rank] : list_last(&namesakes)) != parcel)
            continue;
        list_add(&set, parcel);
        if (namesakes.count > 1 && rank < namesakes.count)
            list_add(variants, parcel->source);
    }
    return set;
}

static struct finding *earlier_like(const struct model *model, const struct finding *finding)
{
    LIST_EACH(struct finding, earlier, &model->findings)
        if (text_equal(earlier->id, finding->id) && earlier->severity == finding->severity &&
            text_equal(earlier->environment, finding->environment) &&
            text_equal(earlier->message, finding->message) && !finding->consumer)
            return earlier;
    return NULL;
}

static void join(struct model *whole, const struct model *part)
{
    list_add_all(&whole->images, &part->images);
    LIST_EACH(const struct finding, finding, &part->findings) {
        struct finding *earlier = earlier_like(whole, finding);
        if (earlier)
            list_add_all(&earlier->affected, &finding->affected);
        else
            list_add(&whole->findings, finding);
    }
    LIST_EACH(const struct note, note, &part->inventory->notes)
        inventory_note(whole->inventory, note->path, "%s", note->message);
    findings_sort(whole);
}

const char *review_alone(struct review *review)
{
    for (size_t rank = 0;; rank++) {
        struct list variants = {0};
        struct review set = {.parcels = set_at(&review->parcels, rank, &variants),
                             .knowledge = review->knowledge,
                             .options = review->options};
        if (rank && !variants.count)
            return NULL;
        const char *error = review_one_set(&set);
        if (error)
            return error;
        const char *where = text_format("in the set with %s", text_enumerate(&variants, 3));
        LIST_EACH(struct finding, finding, &set.model->findings)
            if (variants.count && finding->consumer)
                finding_add_detail(finding, (struct detail){.why = where});
        if (review->model)
            join(review->model, set.model);
        else
            review->model = set.model;
    }
}
