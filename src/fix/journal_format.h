/* A journal as JSON. In names, "%" and bytes beyond ASCII are written as %XX.
 *
 *   format     1. A higher one is refused.
 *   state      applying, applied, undoing, undone, rolled-back, partly-undone or forgotten.
 *   root       The root that it belongs to; empty if the journal lies inside it.
 *   directory  In that case, the state directory as seen from inside.
 *   time       When the fix was made, in UTC.
 *   targets    Those that were named.
 *   tag        Part of the hidden names.
 *   stamp      The mtime of all that the fix made, in nanoseconds. The link .fix-TAG.stamp beside
 *              the journal has it too, and so shows whether a copy of the root kept its times.
 *   changes    Each has path, before, after, cache, progress (planned, made or closed) and, for a
 *              link to a library, soname. */
#pragma once

#include "fix/journal.h"

const char *journal_text(const struct journal *journal);
/* Returns NULL, or what is wrong with the text. */
const char *journal_parse(const char *text, struct journal *journal);
