/* Concrete things to do, in the terms of the package manager concerned. */
#pragma once

#include "checks/checks.h"

struct requirement;

/* The manager, aimed at the environment. That may be NULL. */
struct installer installer_for(const struct environment *environment, enum manager manager);
/* Rewords the finding's remedies for the machine's own tools, and for whoever owns each package.
 * One for which no command would work is left to be done by hand. */
void remedies_adapt(struct inventory *inventory, struct finding *finding);
/* An `install` text of the knowledge, aimed at the environment. NULL if there is none, or if it
 * names a value that is missing. */
struct remedy *remedy_install_command(const char *command, const struct pair_list *values,
                                      const struct installer *installer);

struct action action_reinstall(struct inventory *inventory, const struct package *package);
struct remedy *remedy_reinstall(struct inventory *inventory, const struct package *package);
/* The record of the absent file that a dangling link leads to, or NULL. */
const struct recorded_file *record_behind_link(struct inventory *inventory, struct file *link);
/* Reinstalls the owner of the entry, or of the file that it has lost; or says to restore it. */
struct remedy *remedy_restore(struct inventory *inventory, struct file *entry);
/* Installs the libraries of these sonames for the consumer, at a version within `range` if that
 * is given. `owner`, which may be NULL, is the package that supplies them now. */
struct remedy *remedy_install(const struct check_context *check, const struct string_list *sonames,
                              const char *range, const struct package *owner);
/* Brings back libraries that are nowhere, from the packages that had them or should. */
struct remedy *remedy_supply(const struct check_context *check, const struct string_list *sonames);
/* Installs what a distribution requires. */
struct remedy *remedy_meet(struct environment *environment, const struct requirement *requirement);
/* By the knowledge, or because the wheel's name has the library's in it. */
bool wheel_may_hold(const struct knowledge *knowledge, const char *wheel, const char *soname);
/* `remedy_install` with the system's manager. `cuda` may be unknown. */
struct remedy *remedy_system_install(const struct check_context *check,
                                     const struct string_list *sonames, struct version cuda,
                                     const char *range, enum manager manager);
/* Whether that needs no further repository, and leaves none of NVIDIA's libraries out. */
bool system_offers_now(const struct check_context *check, const struct string_list *sonames,
                       struct version cuda, const char *range, enum manager manager);
/* For libraries of which no package is known. */
struct remedy *remedy_without_package(const struct check_context *check,
                                      const struct string_list *sonames, struct version cuda,
                                      const char *range);
/* Names the projects of libraries outside CUDA, and installs the packages known to hold them. */
struct remedy *remedy_other_libraries(const struct check_context *check,
                                      const struct string_list *sonames);
/* For a symbol version that glibc or libstdc++ is too old for; NULL for any other. */
struct remedy *remedy_newer_runtime(const struct check_context *check, const struct load *provider,
                                    const char *version);
/* Whether some file of the process has a run path to NVIDIA's wheels, or is one of theirs. */
bool process_searches_wheels(const struct process *process);

/* For a load that got the wrong copy: takes away what makes it win, or replaces it. */
struct remedy *remedy_wrong_copy(const struct check_context *check, const struct load *load,
                                 const char *range);
/* Whether LD_LIBRARY_PATH or a preload made it win. */
bool load_is_by_variable(const struct load *load);
/* Takes the load's entry out of its variable. NULL if no variable made it win. */
struct remedy *remedy_drop_entry(const struct process *process, const struct load *load);
/* `origin` is the FILE:LINE of ld.so.conf. */
struct remedy *remedy_delete_loader_line(const char *origin);
/* Puts a directory before the others on the consumer's search path. */
struct remedy *remedy_add_to_path(const char *directory);

/* Installs a build of the consumer that suits the machine. NULL if none is known. */
struct remedy *remedy_fitting_build(const struct check_context *check);
/* For an add-on of another CUDA than its host: its build for the host's. NULL if none is known. */
struct remedy *remedy_build_for_host(const struct check_context *check);
/* Whether it is a C++ symbol that an add-on expects of its host. */
bool symbol_is_hosts(const struct check_context *check, const struct unresolved *symbol);
/* For an add-on that does not fit its host: the same release, compiled again; or what to look for.
 */
struct remedy *remedy_rebuild_for_host(const struct check_context *check);
/* The add-on's release for that build of its host. NULL if none is known. */
struct remedy *remedy_companion(const struct consumer *add_on, struct version host,
                                struct version cuda);
/* The same for the host that is installed, from where that came. */
struct remedy *remedy_companion_of_installed(const struct check_context *check);
/* Meets a requirement on the consumer with a build that suits the machine and, if it is known, the
 * `cuda` of the package that requires it. */
struct remedy *remedy_pinned_build(const struct check_context *check,
                                   const struct requirement *requirement, struct version cuda);
/* Names the release nearest to the installed one that was built for the library that is there.
 * NULL if the machine cannot run it. */
struct remedy *remedy_other_build(const struct check_context *check,
                                  const struct library_file *present);

/* The finding's own remedies, then others that may mend it. */
struct remedy_list remedy_candidates(struct model *model, const struct finding *finding);
/* What to say in place of a remedy that would bring the finding with the message `harm`. */
const char *remedy_harm_line(const struct finding *finding, const struct remedy *remedy,
                             const char *harm);

/* Turns changes of variables into edits of the launcher's files, or into `module unload`. */
void remedy_move_to_origin(struct inventory *inventory, const struct finding *finding,
                           struct remedy *remedy);
/* Gives a unit's setting at "FILE:LINE" another value. */
struct remedy *remedy_reset_setting(struct inventory *inventory, const struct launcher *unit,
                                    const char *place, const char *name, const char *value);
