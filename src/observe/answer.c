/* Reads what a probe said. It ran foreign code, so its words are only ever text. */
#include "observe/probe.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

/* What LD_DEBUG adds to the output, after the process's number; NULL for any other line. */
static const char *loader_trace(const char *line)
{
    const char *number = line + strspn(line, " "), *end = number + strspn(number, "0123456789");
    return end > number ? text_after(end, ":\t") : NULL;
}

/* The loader and the libraries give their reason last. */
static const char *last_error_line(const struct child *child)
{
    enum { LONGEST = 400 };
    struct string_list lines = text_words(child->output, "\n");
    const char *last = NULL;
    LIST_EACH(const char, line, &lines) {
        if (loader_trace(line))
            continue;
        last = text_or(strstr(line, "error while loading"), line);
        last = text_replace(last, text_format("/proc/self/fd/%d: ", DUMMY_EXECUTABLE_FD), "");
        last =
            text_replace(last, text_format("/proc/self/fd/%d", DUMMY_EXECUTABLE_FD), "the program");
        /* cuDNN follows its reason with general advice. */
        if (strstr(last, " load "))
            break;
    }
    return last ? text_slice(last, strnlen(last, LONGEST)) : NULL;
}

static const char *last_initialised(const struct child *child)
{
    struct string_list lines = text_words(child->output, "\n");
    const char *path = NULL;
    LIST_EACH(const char, line, &lines)
        if (loader_trace(line))
            path = text_or(text_after(loader_trace(line), "calling init: "), path);
    return path;
}

const char *child_ending(const struct child *child)
{
    int status = child->wait_status;
    const char *words = last_error_line(child);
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
        const struct file *file = tree_find(probe->process->system->inventory->tree, text);
        if (file && !text_starts(text, "/proc/self/"))
            list_add_once(&probe->mapped, file);
    } else if (*line == SAYS_BEGUN || *line == SAYS_FINISHED) {
        *running = operation;
    } else if (operation && (*line == SAYS_DONE || *line == SAYS_FAILED)) {
        operation->result = *line == SAYS_DONE ? RESULT_DONE : RESULT_FAILED;
        operation->text = text_ends(text, "aborted") && last_error_line(probe->child)
                              ? text_format("%s: %s", text, last_error_line(probe->child))
                              : text;
    }
}

void answer_read(struct probe *probe)
{
    const struct child *child = probe->child;
    struct operation *start = list_first(&probe->operations), *running = start;
    struct string_list lines = text_words(child->answer, "\n");
    struct inventory *inventory = probe->process->system->inventory;
    LIST_EACH(const char, line, &lines)
        read_line(probe, line, &running);
    const char *initialised = last_initialised(child), *words = last_error_line(child);
    bool has_exited = !child->timed_out && WIFEXITED(child->wait_status);
    bool never_began = !lines.count && child_succeeded(child) &&
                       (!initialised || strstr(child->output, "cannot be preloaded") ||
                        strstr(child->output, "transferring control"));
    if (child->start_error || never_began) {
        inventory_note(inventory, probe->process->consumer->location, "was not loaded live: %s",
                       child->start_error ? child_obstacle(child)
                                          : text_or(words, "the probe did not start"));
    } else if (!lines.count && has_exited && !initialised && words) {
        start->result = RESULT_FAILED;
        start->text = words;
    } else if (running) {
        running->result = RESULT_CRASHED;
        running->text = child_ending(child);
        if (running->kind == DO_OPEN && initialised && !text_starts(initialised, "/proc/self/"))
            running->culprit = tree_find(inventory->tree, initialised);
        if (probe_mapped(probe, running->culprit))
            running->culprit = NULL;
    }
}

bool probe_mapped(const struct probe *probe, const struct file *file)
{
    return files_include(&probe->mapped, file);
}

struct version operation_version(const struct operation *operation)
{
    if (operation->kind != DO_VERSION || operation->result != RESULT_DONE)
        return (struct version){0};
    const struct library_file *library = operation->subject->library;
    struct version version = version_parse(operation->text);
    if (version.count == 1)
        return evidence_decode(version.part[0], library->library->getter_encoding,
                               soname_version(library->elf->soname).part[0]);
    return version;
}
