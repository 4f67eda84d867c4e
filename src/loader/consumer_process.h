/* From a consumer of any kind to the image of its process. */
#pragma once

#include "loader/process.h"

/* `traced` keeps each place that the loader tried. */
struct process *process_build(struct loader_system *system, struct consumer *consumer, bool traced);
/* The load that gives the process the driver's library, or fails to; NULL if it asks for none. */
struct load *process_driver_load(const struct process *process);
