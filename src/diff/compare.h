/* What differs between two snapshots, or among many. */
#pragma once

#include "diff/snapshot.h"

/* One side is NULL for something that came or went. */
struct item_change {
    const struct snapshot_item *before;
    const struct snapshot_item *after;
};

struct difference {
    struct list changes;       /* struct item_change */
    struct list new_findings;  /* struct finding, also those that became more severe */
    struct list gone_findings; /* struct finding */
};

/* Machines that are alike. */
struct group {
    struct list members;          /* struct snapshot */
    struct difference difference; /* from the first group */
};

struct difference snapshots_compare(const struct snapshot *before, const struct snapshot *after);
/* A list of struct group, the largest first; of equal ones, the one that was given first. */
struct list snapshots_group(const struct list *snapshots);
/* The kinds of aspect in which any groups differ, as one bit for each. */
unsigned groups_differing_kinds(const struct list *groups);

const struct snapshot_item *item_change_subject(const struct item_change *change);
/* Those that are not ignored, and at least as severe as `mildest`. */
struct list findings_at_least(const struct list *findings, int mildest);
