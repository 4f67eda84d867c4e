#include "observe/child/child.h"

#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_LINE = 8192 };

struct object_walk {
    const struct operation *operation;
    unsigned seen;
};

void say(enum answer_kind kind, const struct operation *operation, const char *format, ...)
{
    char line[LONGEST_LINE];
    int start = snprintf(line, sizeof(line), "%c %u ", kind, operation->number);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + start, sizeof(line) - (size_t)start - 1, format, arguments);
    va_end(arguments);
    for (char *newline = line; (newline = strchr(newline, '\n'));)
        *newline = ' ';
    size_t length = strlen(line);
    line[length++] = '\n';
    if (write(ANSWER_FD, line, length) < 0)
        _exit(1);
}

bool has_flag(const struct operation *operation, enum operation_flag flag)
{
    return strchr(operation->flags, (int)flag) != NULL;
}

/* Nothing is ever closed, so whatever is new stands at the end of the loader's list. */
static int say_if_new(struct dl_phdr_info *object, size_t size, void *context)
{
    static unsigned told;
    struct object_walk *walk = context;
    (void)size;
    if (++walk->seen > told) {
        told = walk->seen;
        say(SAYS_MAPPED, walk->operation, "%s", object->dlpi_name);
    }
    return 0;
}

static void say_mapped(const struct operation *operation)
{
    dl_iterate_phdr(say_if_new, &(struct object_walk){operation, 0});
}

static void perform(const struct operation *operation)
{
    switch (operation->kind) {
    case DO_OPEN:
        open_library(operation);
        break;
    case DO_CALL:
        call_check(operation);
        break;
    case DO_VERSION:
        read_version(operation);
        break;
    case DO_SYMBOL:
        find_symbol(operation);
        break;
    case DO_TAKE_TURNS:
        remember_turnstile(operation);
        break;
    case DO_GPU:
        use_gpus(operation);
        break;
    default:
        remember_directory(operation);
    }
    say_mapped(operation);
}

static void perform_apart(const struct operation *operation)
{
    int status = 0;
    pid_t copy = fork();
    if (copy == 0) {
        perform(operation);
        _exit(0);
    }
    if (copy < 0 || waitpid(copy, &status, 0) < 0)
        say(SAYS_SKIPPED, operation, "no process");
    else if (status != 0)
        say(SAYS_FAILED, operation, "%s() aborted", operation->name);
    else
        perform(operation); /* later operations need what it loads */
}

static const char *next_field(const char **cursor)
{
    const char *field = *cursor;
    *cursor += strlen(field) + 1;
    return field;
}

void probe_run(void)
{
    struct operation operation = {0};
    off_t size = lseek(SCRIPT_FD, 0, SEEK_END);
    const char *script = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, SCRIPT_FD, 0);
    if (script == MAP_FAILED)
        _exit(1);
    /* Whatever a library starts must not become a probe too. */
    for (char **setting = environ; *setting; setting++)
        if (strncmp(*setting, "LD_PRELOAD=", strlen("LD_PRELOAD=")) == 0)
            (*setting)[strlen("LD_PRELOAD=")] = '\0';
    unsetenv("LD_DEBUG");
    say(SAYS_READY, &operation, "%s", "");
    say_mapped(&operation);
    for (const char *cursor = script; cursor < script + size; operation.number++) {
        operation.kind = *next_field(&cursor);
        operation.flags = next_field(&cursor);
        operation.object = next_field(&cursor);
        operation.name = next_field(&cursor);
        if (operation.kind == DO_PYTHON)
            continue;
        say(SAYS_BEGUN, &operation, "%s", "");
        (has_flag(&operation, FLAG_APART) ? perform_apart : perform)(&operation);
    }
    say(SAYS_FINISHED, &operation, "%s", "");
    _exit(0);
}

/* Inside a dlopen the loader is locked, which would hang the threads that CUDA starts. */
__attribute__((constructor)) static void run_if_preloaded(void)
{
    if (!getenv(PROBE_WAITS))
        probe_run();
}
