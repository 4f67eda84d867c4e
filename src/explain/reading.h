/* What a log says, before any look at the machine. */
#pragma once

#include "base/phrase.h"
#include "knowledge/knowledge.h"

/* A line that a signature knows. Its repeats are left out. */
struct clue {
    const struct signature *signature;
    struct phrase_match match;
    unsigned line;
    const char *quote;
    const char *meaning;
};

struct reading {
    struct transcript log;
    struct list clues;          /* struct clue: by role, then in the order of the signatures */
    struct list frameworks;     /* struct framework: those that the log names */
    struct list prefixes;       /* paths of the Python environments that it names */
    const struct clue *foreign; /* that shows it to be from another system, or NULL */
    bool failed_otherwise;      /* a failure shows, and no signature knows it */
};

struct reading reading_of(const struct knowledge *knowledge, const char *text);
bool reading_has(const struct reading *reading, enum line_role role);
/* Whether the log holds that name or path. */
bool reading_mentions(const struct reading *reading, const char *name);
/* A text of the clue's signature, with {library} and {symbol} filled in. NULL stays NULL. */
const char *clue_text(const struct clue *clue, const char *form);
