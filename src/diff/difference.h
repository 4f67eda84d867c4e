/* What differs between two snapshots, or among many. */
#pragma once

#include "diff/snapshot.h"

/* One side is NULL for something that came or went. */
struct item_change {
    const struct snapshot_item *before;
    const struct snapshot_item *after;
};
DECLARE_LIST(item_change_list, struct item_change);

struct difference {
    struct item_change_list changes;
    struct finding_list new_findings; /* also those that became more severe */
    struct finding_list gone_findings;
};

/* Machines that are alike. */
struct group {
    struct snapshot_list members;
    struct difference difference; /* from the first group */
};
DECLARE_LIST(group_list, struct group);

struct difference snapshots_compare(const struct snapshot *before, const struct snapshot *after);
/* A list of struct group, the largest first; of equal ones, the one that was given first. */
struct group_list snapshots_group(const struct snapshot_list *snapshots);
/* The kinds of aspect in which any groups differ, as one bit for each. */
unsigned groups_differing_kinds(const struct group_list *groups);

const struct snapshot_item *item_change_subject(const struct item_change *change);
