/* One fault on a GPU, as one consumer meets it, and the findings that bear on it. */
#pragma once

#include "observe/gpu.h"

struct incident {
    struct model *model;
    const struct knowledge *knowledge;
    const struct process *process;
    const struct gpu_attempt *attempt;
    const struct fault *fault;
    const struct object *object; /* whose function it is */
    const char *status;          /* its name, or NULL */
    const struct status_cause *cause;
    bool is_guess; /* the consumer may never load that library */
};

bool incident_is_the_drivers(const struct incident *incident);
/* The gravest finding whose very cause the fault shows, or NULL. */
struct finding *incident_explanation(const struct incident *incident);
/* An error under which no library works, though the fault does not show it; or NULL. */
struct finding *incident_background(const struct incident *incident);
/* Whether the consumer's own work makes the call that failed. */
bool incident_is_typical(const struct incident *incident);
