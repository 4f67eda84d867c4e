/* What a link should lead to. The checks' advice and the repairs of `fix` both come from here. */
#pragma once

#include "finding/remedy.h"
#include "inventory/soname.h"
#include "loader/process.h"

/* The entry of `directory` that `name` should be a link to, or NULL. A soname leads to its newest
 * file. A dangling bare name follows the soname that it was meant for, and no other. */
struct file *link_target_for(struct inventory *inventory, struct file *directory, const char *name);
/* The remedy that makes that link, or NULL. */
struct remedy *remedy_link_name(struct inventory *inventory, struct file *directory,
                                const char *name);
/* A dangling link that no package owns. A package's link is a sign that its file was lost, and
 * reinstalling brings that back. */
bool link_is_leftover(struct inventory *inventory, struct file *link);

bool link_is_an_alternative(const struct knowledge *knowledge, const struct file *entry);
struct action action_choose_alternative(const struct file *link);

/* The toolkits that a dangling link such as /usr/local/cuda could lead to. They must supply `load`
 * to `process`; where those are NULL, they keep the major that the link led to. */
struct installed_toolkit_list toolkits_for_link(struct inventory *inventory,
                                                const struct file *link,
                                                const struct process *process,
                                                const struct load *load);
struct action action_link_toolkit(const struct file *link, const struct installed_toolkit *toolkit);
