/* How a probe's process is started. Nothing is written to disk: all three files are in memory. */
#include "observe/probe.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "base/text.h"
#include "elf/symbols.h"
#include "observe/dummy_executable.h"
#include "observe/trust.h"

#include <elf.h>
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

_Static_assert((int)ANSWER_FD == CHILD_ANSWER_FD && (int)SCRIPT_FD == CHILD_FIRST_INPUT_FD,
               "the probe expects its descriptors where a child gets them");

static struct bytes probe_library(void)
{
    return embedded_named("/probe.so");
}

static int add_input(struct child *child, const void *bytes, size_t size)
{
    int fd = memfd_create("cudaudit-probe", MFD_CLOEXEC);
    if (fd < 0)
        return errno;
    child->inputs[child->input_count++] = fd;
    return write(fd, bytes, size) == (ssize_t)size ? 0 : ENOMEM;
}

int launch_prepare_script(struct child *child)
{
    const struct probe *probe = child->context;
    BUFFER(script);
    script_write(&probe->operations, &script);
    struct bytes library = probe_library();
    int error = add_input(child, script.bytes, script.length);
    return error ? error : add_input(child, library.start, library.size);
}

static int prepare(struct child *child)
{
    const struct probe *probe = child->context;
    BUFFER(dummy_executable);
    dummy_executable_build(probe->process, &dummy_executable);
    int error = launch_prepare_script(child);
    return error ? error : add_input(child, dummy_executable.bytes, dummy_executable.length);
}

bool launch_runs_python(const struct process *process)
{
    const struct object *program = process->program;
    struct symbol_query query = symbol_query_for("Py_Initialize", NULL);
    if (!process->consumer->environment || !program->file || !program->elf->interpreter ||
        (program->file->status.mode & 06000) || !(program->file->status.mode & 0111))
        return false;
    LIST_EACH(const char, name, &program->elf->needed)
        if (text_starts(name, "libpython"))
            return true;
    return elf_defines(program->elf, &query, NULL);
}

struct string_list launch_variables(const struct process *process, enum list_name list_name)
{
    const struct string_list *admitted =
        knowledge_list(process->system->inventory->knowledge, list_name);
    struct string_list settings = {0};
    LIST_EACH(const struct pair, pair, &process->consumer->variables.values)
        if (text_matches_any(pair->key, admitted))
            list_add(&settings, text_format("%s=%s", pair->key, pair->value));
    return settings;
}

static const char *library_path_for(const struct process *process)
{
    const char *own = text_or(variables_get(&process->consumer->variables, "LD_LIBRARY_PATH"), "");
    const char *assumed = text_join(&process->assumed_path, ":");
    if (process->program->file && !launch_runs_python(process))
        own = text_replace(text_replace(own, "${ORIGIN}", process->program->origin), "$ORIGIN",
                           process->program->origin);
    if (!*own || !*assumed)
        return *own ? own : assumed;
    return process->assumed_path_first ? text_format("%s:%s", assumed, own)
                                       : text_format("%s:%s", own, assumed);
}

/* The program starts all the same, so the probe must too. */
static bool lacks_only_lazy_symbols(const struct process *process)
{
    const struct request *start = list_first(&process->requests);
    return start->unresolved.count && !start->failed;
}

static struct string_list environment_for(const struct process *process)
{
    const struct variables *variables = &process->consumer->variables;
    struct string_list settings = launch_variables(process, LIST_PROBE_VARIABLES);
    /* The loader then names each library that it initialises, even before the probe runs. */
    list_add(&settings, "LD_DEBUG=files");
    list_add(&settings, text_format("LD_LIBRARY_PATH=%s", library_path_for(process)));
    list_add(&settings, text_format("LD_PRELOAD=/proc/self/fd/%d %s", PROBE_FD,
                                    text_or(variables_get(variables, "LD_PRELOAD"), "")));
    if (!launch_runs_python(process) && !lacks_only_lazy_symbols(process))
        list_add(&settings, "LD_BIND_NOW=1");
    return settings;
}

static const char *obstacle_to(struct process *process)
{
    struct tree *tree = process->system->inventory->tree;
    struct bytes own = probe_library();
    if (bytes_u16(own, offsetof(Elf64_Ehdr, e_machine)) != process->platform->machine.machine ||
        !process->platform->machine.is_64_bit)
        return "it is built for another kind of machine";
    if (!process->platform->has_libc || !tree_find(tree, process->platform->interpreter))
        return "its loader is not glibc's, or is missing";
    if (!tree_find_entry(tree, "/proc/self"))
        return "/proc is not mounted";
    if (process->program_provides && !launch_runs_python(process))
        return "its libraries take symbols from the program, which is never started";
    return NULL;
}

struct child *launch_plan(struct probe *probe, int time_limit_ms)
{
    struct process *process = probe->process;
    struct child *child = NEW(struct child);
    const char *refusal = obstacle_to(process);
    if (!refusal)
        refusal = trust_judge(process, child);
    if (refusal) {
        inventory_note(process->system->inventory, process->consumer->location,
                       "was not loaded live: %s", refusal);
        return NULL;
    }
    child->label = process->consumer->location;
    child->environment = environment_for(process);
    child->prepare = prepare;
    child->context = probe;
    child->time_limit_ms = time_limit_ms;
    /* If the preload failed, main would run: so the interpreter is given nothing to do. The
     * stand-in goes through the loader, since a system may forbid executing a file in memory. */
    bool in_python = launch_runs_python(process);
    child->program = in_python ? process->program->file->path : process->platform->interpreter;
    struct string_list arguments = text_words(
        in_python ? "-E -S -c pass" : text_format("/proc/self/fd/%d", DUMMY_EXECUTABLE_FD), " ");
    list_add(&child->arguments, child->program);
    list_add_all(&child->arguments, &arguments);
    return child;
}
