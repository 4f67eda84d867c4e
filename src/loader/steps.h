/* Plays the load steps of the knowledge into an image. */
#pragma once

#include "loader/process.h"

struct step_runner {
    struct process *process;
    struct inventory *inventory;
    struct consumer *consumer; /* whose steps are played: the host's come first */
    bool by_host;
};

void run_steps(struct step_runner *runner, const struct step_list *steps);
/* The steps of each library in the image, and of each that those bring in. */
void run_library_steps(struct step_runner *runner);
