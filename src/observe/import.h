/* Real imports. A package's own interpreter imports it while the loads are recorded. Its lazy loads
 * and its GPU calls follow in the same process. */
#pragma once

#include "observe/probe.h"

struct import_run {
    struct probe probe;                  /* its first operation is the import itself */
    const struct smoke_test *smoke_test; /* under --live framework; or NULL */
    const struct operation *computation; /* the smoke test's; or NULL */
    struct gpu_probe *gpu;               /* or NULL */
    struct import_record record;
};
DECLARE_LIST(import_run_list, struct import_run);

/* After the checks, whose findings tell what is in doubt. */
struct import_run_list imports_run(struct probes *probes, enum import_mode mode,
                                   enum live_level level, int time_limit_ms);
/* Models each package again by what its import did, in place of its load probe. Returns whether
 * the checks must run again. */
bool imports_remodel(struct probes *probes, const struct import_run_list *imports);
/* Confirms or contradicts findings, and reports the failures that none explains. */
void imports_reconcile(struct model *model, const struct import_run_list *imports);

/* For the files of src/observe alone. */
bool consumer_is_in_doubt(struct model *model, const struct process *process);
/* The import, and the Python code that follows it. */
void import_write_script(struct import_run *import, const struct smoke_test *smoke_test);
