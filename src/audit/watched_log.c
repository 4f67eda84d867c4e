/* From the auditor's log to processes and their load events. Any child may have written to it. */
#include "audit/watched.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "observe/watch_protocol.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

struct log_record {
    enum record_kind kind;
    const char *identity; /* "PID IMAGE" */
    uint64_t pid, image, number;
    const char *text;
};

struct log_reader {
    struct watched_command *command;
    struct map by_identity, by_pid; /* struct watched_process; the latest of each pid */
    uint64_t time;
};

static bool read_number(const char **cursor, uint64_t *number)
{
    size_t digits = strspn(*cursor, "0123456789abcdef");
    if (!digits || (*cursor)[digits] != ' ')
        return false;
    *number = strtoull(*cursor, NULL, 16);
    *cursor += digits + 1;
    return true;
}

static bool read_record(const char *line, struct log_record *record)
{
    if (!line[0] || line[1] != ' ')
        return false;
    const char *identity = line + 2, *cursor = identity;
    if (!read_number(&cursor, &record->pid) || !read_number(&cursor, &record->image))
        return false;
    record->kind = (enum record_kind)line[0];
    record->identity = text_slice(identity, (size_t)(cursor - identity) - 1);
    if (!read_number(&cursor, &record->number))
        return false;
    record->text = text_copy(cursor);
    return true;
}

static const char *key_of(uint64_t number)
{
    return text_format("%llx", (unsigned long long)number);
}

static struct watched_process *add_process(struct log_reader *reader,
                                           const struct log_record *record)
{
    struct watched_process *watched = NEW(struct watched_process);
    watched->running.pid = (unsigned)record->pid;
    watched->begun = record->image;
    map_put(&reader->by_identity, record->identity, watched);
    map_put(&reader->by_pid, key_of(record->pid), watched);
    list_add(&reader->command->processes, watched);
    return watched;
}

/* A subshell that loads nothing is never seen, so the latest process that lives stands in for it.
 */
static struct watched_process *parent_of(const struct log_reader *reader, uint64_t pid)
{
    enum { FURTHEST = 64 };
    struct watched_process *parent = map_get(&reader->by_pid, key_of(pid));
    const struct watched_process_list *all = &reader->command->processes;
    for (size_t i = 1; !parent && i <= MIN_OF(all->count, (size_t)FURTHEST); i++)
        if (!all->items[all->count - i]->exited && !all->items[all->count - i]->is_replaced)
            parent = all->items[all->count - i];
    return parent;
}

static void add_exec(struct log_reader *reader, const struct log_record *record)
{
    struct watched_process *parent = map_get(&reader->by_pid, key_of(record->pid));
    if (parent && !parent->exited)
        parent->is_replaced = true;
    else
        parent = parent_of(reader, record->number);
    struct watched_process *watched = add_process(reader, record);
    watched->parent = parent;
    watched->running.program = watched->running.command = record->text;
    watched->running.directory = watched->directory_now = "/";
    map_put(&watched->objects, key_of(0), record->text);
}

static void add_fork(struct log_reader *reader, const struct log_record *record)
{
    struct watched_process *parent = map_get(&reader->by_identity, record->text);
    if (!parent)
        return;
    struct watched_process *watched = add_process(reader, record);
    watched->running = parent->running;
    watched->running.pid = (unsigned)record->pid;
    watched->running.variables = variables_copy(&parent->running.variables);
    watched->running.loads = (struct load_event_list){0};
    watched->inherited = MIN_OF(record->number, parent->running.loads.count);
    for (size_t i = 0; i < watched->inherited; i++)
        list_add(&watched->running.loads, parent->running.loads.items[i]);
    list_add_all(&watched->arguments, &parent->arguments);
    watched->parent = parent;
    watched->directory_now = parent->directory_now;
    watched->is_forked = watched->has_started = true;
}

static const char *object_path(const struct watched_process *watched, uint64_t number)
{
    const char *key = key_of(number);
    while (watched->is_forked && !map_get(&watched->objects, key))
        watched = watched->parent;
    return map_get(&watched->objects, key);
}

static void add_search(const struct log_reader *reader, struct watched_process *watched,
                       const struct log_record *record)
{
    struct load_event event = {.name = record->text,
                               .requester = text_or(object_path(watched, record->number), ""),
                               .time = reader->time};
    if (strchr(event.name, '/') && *event.name != '$')
        event.name = path_join(watched->directory_now, event.name);
    list_add_copy(&watched->running.loads, &event);
}

/* The loader itself and the vDSO are opened without a search. */
static void add_open(struct watched_process *watched, const struct log_record *record)
{
    struct load_event *event = list_last(&watched->running.loads);
    const char *path = path_join(watched->directory_now, record->text);
    map_put(&watched->objects, key_of(record->number), path);
    if (event && !event->path)
        event->path = path;
}

static void add_close(struct watched_process *watched, const struct log_record *record)
{
    const char *path = text_or(object_path(watched, record->number), "");
    struct load_event event = {.name = path, .path = path, .unloads = true};
    list_add_copy(&watched->running.loads, &event);
}

static void add_variable(struct watched_process *watched, const char *setting)
{
    const char *equals = strchr(setting, '=');
    if (equals)
        variables_set(&watched->running.variables, text_slice(setting, (size_t)(equals - setting)),
                      equals + 1, NULL);
}

static void add_to_process(struct log_reader *reader, struct watched_process *watched,
                           const struct log_record *record)
{
    switch (record->kind) {
    case RECORD_DIRECTORY:
        watched->directory_now = path_join("/", record->text);
        if (!watched->arguments.count)
            watched->running.directory = watched->directory_now;
        break;
    case RECORD_ARGUMENT:
        list_add(&watched->arguments, record->text);
        watched->running.command = list_first(&watched->arguments);
        /* Where /proc is not mounted. */
        if (!*watched->running.program)
            watched->running.program = watched->running.command;
        break;
    case RECORD_VARIABLE:
        add_variable(watched, record->text);
        break;
    case RECORD_STARTED:
        watched->has_started = true;
        break;
    case RECORD_TIME:
        reader->time = record->number;
        break;
    case RECORD_SEARCH:
        add_search(reader, watched, record);
        break;
    case RECORD_OPEN:
        add_open(watched, record);
        break;
    case RECORD_CLOSE:
        add_close(watched, record);
        break;
    case RECORD_EXIT:
        watched->exited = record->number;
        break;
    default:
        break;
    }
}

/* A shell passes on its child's death as 128 plus the signal. */
static bool failed_by_itself(int status)
{
    enum { SHELL_SIGNAL_BASE = 128 };
    static const int from_outside[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGKILL, SIGUSR1,
                                       SIGUSR2, SIGPIPE, SIGALRM, SIGTERM, SIGXCPU};
    int number = WEXITSTATUS(status) - SHELL_SIGNAL_BASE;
    if (WIFSIGNALED(status))
        number = WTERMSIG(status);
    for (size_t i = 0; i < COUNT_OF(from_outside); i++)
        if (number == from_outside[i])
            return false;
    return status != 0;
}

struct watched_command watch_log_parse(struct bytes log, const struct command_end *end)
{
    struct watched_command command = {.end = *end,
                                      .failed = failed_by_itself(end->wait_status),
                                      .is_cut_short = log.size >= LARGEST_WATCH_LOG};
    struct log_reader reader = {.command = &command};
    for (size_t at = 0; at < log.size && memchr(log.start + at, '\0', log.size - at);) {
        const char *line = (const char *)log.start + at;
        at += strlen(line) + 1;
        struct log_record record;
        if (!read_record(line, &record))
            continue;
        struct watched_process *watched = map_get(&reader.by_identity, record.identity);
        if (record.kind == RECORD_EXEC)
            add_exec(&reader, &record);
        else if (record.kind == RECORD_FORK)
            add_fork(&reader, &record);
        else if (watched)
            add_to_process(&reader, watched, &record);
    }
    return command;
}
