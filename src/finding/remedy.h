/* One way to mend a finding. Alternatives are separate remedies. */
#pragma once

#include "finding/action.h"

struct remedy {
    const char *summary;           /* paths in it are quoted, and commands stand in backticks */
    bool is_plain;                 /* the summary adds nothing to the commands */
    struct action_list actions;    /* none if it is done by hand */
    struct string_list dockerfile; /* for an image: the same as lines of a Dockerfile */
    bool adapted;                  /* by `remedies_adapt` */
    bool has_manual_step;          /* its actions are only a part of it */
    bool only_informs;             /* it changes nothing, so there is nothing to try */
    bool checked;                  /* it was tried on the model */
};
DECLARE_LIST(remedy_list, struct remedy);

struct remedy *remedy_by_hand(const char *format, ...)
    __attribute__((format(printf, 1, 2), returns_nonnull));
struct remedy *remedy_of(struct action action) __attribute__((returns_nonnull));
/* These two return `remedy`. */
struct remedy *remedy_then(struct remedy *remedy, struct action action);
struct remedy *remedy_explained(struct remedy *remedy, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Adds the steps of `more`, for a finding that gathers several files. */
void remedy_merge(struct remedy *remedy, const struct remedy *more);
/* A new remedy that does one and then the other, in as few commands as will do. */
struct remedy *remedy_joined(const struct remedy *first, const struct remedy *second);
/* From the knowledge's text and commands; see `action_parse`. NULL if it has neither, or if a value
 * is missing. */
struct remedy *remedy_from_knowledge(const char *text, const struct string_list *commands,
                                     const struct pair_list *values,
                                     const struct installer *installer);

/* Whole lines for a POSIX shell; none if any step is done by hand. */
struct string_list remedy_commands(const struct remedy *remedy);
/* Those, or its lines for a Dockerfile if it has any. */
struct string_list remedy_shown_lines(const struct remedy *remedy);
/* Whether they do the same. */
bool remedy_equal(const struct remedy *left, const struct remedy *right);
/* All of them as one text, or NULL if there are none. */
const char *remedies_text(const struct remedy_list *remedies);
/* With all its strings, into the current arena. */
struct remedy *remedy_copy(const struct remedy *remedy);
