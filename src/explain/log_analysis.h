/* What a log says, before any look at the machine. */
#pragma once

#include "base/log_pattern.h"
#include "knowledge/knowledge.h"

/* A line that a signature knows. Its repeats are left out. */
struct log_match {
    const struct signature *signature;
    struct log_span span;
    unsigned line;
    const char *quote;
    const char *meaning;
};
DECLARE_LIST(log_match_list, struct log_match);

struct log_analysis {
    struct log_text log;
    struct log_match_list matches;    /* by role, then in the order of the signatures */
    struct framework_list frameworks; /* those that the log names */
    struct string_list prefixes;      /* paths of the Python environments that it names */
    const struct log_match *foreign;  /* that shows it to be from another system, or NULL */
    bool failed_otherwise;            /* a failure shows, and no signature knows it */
};

struct log_analysis log_analyse(const struct knowledge *knowledge, const char *text);
bool log_analysis_has(const struct log_analysis *analysis, enum line_role role);
/* Whether the log holds that name or path. */
bool log_analysis_mentions(const struct log_analysis *analysis, const char *name);
/* A text of the clue's signature, with {library} and {symbol} filled in. NULL stays NULL. */
const char *log_match_text(const struct log_match *match, const char *form);
