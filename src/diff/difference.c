#include "diff/difference.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

const struct snapshot_item *item_change_subject(const struct item_change *change)
{
    return change->after ? change->after : change->before;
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

struct difference snapshots_compare(const struct snapshot *before, const struct snapshot *after)
{
    struct comparison comparison = audits_compare(&before->audit, &after->audit);
    return (struct difference){compare_items(&before->items, &after->items),
                               findings_merge(&comparison.new_findings),
                               findings_merge(&comparison.gone_findings)};
}

static void describe(struct buffer *text, const struct snapshot *snapshot, bool lacks_subjects)
{
    struct string_list findings = {0};
    /* Equal texts are the same pointer, and a pointer is the shorter of the two. */
    LIST_EACH(const struct snapshot_item, item, &snapshot->items)
        buffer_format(text, "%d%p%p%p%p", item->kind, (const void *)item->place,
                      (const void *)item->consumer, (const void *)item->name,
                      (const void *)item->value);
    LIST_EACH(const struct finding, finding, &snapshot->audit.findings)
        if (!finding->ignored)
            list_add(&findings, text_format("%d%s", finding->severity,
                                            finding_compare_key(finding, lacks_subjects)));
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
    bool lacks_subjects = false;
    LIST_EACH(const struct snapshot, snapshot, snapshots)
        lacks_subjects = lacks_subjects || snapshot->audit.lacks_subjects;
    LIST_EACH(const struct snapshot, snapshot, snapshots) {
        BUFFER(description);
        describe(&description, snapshot, lacks_subjects);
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
