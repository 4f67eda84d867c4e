/* `--live framework`: the consumer's own interpreter imports it and computes something small. */
#pragma once

#include "observe/probe.h"

/* Returns struct probe, whose one operation stands for the whole run. */
struct probe_list smoke_tests_run(struct model *model, const struct probes *probes);
void smoke_tests_reconcile(struct model *model, const struct probe_list *smoke_tests);
