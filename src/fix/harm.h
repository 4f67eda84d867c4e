/* Whether a repair makes anything worse. */
#pragma once

#include "finding/compare.h"

struct harm {
    const char *description;       /* NULL if there is none */
    const struct finding *finding; /* a new one, of the later audit; or NULL */
};

/* A verdict that has got worse. */
struct harm harm_to_verdicts(const struct comparison *comparison);
/* The same, or a new fault that does not take the place of a graver one. */
struct harm harm_of_any_kind(const struct comparison *comparison);
