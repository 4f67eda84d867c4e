#include "diff/compare.h"

#include "base/memory.h"
#include "base/pattern.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

const struct snapshot_item *item_change_subject(const struct item_change *change)
{
    return change->after ? change->after : change->before;
}

struct finding_list findings_at_least(const struct finding_list *findings, int mildest)
{
    struct finding_list chosen = {0};
    LIST_EACH(const struct finding, finding, findings)
        if (!finding->ignored && (int)finding->severity <= mildest)
            list_add(&chosen, finding);
    return chosen;
}

/* The loads of a consumer that came or went say nothing more. */
static bool is_implied(const struct snapshot_item_list *came_or_went,
                       const struct snapshot_item *item)
{
    LIST_EACH(const struct snapshot_item, consumer, came_or_went)
        if (item->kind == ITEM_LOAD && consumer->place == item->place &&
            consumer->consumer == item->consumer)
            return true;
    return false;
}

static struct item_change_list compare_items(const struct snapshot_item_list *before,
                                             const struct snapshot_item_list *after)
{
    struct item_change_list changes = {0};
    struct snapshot_item_list came_or_went = {0};
    for (size_t left = 0, right = 0; left < before->count || right < after->count;) {
        int order = left == before->count ? 1
                    : right == after->count
                        ? -1
                        : snapshot_item_compare(before->items[left], after->items[right]);
        struct item_change change = {order <= 0 ? before->items[left++] : NULL,
                                     order >= 0 ? after->items[right++] : NULL};
        const struct snapshot_item *subject = item_change_subject(&change);
        if (order && subject->kind == ITEM_CONSUMER)
            list_add(&came_or_went, subject);
        if (order ? !is_implied(&came_or_went, subject)
                  : change.before->value != change.after->value)
            list_add_copy(&changes, &change);
    }
    return changes;
}

static const char *exact_wording(const struct finding *finding)
{
    return finding->message;
}

/* A fault that outlasts an upgrade is told with other versions. A soname's number is kept, since
 * it names another library. */
static const char *wording_without_versions(const struct finding *finding)
{
    BUFFER(text);
    for (const char *at = finding->message; *at;) {
        size_t length = isdigit((unsigned char)*at) ? strspn(at, "0123456789.") : 0;
        if (!length)
            buffer_add_char(&text, *at++);
        else if (text_ends(buffer_text(&text), ".so."))
            buffer_add_bytes(&text, at, strspn(at, "0123456789"));
        at += length;
    }
    return buffer_finish(&text);
}

/* For a message that another release of cudaudit words differently. */
static const char *files_concerned(const struct finding *finding)
{
    const char *library = pattern_find("lib[^ /]*\\.so[.0-9]*", finding->message);
    if (!finding->paths.count)
        return NULL;
    return text_format("%s\n%s", text_or(library, ""), text_join(&finding->paths, "\n"));
}

typedef const char *finding_trait(const struct finding *);

static const char *key_of(const struct finding *finding, finding_trait *trait)
{
    const char *value = trait(finding);
    return value ? text_format("%s\n%s\n%s\n%s", finding->id,
                               finding->consumer ? finding->consumer->name : "",
                               text_or(finding->environment, ""), value)
                 : NULL;
}

/* Pairs the findings that agree in a trait. `partners` has a place for each of `after`, and a
 * finding that gets one leaves `unpaired`. */
static void pair_findings(struct finding_list *unpaired, const struct finding_list *after,
                          const struct finding **partners, finding_trait *trait)
{
    struct map waiting = {0};
    LIST_EACH(const struct finding, finding, unpaired) {
        const char *key = key_of(finding, trait);
        if (key && !map_get(&waiting, key))
            map_put(&waiting, key, NEW(struct finding_list));
        if (key)
            list_add((struct finding_list *)map_get(&waiting, key), finding);
    }
    for (size_t i = 0; i < after->count; i++) {
        const char *key = partners[i] ? NULL : key_of(after->items[i], trait);
        struct finding_list *candidates = key ? map_get(&waiting, key) : NULL;
        if (!candidates || !candidates->count)
            continue;
        partners[i] = list_first(candidates);
        list_remove(candidates, partners[i]);
        list_remove(unpaired, partners[i]);
    }
}

static void compare_findings(struct difference *difference, const struct finding_list *before,
                             const struct finding_list *after)
{
    static finding_trait *const traits[] = {exact_wording, wording_without_versions,
                                            files_concerned};
    const struct finding **partners = memory_alloc((after->count + 1) * sizeof(void *));
    struct finding_list gone = {0};
    list_add_all(&gone, before);
    for (size_t i = 0; i < COUNT_OF(traits); i++)
        pair_findings(&gone, after, partners, traits[i]);
    for (size_t i = 0; i < after->count; i++) {
        const struct finding *now = after->items[i], *then = partners[i];
        if (!now->ignored && (!then || now->severity < then->severity))
            list_add(&difference->new_findings, now);
        else if (then && now->severity == SEVERITY_INFO && then->severity != SEVERITY_INFO)
            list_add(&gone, then);
    }
    difference->gone_findings = findings_at_least(&gone, SEVERITY_INFO);
}

struct difference snapshots_compare(const struct snapshot *before, const struct snapshot *after)
{
    struct difference difference = {.changes = compare_items(&before->items, &after->items)};
    compare_findings(&difference, &before->findings, &after->findings);
    return difference;
}

static void describe(struct buffer *text, const struct snapshot *snapshot)
{
    struct string_list findings = {0};
    /* Equal texts are the same pointer, and a pointer is the shorter of the two. */
    LIST_EACH(const struct snapshot_item, item, &snapshot->items)
        buffer_format(text, "%d%p%p%p%p", item->kind, (const void *)item->place,
                      (const void *)item->consumer, (const void *)item->name,
                      (const void *)item->value);
    LIST_EACH(const struct finding, finding, &snapshot->findings)
        if (!finding->ignored)
            list_add(&findings, text_format("%d%s", finding->severity,
                                            key_of(finding, wording_without_versions)));
    list_sort_texts(&findings);
    LIST_EACH(const char, finding, &findings)
        buffer_format(text, "\n%s", finding);
}

static int compare_sizes(const void *left, const void *right)
{
    size_t left_size = ((const struct group *)left)->members.count,
           right_size = ((const struct group *)right)->members.count;
    return (left_size < right_size) - (left_size > right_size);
}

struct group_list snapshots_group(const struct snapshot_list *snapshots)
{
    struct group_list groups = {0};
    struct map by_description = {0};
    LIST_EACH(const struct snapshot, snapshot, snapshots) {
        BUFFER(description);
        describe(&description, snapshot);
        struct group *group = map_get(&by_description, buffer_text(&description));
        if (!group) {
            list_add(&groups, group = NEW(struct group));
            map_put(&by_description, buffer_finish(&description), group);
        }
        list_add(&group->members, snapshot);
    }
    list_sort(&groups, compare_sizes);
    const struct group *first = list_first(&groups);
    LIST_EACH(struct group, group, &groups)
        group->difference =
            snapshots_compare(list_first(&first->members), list_first(&group->members));
    return groups;
}

unsigned groups_differing_kinds(const struct group_list *groups)
{
    unsigned kinds = 0;
    LIST_EACH(const struct group, group, groups)
        LIST_EACH(const struct item_change, change, &group->difference.changes)
            kinds |= 1U << item_change_subject(change)->kind;
    return kinds;
}
