/* What a JSON report says, in a form that is cheap to keep and to compare. */
#pragma once

#include "checks/model.h"

#include <jansson.h>

enum { REPORT_SCHEMA = 1 };

enum item_kind { ITEM_DRIVER, ITEM_GPU, ITEM_CONSUMER, ITEM_VERDICT, ITEM_LIBRARY, ITEM_LOAD };
extern const char *const item_kind_names[];

/* The first four members say what it is about, in terms that outlast an upgrade: a library is
 * known by its directory and stem. Equal texts are the same pointer, in all snapshots of one pool.
 */
struct snapshot_item {
    enum item_kind kind;
    const char *place;    /* an environment or a directory, or NULL */
    const char *consumer; /* or NULL */
    const char *name;     /* or NULL */
    const char *value;
    const char *compare_key; /* the part of the value that the files of one release share */
};
DECLARE_LIST(snapshot_item_list, struct snapshot_item);

struct snapshot {
    const char *source;              /* the report's path, or NULL for a scan of our own */
    struct string_list targets;      /* paths; none for the whole system */
    struct snapshot_item_list items; /* in the order of `snapshot_item_compare` */
    struct audit_summary audit;      /* its findings; the verdicts are among the items */
    struct map *pool;
};
DECLARE_LIST(snapshot_list, struct snapshot);

/* These return NULL and set `*error` to what is wrong with the report. A fleet's reports repeat
 * each other, so each text is kept once, in `pool`. Snapshots to be compared must share one. */
struct snapshot *snapshot_parse(struct buffer *content, struct map *pool, const char **error);
struct snapshot *snapshot_of_json(const json_t *report, struct map *pool, const char **error);

/* Orders aspects by what they are about. */
int snapshot_item_compare(const void *left, const void *right);
