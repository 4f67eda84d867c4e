/* One audit from end to end: inventory, loader, checks and probe, over any tree. */
#pragma once

#include "audit/running.h"
#include "checks/model.h"
#include "finding/own_command.h"
#include "finding/waiver.h"
#include "observe/level.h"

/* For targets that stand for something else, as the outline of a lock file does. */
struct audit_amender {
    void (*amend_findings)(const void *context, struct model *model); /* after the checks */
    void (*amend_remedies)(const void *context, struct model *model); /* after they are chosen */
    const void *context; /* NULL if there is nothing to amend */
};

struct audit_options {
    struct string_list targets; /* paths; none means everything */
    struct variables variables;
    const struct running_process *running; /* whose mapped files are audited, or NULL */
    struct launch_options launch;
    const struct container *container; /* to start the tree as, or NULL */
    bool has_nvidia_runtime; /* the tree is an unpacked image, to which the runtime adds a driver */
    bool every_home;
    size_t most_environments; /* the rest are deferred; 0 for no limit */
    bool defers_environments; /* all the private ones */
    bool is_part;             /* the targets are environments that another audit deferred */
    bool targets_were_found;  /* by that audit, and not named by the user */
    unsigned home_depth;      /* how far below a home environments are looked for */
    const char *driver;       /* in place of the machine's, or NULL */
    struct string_list gpus;  /* likewise: compute capabilities as text */
    enum live_level live;     /* a tree that is not the host's is never probed */
    bool live_is_explicit;
    enum import_mode import;
    int probe_time_limit_ms;
    struct waiver_list ignored;
    bool traced;                      /* keep each place that the loader tries */
    bool installer_adds_requirements; /* so one that is absent is no finding */
    bool predict_cache;               /* judge as if ldconfig had just run */
    struct string_list assumed;       /* globs of library names to take as present */
    struct own_link_list own_links;
    struct audit_amender amender;
    struct repeated_options repeated; /* for the commands that remedies print */
    /* Of an earlier audit, whose real imports are taken to go the same way; or NULL. */
    const struct process_list *imported;
};

/* For an audit of some of the environments that the audit of `whole` has found. */
struct audit_options audit_options_for_part(const struct audit_options *options,
                                            const struct model *whole, struct string_list targets);

/* The model, without findings. Returns NULL and sets `*error` if a target cannot be audited. */
struct model *audit_model(struct tree *tree, const struct knowledge *knowledge,
                          const struct audit_options *options, const char **error);
/* Probes and checks a model. */
void audit_judge(struct model *model, const struct audit_options *options);
/* Gives the findings their keys, marks the ignored ones and sorts them all. Call it again after
 * adding any. */
void audit_settle(struct model *model, const struct audit_options *options);
/* Both steps. */
struct model *audit_run(struct tree *tree, const struct knowledge *knowledge,
                        const struct audit_options *options, const char **error);

/* For a caller that builds the processes itself: the model without consumers, and the driver that
 * any program gets. */
struct model *audit_empty_model(struct tree *tree, const struct knowledge *knowledge,
                                const struct audit_options *options);
void audit_find_driver(struct model *model);

/* A process that has loaded nothing yet: of the environment's Python or, given NULL, of any
 * program. */
struct process *audit_plain_process(struct model *model, struct environment *environment,
                                    bool traced);
