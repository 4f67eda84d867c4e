/* Phrases to find in a transcript: words, with * for a short stretch of anything, {library} for the
 * name of a shared library and {symbol} for an identifier. */
#pragma once

#include "base/list.h"
#include "base/transcript.h"

struct phrase_match {
    size_t start, end;            /* in the transcript's text */
    const char *library, *symbol; /* or NULL */
};

/* NULL if the phrase is valid. */
const char *phrase_error(const char *phrase);
/* struct phrase_match: the first `most`, in order. The phrase must be valid. */
struct list phrase_find(const struct transcript *log, const char *phrase, size_t most);
bool phrase_any(const struct transcript *log, const struct list *phrases);
