/* `--live framework`: the consumer's own interpreter imports it and computes something small. */
#pragma once

#include "probe/probe.h"

/* Returns struct probe, whose one operation stands for the whole run. */
struct list trials_run(struct model *model, const struct probes *probes);
void trials_reconcile(struct model *model, const struct list *trials);
