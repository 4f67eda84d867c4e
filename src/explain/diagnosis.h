/* A log joined with a scan: this error, on this machine, is this file. */
#pragma once

#include "checks/model.h"
#include "explain/reading.h"

struct cause {
    const struct finding *finding;
    const struct clue *clue;
    bool on_machine; /* the scan shows it; otherwise it rests on the log alone */
};

enum outcome {
    OUTCOME_UNRECOGNISED,
    OUTCOME_HARMLESS,    /* every known line is */
    OUTCOME_FOUND,       /* the scan shows the cause */
    OUTCOME_UNCONFIRMED, /* the log points at the installation, and the scan does not */
    OUTCOME_ELSEWHERE,   /* the layout is not at fault */
    OUTCOME_UNKNOWN,     /* the error is known, and its cause is not */
};
extern const char *const outcome_names[];

struct diagnosis {
    const struct reading *reading;
    enum outcome outcome;
    const char *conclusion;
    struct list causes; /* struct cause: the most likely first, harmless lines last */
};

/* Whether a scan of this machine could add anything. */
bool diagnosis_needs_scan(const struct reading *reading);
/* `model` is NULL if there was no scan. */
struct diagnosis diagnose(const struct reading *reading, struct model *model);

/* For the files of src/explain. */
/* The findings of the scan that would print the clue's line, the most likely first. */
struct list suspects_of(const struct reading *reading, const struct clue *clue,
                        const struct model *model);
/* Whether the log could be this consumer's. */
bool could_be_author(const struct reading *reading, const struct clue *clue,
                     const struct consumer *consumer);
