/* Editable installs, whose code lies in a source tree and not where their RECORD is. */
#pragma once

#include "inventory/packages.h"

/* The directories of the packages that it makes importable; none if it is not editable. */
struct file_list editable_directories(struct inventory *inventory, const struct package *package);

/* The same for the file NAME.egg-link of a site directory. */
struct file_list egg_link_directories(struct inventory *inventory, struct file *site,
                                      const char *link);
