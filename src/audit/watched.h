/* The audit of a command that ran under the auditor: only of what its processes really did. */
#pragma once

#include "audit/audit.h"
#include "audit/replay.h"
#include "base/bytes.h"
#include "observe/watch.h"

/* From one exec, or one fork, to the next exec or the end. */
struct watched_process {
    struct running_process running; /* with only the variables that were recorded */
    struct string_list arguments;   /* the first few */
    struct watched_process *parent; /* that started it, or that it was before its exec; or NULL */
    bool is_forked;
    bool has_started;   /* the loader reached the program's own code */
    bool is_replaced;   /* by an exec */
    size_t inherited;   /* how many of its load events are from before the fork */
    uint64_t begun;     /* monotonic, in nanoseconds */
    uint64_t exited;    /* likewise; 0 unless it called exit() */
    struct map objects; /* for watched_log.c: paths by number */
    const char *directory_now;
};
DECLARE_LIST(watched_process_list, struct watched_process);

struct watched_command {
    struct watched_process_list processes; /* in the order in which they were first seen */
    struct command_end end;
    bool failed;       /* by itself, as opposed to being interrupted */
    bool is_cut_short; /* the log is */
};

/* The globs of the variables that the checks read. */
struct string_list watched_variable_names(const struct knowledge *knowledge);
/* Any bytes will do: what is not a record is skipped. */
struct watched_command watch_log_parse(struct bytes log, const struct command_end *end);
/* False if there can be no finding, so that other commands cost nothing. */
bool watched_needs_audit(const struct watched_command *command, const struct knowledge *knowledge);
struct model *watched_audit(struct tree *tree, const struct knowledge *knowledge,
                            const struct audit_options *options,
                            const struct watched_command *command);

/* For the files of src/audit alone. */
/* The caller's variables with the recorded ones, and the script or program that set each. */
struct variables watched_variables(struct inventory *inventory,
                                   const struct watched_process *watched);
/* Whether a failed load of this process may be why the command failed. */
bool watched_is_suspect(const struct watched_command *command, const struct knowledge *knowledge,
                        const struct watched_process *watched);
/* Whether it may have died at the first call of a function that nothing defines. */
bool watched_may_lack_symbol(const struct watched_command *command,
                             const struct watched_process *watched);
/* The failed dlopen of a suspect that it did not get over, or NULL. `*need` says how sure that is.
 */
const struct replayed *watched_fatal_load(const struct watched_command *command,
                                          const struct watched_process *watched,
                                          const struct process *process,
                                          const struct replayed_list *made, enum need *need);
