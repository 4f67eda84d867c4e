/* Runs a command under the auditor, as nearly as can be as if it ran alone. */
#pragma once

#include "base/buffer.h"
#include "base/list.h"

#include <signal.h>
#include <stdint.h>

/* The temporary directory with the auditor and its log. */
struct watch_directory {
    const char *top;
    const char *log_path;
    const char *audit_entry;  /* for LD_AUDIT */
    struct string_list paths; /* all that was made, in order */
};

/* `variables` are the globs of those to record. Returns NULL, or the trouble. */
const char *watch_directory_make(struct watch_directory *directory,
                                 const struct string_list *variables);
/* Reads the log and removes it. The rest goes too, unless a process that lives on may need it. */
void watch_directory_finish(const struct watch_directory *directory, struct buffer *log);

struct command_end {
    int start_error; /* an errno value */
    unsigned pid;
    int wait_status;
    uint64_t time; /* monotonic, in nanoseconds */
};

/* Waits for the command, and passes signals on. It gets the signals in `ignored` as ignored. Our
 * copies of its descriptors are closed, but for stderr. Returns with all signals blocked. */
struct command_end watch_command(const struct string_list *arguments, const char *audit_entry,
                                 const sigset_t *ignored);
/* Dies by the command's signal, or returns its exit status. */
int watch_end_like(const struct command_end *end);
