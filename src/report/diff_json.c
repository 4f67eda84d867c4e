#include "report/diff.h"

#include "report/json.h"

static json_t *json_of_change(const struct item_change *change)
{
    const struct snapshot_item *subject = item_change_subject(change);
    return json_pack("{s:s,s:o,s:o,s:o,s:o,s:o}", "kind", item_kind_names[subject->kind], "place",
                     json_of_text(subject->place), "consumer", json_of_text(subject->consumer),
                     "name", json_of_text(subject->name), "before",
                     json_of_text(change->before ? change->before->value : NULL), "after",
                     json_of_text(change->after ? change->after->value : NULL));
}

static json_t *with_difference(json_t *object, const struct difference *difference)
{
    json_t *changes = json_array();
    LIST_EACH(const struct item_change, change, &difference->changes)
        json_array_append_new(changes, json_of_change(change));
    json_object_set_new(object, "changes", changes);
    json_object_set_new(object, "new_findings", json_of_findings(&difference->new_findings));
    json_object_set_new(object, "gone_findings", json_of_findings(&difference->gone_findings));
    return object;
}

void diff_json(FILE *out, const struct difference *difference, const struct report_options *options)
{
    (void)options;
    json_write(out, with_difference(json_pack("{s:i}", "schema", REPORT_SCHEMA), difference));
}

void groups_json(FILE *out, const struct group_list *groups, const struct report_options *options)
{
    json_t *array = json_array();
    (void)options;
    LIST_EACH(const struct group, group, groups) {
        json_t *reports = json_array();
        LIST_EACH(const struct snapshot, member, &group->members)
            json_array_append_new(reports, json_of_text(member->source));
        json_array_append_new(
            array, with_difference(json_pack("{s:o}", "reports", reports), &group->difference));
    }
    json_write(out, json_pack("{s:i,s:o}", "schema", REPORT_SCHEMA, "groups", array));
}
