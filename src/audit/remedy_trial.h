/* Tries one remedy on the model, and follows it with those of the faults that it uncovers. */
#pragma once

#include "audit/bystanders.h"
#include "audit/simulate.h"

/* Some actions laid over a tree, and the audit of it. */
struct trial_state {
    struct simulator simulator;
    struct simulation *simulation; /* NULL if the targets cannot be audited */
    bool is_partial;               /* the actions also do what the model cannot predict */
};

enum trial_result {
    TRIAL_MENDS,
    TRIAL_UNKNOWN, /* it does no harm that the model can see */
    TRIAL_FAILS,   /* it leaves the fault, or does harm */
};

struct trial {
    enum trial_result result;
    struct remedy *whole; /* with the steps that have to follow it */
    const char *instead;  /* if it fails: what has to become true */
    bool is_blocked;      /* by a pin, the driver or the GPU */
    size_t errors_left, warnings_left;
    struct remedy_list suggested; /* installs that might mend the fault without it */
};

/* The audit before any remedy. It is freed with `simulation_free`. */
struct trial_state trial_start(const struct simulator *simulator);
/* `finding` may be of another audit of the same files. The result is in the current arena. */
struct trial remedy_try(const struct trial_state *start, const struct finding *finding,
                        const struct remedy *remedy);
/* The message of an error that the remedy would bring to one of the bystanders, or NULL. */
const char *remedy_breaks(const struct trial_state *start, const struct remedy *remedy,
                          struct bystanders *bystanders);
