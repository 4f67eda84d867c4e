/* Reads what a probe said. It ran foreign code, so its words are only ever text. */
#include "probe/probe.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum { LOADER_FAILURE_STATUS = 127 };

static const char *first_words(const struct child *child)
{
    struct list lines = text_words(child->output, "\n");
    const char *line = list_first(&lines);
    const char *reason = line ? strstr(line, "error while loading") : NULL;
    return reason ? reason : line;
}

static const char *how_it_ended(const struct child *child)
{
    int status = child->wait_status;
    const char *words = first_words(child);
    const char *end =
        child->timed_out      ? text_format("hung for %d s", (child->time_limit_ms + 999) / 1000)
        : WIFSIGNALED(status) ? text_format("crashed (%s)", strsignal(WTERMSIG(status)))
                              : text_format("exited with status %d", WEXITSTATUS(status));
    return words ? text_format("%s: %s", end, words) : end;
}

static void read_line(struct probe *probe, const char *line, struct operation **running)
{
    char *text;
    size_t number = strtoul(line + 1, &text, 10);
    struct operation *operation =
        number < probe->operations.count ? probe->operations.items[number] : NULL;
    text += *text == ' ';
    if (*line == SAYS_MAPPED && strchr(text, '/')) {
        const struct file *file = tree_find(probe->image->system->inventory->tree, text);
        if (file && !text_starts(text, "/proc/self/"))
            list_add_once(&probe->mapped, file);
    } else if (*line == SAYS_BEGUN || *line == SAYS_FINISHED) {
        *running = operation;
    } else if (operation && (*line == SAYS_DONE || *line == SAYS_FAILED)) {
        operation->outcome = *line == SAYS_DONE ? OUTCOME_DONE : OUTCOME_FAILED;
        operation->text = text_ends(text, "aborted") && first_words(probe->child)
                              ? text_format("%s: %s", text, first_words(probe->child))
                              : text;
    }
}

void answer_read(struct probe *probe)
{
    const struct child *child = probe->child;
    struct operation *start = list_first(&probe->operations), *running = start;
    struct list lines = text_words(child->answer, "\n");
    struct inventory *inventory = probe->image->system->inventory;
    LIST_EACH(const char, line, &lines)
        read_line(probe, line, &running);
    bool refused =
        WIFEXITED(child->wait_status) && WEXITSTATUS(child->wait_status) == LOADER_FAILURE_STATUS;
    if (child->start_error || (!lines.count && child_succeeded(child))) {
        inventory_note(inventory, probe->image->consumer->location, "was not loaded live: %s",
                       child->start_error ? strerror(child->start_error)
                                          : text_or(first_words(child), "the probe did not start"));
    } else if (!lines.count && refused && first_words(child)) {
        start->outcome = OUTCOME_FAILED;
        start->text = first_words(child);
    } else if (running) {
        running->outcome = OUTCOME_CRASHED;
        running->text = how_it_ended(child);
    }
}

bool probe_mapped(const struct probe *probe, const struct file *file)
{
    LIST_EACH(const struct file, mapped, &probe->mapped)
        if (file_same(mapped, file))
            return true;
    return false;
}

struct version operation_version(const struct operation *operation)
{
    if (operation->kind != DO_VERSION || operation->outcome != OUTCOME_DONE)
        return (struct version){0};
    const struct library_file *library = operation->subject->library;
    struct version version = version_parse(operation->text);
    if (version.count == 1)
        return evidence_decode(version.part[0], library->library->getter_encoding,
                               soname_version(library->elf->soname).part[0]);
    return version;
}
