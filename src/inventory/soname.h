/* Which file of a directory bears a soname, and whether a name tells the truth. */
#pragma once

#include "inventory/library.h"

/* Whether a file or link of this name misleads about the library that it leads to. */
bool name_misleads(const struct knowledge *knowledge, const char *name, const struct elf *elf);

/* The entry that a link named `soname` should lead to: the newest sound library of that soname
 * under another name. A file comes before a link out of the directory. Never a stub; NULL if none.
 */
struct file *best_entry_for_soname(struct inventory *inventory, struct file *directory,
                                   const char *soname);
/* Whether the symbol is in the namespace NAME, or starts with NAME_, for a libNAME.so. */
bool soname_names_symbol(const char *file_name, const char *symbol);
