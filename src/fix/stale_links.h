/* Links that a fix made, and that an upgrade has since left dangling or lying. */
#pragma once

#include "checks/model.h"
#include "fix/journal.h"

/* As directory entries. */
struct file_list stale_links(struct inventory *inventory, const struct journal_list *journals);
/* Adds a warning for those in the audited places that no finding names yet. */
void stale_links_report(struct model *model, const struct journal_list *journals);
