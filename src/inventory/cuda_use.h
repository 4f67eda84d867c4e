/* Which ELF files use CUDA. */
#pragma once

#include "inventory/environment.h"

/* The CUDA and driver libraries that a file names for dlopen, such as "libcublas.so.12". */
struct string_list names_opened_by(struct inventory *inventory, struct file *file);

/* Of a distribution's files, the modules and the libraries that no other of them needs, if they
 * lead to CUDA: by their NEEDED entries, through the environment's other libraries, by device code
 * or by a name for dlopen. A name in `lent`, such as a CUDA torch's, counts as CUDA. */
struct string_list package_entry_files(struct inventory *inventory, struct environment *environment,
                                       const struct file_list *files,
                                       const struct string_list *lent);

/* The same, whether or not they lead to CUDA. */
struct string_list package_top_files(struct inventory *inventory, struct environment *environment,
                                     const struct file_list *files);

/* Whether it bears a Python ABI's tag, or has a module's entry point. */
bool is_python_module(struct file *file);
bool has_module_entry_point(struct file *file);

/* The CUDA that the names for dlopen in these files prove, if they agree on one. */
struct version cuda_named_by(struct inventory *inventory, const struct string_list *paths);
