/* A journal as JSON; docs/fix.md describes it. `root` says which root it belongs to. */
#pragma once

#include "fix/journal.h"

const char *journal_text(const struct journal *journal, const char *root);
/* Returns NULL, or what is wrong with the text. */
const char *journal_parse(const char *text, struct journal *journal, const char **root);
