/* Which failed load, if any, ended the command. Healthy programs try many libraries that they can
 * do without, and the loader does not tell which, so only what came after can. */
#include "audit/watched.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>
#include <sys/wait.h>

/* A process that lives this long after a failure has got over it. */
static const uint64_t LONGEST_DYING_NS = 30000000000;

bool watched_may_lack_symbol(const struct watched_command *command,
                             const struct watched_process *watched)
{
    enum { LOADER_STATUS = 127 };
    int status = command->end.wait_status;
    return WIFEXITED(status) && WEXITSTATUS(status) == LOADER_STATUS && !watched->exited &&
           !watched->is_replaced;
}

static bool has_troubled_load(const struct watched_process *watched)
{
    const struct load_event_list *events = &watched->running.loads;
    for (size_t i = watched->inherited; i < events->count; i++)
        if (!events->items[i]->path || events->items[i]->unloads)
            return true;
    return false;
}

/* Only the command's own status is known. If more work with CUDA began after a child's end, that
 * child did not end the command. */
static bool work_went_on(const struct watched_command *command, const struct knowledge *knowledge,
                         const struct watched_process *watched)
{
    LIST_EACH(const struct watched_process, other, &command->processes)
        if (watched->exited && other->begun > watched->exited && !other->is_forked &&
            running_asks_for_cuda(knowledge, &other->running))
            return true;
    return false;
}

bool watched_is_suspect(const struct watched_command *command, const struct knowledge *knowledge,
                        const struct watched_process *watched)
{
    if (!command->failed || watched->is_replaced)
        return false;
    if (!watched->has_started || watched_may_lack_symbol(command, watched))
        return true;
    return has_troubled_load(watched) && !work_went_on(command, knowledge, watched);
}

/* What the C library and Python load for themselves, also while they report an error. */
static bool is_housekeeping(const struct replayed *made)
{
    const char *requester = path_name(text_or(made->event->requester, ""));
    return text_starts(requester, "libc.so") || text_starts(requester, "libc-") ||
           strstr(made->event->name, "/lib-dynload/");
}

static const struct library *library_of(const struct knowledge *knowledge, const char *name)
{
    return knowledge_library_of_file(knowledge, path_name(name));
}

/* CUDA's libraries look for profilers, debuggers and network plug-ins, and frameworks for other
 * makers' accelerators. */
static bool is_plugin_search(const struct knowledge *knowledge, const struct replayed *made)
{
    if (library_of(knowledge, made->event->name))
        return false;
    return made->request->requester->library ||
           (!made->request->load->file && strstr(made->event->requester, "-packages/"));
}

static bool is_same_library(const struct replayed *left, const struct replayed *right)
{
    return text_equal(soname_stem(path_name(left->event->name)),
                      soname_stem(path_name(right->event->name)));
}

/* A framework answers a failure by preloading what it can find, and then tries again or gives up.
 */
static bool is_rescue_of(const struct knowledge *knowledge, const struct replayed *later,
                         const struct replayed *failure)
{
    return failure->request->load->file && !is_same_library(later, failure) &&
           strchr(later->event->name, '/') && library_of(knowledge, later->event->name);
}

static bool insists_on(const struct library_file *asker, const char *name)
{
    if (asker)
        LIST_EACH(const struct step, step, &asker->library->opens)
            if (step->need != NEED_QUIET && step->dlopen.count == 1 &&
                list_has_text(&step->dlopen, name))
                return true;
    return false;
}

/* Callers try several names for one library. Asking for one that is loaded leaves no event. */
static bool is_loaded_by_another_name(const struct process *process, const struct replayed *failure)
{
    const char *name = path_name(failure->event->name);
    if (insists_on(failure->request->requester->library, name))
        return false;
    LIST_EACH(const struct object, object, &process->objects) {
        const char *soname = object->elf->soname;
        if (soname && !failure->request->load->file &&
            text_equal(soname_stem(soname), soname_stem(name)) &&
            version_agrees(soname_version(soname), soname_version(name)))
            return true;
    }
    return false;
}

static bool is_got_over(const struct knowledge *knowledge, const struct replayed_list *made,
                        size_t index)
{
    for (size_t i = index + 1; i < made->count; i++)
        if (!made->items[i]->failed && !is_housekeeping(made->items[i]) &&
            !is_rescue_of(knowledge, made->items[i], made->items[index]))
            return true;
    return false;
}

/* Of the names that were tried for one library, the one that found a file tells most, and then the
 * soname. */
static int worth_of(const struct replayed *failure)
{
    if (failure->request->load->file)
        return 2;
    return soname_version(path_name(failure->event->name)).count == 1;
}

static const struct replayed *most_telling(const struct replayed_list *made, size_t last)
{
    const struct replayed *best = made->items[last];
    for (size_t i = last; i-- && made->items[i]->failed && is_same_library(made->items[i], best);)
        if (worth_of(made->items[i]) > worth_of(best))
            best = made->items[i];
    return best;
}

/* A program that looks for the driver, or for some other name, often does without. So does a CUDA
 * library that looks for one of another family. */
static enum need need_of(const struct knowledge *knowledge, const struct replayed *failure)
{
    const struct library *wanted = library_of(knowledge, failure->event->name);
    const struct library_file *asker = failure->request->requester->library;
    if (asker && knowledge_front(knowledge, asker->library) != knowledge_front(knowledge, wanted))
        return NEED_FRAGILE;
    if (failure->request->load->file || (wanted && !wanted->driver))
        return NEED_REQUIRED;
    return NEED_FRAGILE;
}

const struct replayed *watched_fatal_load(const struct watched_command *command,
                                          const struct watched_process *watched,
                                          const struct process *process,
                                          const struct replayed_list *made, enum need *need)
{
    const struct knowledge *knowledge = process->system->inventory->knowledge;
    uint64_t end = watched->exited ? watched->exited : command->end.time;
    for (size_t i = made->count; i--;) {
        const struct replayed *last = made->items[i];
        if (!last->failed || is_housekeeping(last) || is_plugin_search(knowledge, last) ||
            is_loaded_by_another_name(process, last))
            continue;
        bool is_inherited = watched->is_forked && last->event->time < watched->begun;
        if (is_inherited || last->event->time + LONGEST_DYING_NS < end ||
            is_got_over(knowledge, made, i))
            return NULL;
        const struct replayed *failure = most_telling(made, i);
        *need = need_of(knowledge, failure);
        return failure;
    }
    return NULL;
}
