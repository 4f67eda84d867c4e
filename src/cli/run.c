#include "cli/cli.h"

#include "audit/watched.h"
#include "base/progress.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* As a shell has them. */
enum { STATUS_CANNOT_EXECUTE = 126, STATUS_NOT_FOUND = 127 };

static const char *set_output(struct invocation *invocation, const char *value)
{
    invocation->output = value;
    return *value ? NULL : "needs a file";
}

static const char *usage_mistake(const struct invocation *invocation)
{
    if (!invocation->operands.count)
        return "run needs a command";
    if (invocation->root || invocation->pid || invocation->variable_edits.count)
        return "the command runs here, with the caller's variables, so --root, --pid, --setenv and "
               "--unsetenv do not apply";
    if (invocation->fail_on_given)
        return "the exit status is the command's, so --fail-on does not apply";
    return NULL;
}

/* `file` is NULL for stderr, which gets a report only if something is wrong. */
static void report(struct invocation *invocation, const struct watched_command *command, FILE *file)
{
    if (!file && !watched_needs_audit(command, invocation->knowledge))
        return;
    /* The files may have changed while the command ran. */
    const struct model *model = watched_audit(tree_reopen(invocation->tree), invocation->knowledge,
                                              &invocation->audit, command);
    if (!file && !findings_at_least(&model->findings, SEVERITY_WARNING).count)
        return;
    invocation->report.use_colour = invocation->report.use_colour && !file && isatty(STDERR_FILENO);
    if (!file && text_equal(invocation->format, "text"))
        fputs("\ncudaudit: this is what the command loaded.\n", stderr);
    cli_write_report(file ? file : stderr, invocation, model);
}

static enum status run_run(struct invocation *invocation)
{
    const char *mistake = usage_mistake(invocation);
    if (mistake)
        return cli_usage_mistake(invocation, mistake);
    FILE *file = NULL;
    if (invocation->output && !(file = fopen(invocation->output, "we")))
        return cli_trouble("%s: %s", invocation->output, strerror(errno));
    struct watch_directory directory;
    struct string_list variables = watched_variable_names(invocation->knowledge);
    const char *trouble = watch_directory_make(&directory, &variables);
    if (trouble) {
        if (file)
            fclose(file);
        return cli_trouble("%s", trouble);
    }

    progress_stop();
    BUFFER(log);
    struct command_end end =
        watch_command(&invocation->operands, directory.audit_entry, &invocation->ignored_signals);
    watch_directory_finish(&directory, &log);
    struct watched_command command =
        watch_log_parse((struct bytes){(const uint8_t *)log.bytes, log.length}, &end);
    report(invocation, &command, file);
    if (file && (ferror(file) | fclose(file)))
        cli_trouble("%s: %s", invocation->output, strerror(errno));
    if (!end.start_error)
        return (enum status)watch_end_like(&end);
    cli_trouble("%s: %s", list_first(&invocation->operands), strerror(end.start_error));
    return (enum status)(end.start_error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_EXECUTE);
}

static const struct option_spec run_options[] = {
    {"output", "FILE", "always write the report, to FILE and not to stderr", set_output},
    {0},
};

static const struct command run_command = {
    .name = "run",
    .position = 2,
    .operands = "-- COMMAND...",
    .summary = "Run a command, and audit what it and its children load.",
    .options = run_options,
    .takes_command_line = true,
    .run = run_run,
};
REGISTER_COMMAND(run_command)
