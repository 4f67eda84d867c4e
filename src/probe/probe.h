/* Asks the real loader whether the model was right. */
#pragma once

#include "base/child.h"
#include "checks/model.h"
#include "probe/protocol.h"

enum outcome { OUTCOME_NOT_RUN, OUTCOME_DONE, OUTCOME_FAILED, OUTCOME_CRASHED };

struct operation {
    enum operation_kind kind;
    const char *flags, *object, *name;
    const struct request *request; /* that it repeats, or NULL */
    const struct object *subject;  /* whose version it reads, or NULL */
    enum outcome outcome;
    const char *text; /* the error, or the answer */
};

/* One consumer's probe. Consumers that resolve to the same set share one child. */
struct probe {
    struct image *image;
    struct list operations; /* struct operation; the first stands for the program's start */
    struct child *child;
    struct list mapped; /* struct file */
};

/* Runs the probes, and corrects or completes the libraries' versions by what they say. It comes
 * before the checks. Whatever may not be probed gets a note. Returns struct probe. */
struct list probes_run(struct model *model, int time_limit_ms);
/* After the checks: confirms or contradicts each finding, and reports what none explains. */
void probes_reconcile(struct model *model, const struct list *probes);

/* For the files of src/probe alone. */
struct list script_operations(const struct image *image);
void script_write(const struct list *operations, struct buffer *script);
/* NULL, with a note, if the image cannot or may not be probed. */
struct child *launch_plan(struct probe *probe, int time_limit_ms);
void answer_read(struct probe *probe);
bool probe_mapped(const struct probe *probe, const struct file *file);
/* What a getter's answer means. */
struct version operation_version(const struct operation *operation);
