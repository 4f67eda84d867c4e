/* One concrete thing to do, in the terms of the package manager concerned. */
#pragma once

#include "checks/checks.h"

/* pip or uv, aimed at the environment: `verb` is "install" or "uninstall". */
const char *remedy_pip(const struct environment *environment, const char *verb);
/* A "pip install ..." of the knowledge, aimed at the environment and with `options` before its
 * arguments. NULL for any other command. */
const char *remedy_pip_install(const struct environment *environment, const char *command,
                               const char *options);
const char *remedy_reinstall(struct inventory *inventory, const struct package *package);
/* Reinstalls the owner of the entry or, if it has none, says to restore it. */
const char *remedy_restore(struct inventory *inventory, struct file *entry);
/* Installs the libraries of these sonames for the consumer, at a version within `range` if that
 * is given. `owner`, which may be NULL, is the package that supplies them now. */
const char *remedy_install(const struct check_context *check, const struct string_list *sonames,
                           const char *range, const struct package *owner);
/* For a load that got the wrong copy: takes away what makes it win, or replaces it. */
const char *remedy_wrong_copy(const struct check_context *check, const struct load *load,
                              const char *range);
/* Takes the load's entry out of its variable. NULL if no variable made it win. */
const char *remedy_drop_entry(const struct process *process, const struct load *load);
/* Puts a directory before the others on the consumer's search path. */
const char *remedy_add_to_path(const char *directory);
const char *remedy_link(const char *target, const char *link);
/* Installs a build of the consumer that suits the machine. NULL if none is known. */
const char *remedy_fitting_build(const struct check_context *check);
/* Names the release nearest to the installed one that was built for the library that is there. */
const char *remedy_other_build(const struct check_context *check,
                               const struct library_file *present);
