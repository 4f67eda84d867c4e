/* Packages of one name, such as a project's wheels for several Pythons, are never installed
 * together. Each is audited in a set of its own, and the results are joined. */
#include "package/package_audit.h"

#include "base/text.h"

static struct package_archive_list namesakes_of(const struct package_archive_list *archives,
                                                const struct package_archive *archive)
{
    struct package_archive_list namesakes = {0};
    LIST_EACH(const struct package_archive, other, archives)
        if (other == archive ||
            (archive_declares_dependencies(archive) && archive->name &&
             other->format == archive->format && text_equal(other->name, archive->name)))
            list_add(&namesakes, other);
    return namesakes;
}

/* Takes the package at this rank among those of each name, or the last where there are fewer. Sets
 * `*variants` to those that have a namesake. */
static struct package_archive_list set_at(const struct package_archive_list *archives, size_t rank,
                                          struct string_list *variants)
{
    struct package_archive_list set = {0};
    LIST_EACH(const struct package_archive, archive, archives) {
        struct package_archive_list namesakes = namesakes_of(archives, archive);
        if ((rank < namesakes.count ? namesakes.items[rank] : list_last(&namesakes)) != archive)
            continue;
        list_add(&set, archive);
        if (namesakes.count > 1 && rank < namesakes.count)
            list_add(variants, archive->source);
    }
    return set;
}

static struct finding *earlier_like(const struct model *model, const struct finding *finding)
{
    LIST_EACH(struct finding, earlier, &model->findings)
        if (!finding->consumer && text_equal(earlier->key, finding->key) &&
            earlier->severity == finding->severity)
            return earlier;
    return NULL;
}

static void join(struct model *whole, const struct model *part)
{
    list_add_all(&whole->processes, &part->processes);
    list_add_all(&whole->doubts, &part->doubts);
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

const char *package_audit_alone(struct package_audit *audit)
{
    for (size_t rank = 0;; rank++) {
        struct string_list variants = {0};
        struct package_audit set = {
            .options = audit->options,
            .check = {set_at(&audit->check.archives, rank, &variants), audit->check.knowledge}};
        if (rank && !variants.count)
            return NULL;
        const char *error = package_audit_one_set(&set);
        if (error)
            return error;
        const char *where = text_format("in the set with %s", text_enumerate(&variants, 3));
        LIST_EACH(struct finding, finding, &set.check.model->findings)
            if (variants.count && finding->consumer)
                finding_add_detail(finding, (struct detail){.why = where});
        if (audit->check.model)
            join(audit->check.model, set.check.model);
        else
            audit->check.model = set.check.model;
    }
}
