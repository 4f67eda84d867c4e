/* Files that two packages own. */
#include "package/review.h"

#include "base/memory.h"
#include "base/text.h"

enum { MOST_DETAILS = 5 };

struct claim {
    const struct parcel *parcel;
    const struct member *member;
};

static bool makes_room_for(const struct parcel *parcel, const char *name, const char *version)
{
    return name && (relations_cover(&parcel->overwrites, name, version) ||
                    relations_cover(&parcel->evicts, name, version));
}

/* dpkg and pacman refuse to share any file, where the others accept equal ones. */
static bool claims_clash(const struct claim *old, const struct claim *new)
{
    const struct parcel *left = old->parcel, *right = new->parcel;
    const struct member *one = old->member, *other = new->member;
    if (left == right || makes_room_for(left, right->name, parcel_upstream_version(right)) ||
        makes_room_for(right, left->name, parcel_upstream_version(left)))
        return false;
    if ((left->format == FORMAT_DEB || left->format == FORMAT_PACMAN) &&
        !text_equal(left->name, right->name))
        return true;
    if (one->payload && other->payload)
        return payloads_differ(one->payload, other->payload);
    return one->kind != other->kind || !text_equal(one->target, other->target);
}

static void report(struct review *review, struct map *findings, const struct parcel *parcel,
                   const char *rival, const char *path)
{
    const char *key = text_format("%s/%s", parcel->source, rival);
    struct finding *finding = map_get(findings, key);
    if (!finding && (finding = review_told(review, "package-conflict", path)))
        finding->severity = SEVERITY_ERROR;
    if (!finding) {
        finding = review_finding(review, parcel, "package-conflict", SEVERITY_ERROR,
                                 text_format("and %s own the same files", rival));
        finding->remedy = "ship each file in one package, or declare that the two conflict";
    }
    map_put(findings, key, finding);
    if (finding->details.count < MOST_DETAILS)
        finding_add_detail(finding, (struct detail){.path = path});
    finding_add_path(finding, path);
}

/* The engine reads the records of pip and conda, and those of the system only for their owners. */
static void check_installed_owner(struct review *review, struct map *findings,
                                  const struct parcel *parcel, struct file *entry)
{
    if (!review->before || !parcel_declares(parcel) || parcel_needs_environment(parcel) ||
        !knowledge_library_of_file(review->knowledge, entry->name))
        return;
    struct list claims = package_claims(review->model->inventory, entry);
    LIST_EACH(const struct recorded_file, claim, &claims) {
        const struct package *owner = claim->package;
        bool is_new = false;
        LIST_EACH(const struct parcel, other, &review->parcels)
            is_new = is_new || text_equal(other->name, owner->name);
        if (!is_new && !makes_room_for(parcel, owner->name, owner->version))
            report(review, findings, parcel, text_format("the installed %s", owner->name),
                   entry->path);
    }
}

void check_owners(struct review *review)
{
    struct map claims = {0}, findings = {0};
    LIST_EACH(const struct parcel, parcel, &review->parcels)
        LIST_EACH(const struct member, member, &parcel->members) {
            struct file *entry = member->path && member->kind != FILE_DIRECTORY
                                     ? tree_find_entry(review->tree, member->path)
                                     : NULL;
            if (!entry)
                continue;
            struct claim claim = {parcel, member};
            const struct claim *old = map_get(&claims, entry->path);
            if (old && claims_clash(old, &claim))
                report(review, &findings, parcel, parcel_label(old->parcel), entry->path);
            map_put(&claims, entry->path, memory_copy(&claim, sizeof(claim)));
            check_installed_owner(review, &findings, parcel, entry);
        }
}
