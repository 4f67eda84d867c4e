#include "cli/cli.h"

#include "base/decode.h"
#include "base/progress.h"
#include "base/text.h"
#include "report/explanation.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_LOG = 128 << 20 };

static const char *add_target(struct invocation *invocation, const char *value)
{
    list_add(&invocation->audit.targets, value);
    return NULL;
}

/* A log is the caller's file, or a pipe, and no part of the tree. Returns NULL, or the cause. */
static const char *read_log(const char *path, struct buffer *content)
{
    int fd = text_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno == ENOENT && !strpbrk(path, "/.") ? "no such file, and no finding has that id"
                                                       : strerror(errno);
    if (isatty(fd))
        fputs("Paste the log, then press Ctrl-D.\n", stderr);
    int error = buffer_read(content, fd, LARGEST_LOG + 1);
    close(fd);
    if (error)
        return strerror(error);
    if (content->length > LARGEST_LOG)
        return text_format("larger than the limit of %d MiB; give its end, with tail",
                           LARGEST_LOG >> 20);
    if (text_starts(buffer_text(content), "\x1f\x8b"))
        return "is compressed; pipe it through zcat";
    decode_text(content, TEXT_LOG);
    return NULL;
}

/* A log may come from anyone, so a place that only it names is read and never loaded. */
static void aim_at_log(struct invocation *invocation, const struct log_analysis *analysis)
{
    LIST_EACH(const char, prefix, &analysis->prefixes) {
        struct file *directory = tree_find_directory(invocation->tree, prefix);
        if (directory &&
            (file_find(directory, "pyvenv.cfg") || file_find(directory, "conda-meta"))) {
            list_add(&invocation->audit.targets, prefix);
            invocation->audit.live = LIVE_NONE;
        }
    }
}

static enum status explain_log(struct invocation *invocation, const struct page *page,
                               const char *path)
{
    BUFFER(content);
    const char *error = read_log(path, &content);
    if (error)
        return cli_trouble("%s: %s", path, error);
    struct log_analysis analysis = log_analyse(invocation->knowledge, buffer_text(&content));
    struct model *model = NULL;
    if (diagnosis_needs_scan(&analysis)) {
        if (!invocation->audit.targets.count)
            aim_at_log(invocation, &analysis);
        model = audit_run(invocation->tree, invocation->knowledge, &invocation->audit, &error);
        if (!model)
            return cli_trouble("%s", error);
    }
    struct diagnosis diagnosis = diagnose(&analysis, model);
    progress_clear();
    if (text_equal(invocation->format, "json"))
        diagnosis_json(stdout, &diagnosis);
    else
        diagnosis_text(page, &diagnosis);
    return diagnosis.outcome == OUTCOME_UNRECOGNISED ? STATUS_FINDINGS : STATUS_CLEAN;
}

static enum status run_explain(struct invocation *invocation)
{
    struct page page = {stdout, invocation->report.use_colour};
    const char *operand = text_or(list_first(&invocation->operands), "-");
    if (invocation->operands.count > 1)
        return cli_usage_mistake(invocation, "explain takes one log or one finding id");
    const struct finding_kind *kind = knowledge_finding(invocation->knowledge, operand);
    if (!kind)
        return explain_log(invocation, &page, operand);
    if (text_equal(invocation->format, "json"))
        finding_kind_json(stdout, kind);
    else
        finding_kind_text(&page, kind);
    return STATUS_CLEAN;
}

static const struct command explain_command = {
    .name = "explain",
    .position = 6,
    .operands = "[FILE | - | FINDING-ID]",
    .summary = "Name the cause of an error log on this machine, or document a finding.",
    .formats = "text|json",
    .options =
        (const struct option_spec[]){
            {"for", "TARGET", "the environment, directory or program that wrote the log",
             add_target},
            {0},
        },
    .run = run_explain,
};
REGISTER_COMMAND(explain_command)
