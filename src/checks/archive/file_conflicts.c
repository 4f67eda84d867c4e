/* Files that two packages own. */
#include "package/package_audit.h"

#include "base/memory.h"
#include "base/text.h"

enum { MOST_DETAILS = 5 };

struct claim {
    const struct package_archive *archive;
    const struct member *member;
};

static bool makes_room_for(const struct package_archive *archive, const char *name,
                           const char *version)
{
    return name && (relations_cover(&archive->overwrites, name, version) ||
                    relations_cover(&archive->conflicts, name, version));
}

/* dpkg and pacman refuse to share any file, where the others accept equal ones. */
static bool claims_clash(const struct claim *old, const struct claim *new)
{
    const struct package_archive *left = old->archive, *right = new->archive;
    const struct member *one = old->member, *other = new->member;
    if (left == right || makes_room_for(left, right->name, archive_upstream_version(right)) ||
        makes_room_for(right, left->name, archive_upstream_version(left)))
        return false;
    if ((left->format == FORMAT_DEB || left->format == FORMAT_PACMAN) &&
        !text_equal(left->name, right->name))
        return true;
    if (one->payload && other->payload)
        return payloads_differ(one->payload, other->payload);
    return one->kind != other->kind || !text_equal(one->target, other->target);
}

static void report(struct package_audit *audit, struct map *findings,
                   const struct package_archive *archive, const char *rival, const char *path)
{
    const char *key = text_format("%s/%s", archive->source, rival);
    struct finding *finding = map_get(findings, key);
    if (!finding && (finding = package_audit_reported(audit, "package-conflict", path)))
        finding->severity = SEVERITY_ERROR;
    if (!finding) {
        finding = package_audit_finding(audit, archive, "package-conflict", SEVERITY_ERROR,
                                        text_format("and %s own the same files", rival));
        finding->remedy = "ship each file in one package, or declare that the two conflict";
    }
    map_put(findings, key, finding);
    if (finding->details.count < MOST_DETAILS)
        finding_add_detail(finding, (struct detail){.path = path});
    finding_add_path(finding, path);
}

/* The engine reads the records of pip and conda, and those of the system only for their owners. */
static void check_installed_owner(struct package_audit *audit, struct map *findings,
                                  const struct package_archive *archive, struct file *entry)
{
    if (!audit->before || !archive_declares_dependencies(archive) ||
        archive_needs_environment(archive) ||
        !knowledge_library_of_file(audit->knowledge, entry->name))
        return;
    struct recorded_file_list claims = package_claims(audit->model->inventory, entry);
    LIST_EACH(const struct recorded_file, claim, &claims) {
        const struct package *owner = claim->package;
        bool is_new = false;
        LIST_EACH(const struct package_archive, other, &audit->archives)
            is_new = is_new || text_equal(other->name, owner->name);
        if (!is_new && !makes_room_for(archive, owner->name, owner->version))
            report(audit, findings, archive, text_format("the installed %s", owner->name),
                   entry->path);
    }
}

void check_owners(struct package_audit *audit)
{
    struct map claims = {0}, findings = {0};
    LIST_EACH(const struct package_archive, archive, &audit->archives)
        LIST_EACH(const struct member, member, &archive->members) {
            struct file *entry = member->path && member->kind != FILE_DIRECTORY
                                     ? tree_find_entry(audit->tree, member->path)
                                     : NULL;
            if (!entry)
                continue;
            struct claim claim = {archive, member};
            const struct claim *old = map_get(&claims, entry->path);
            if (old && claims_clash(old, &claim))
                report(audit, &findings, archive, archive_label(old->archive), entry->path);
            map_put(&claims, entry->path, memory_copy(&claim, sizeof(claim)));
            check_installed_owner(audit, &findings, archive, entry);
        }
}
