/* A log joined with a scan: this error, on this machine, is this file. */
#pragma once

#include "checks/model.h"
#include "explain/log_analysis.h"

struct cause {
    struct finding *finding;
    const struct log_match *match;
    bool on_machine; /* the scan shows it; otherwise it rests on the log alone */
};
DECLARE_LIST(cause_list, struct cause);

enum diagnosis_outcome {
    OUTCOME_UNRECOGNISED,
    OUTCOME_HARMLESS,    /* every known line is */
    OUTCOME_FOUND,       /* the scan shows the cause */
    OUTCOME_UNCONFIRMED, /* the log points at the installation, and the scan does not */
    OUTCOME_ELSEWHERE,   /* the layout is not at fault */
    OUTCOME_UNKNOWN,     /* the error is known, and its cause is not */
};
extern const char *const outcome_names[];

struct diagnosis {
    const struct log_analysis *analysis;
    enum diagnosis_outcome outcome;
    const char *conclusion;
    struct cause_list causes; /* the most likely first, harmless lines last */
};

/* Whether a scan of this machine could add anything. */
bool diagnosis_needs_scan(const struct log_analysis *analysis);
/* `model` is NULL if there was no scan. */
struct diagnosis diagnose(const struct log_analysis *analysis, struct model *model);

/* For the files of src/explain. */
/* The findings of the scan that would print the clue's line, the most likely first. */
struct finding_list suspects_of(const struct log_analysis *analysis, const struct log_match *match,
                                const struct model *model);
/* Whether the log could be this consumer's. */
bool could_be_author(const struct log_analysis *analysis, const struct log_match *match,
                     const struct consumer *consumer);
