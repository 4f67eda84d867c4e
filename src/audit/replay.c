#include "audit/replay.h"

#include "base/path.h"
#include "base/text.h"

struct file *event_file(struct tree *tree, const struct load_event *event)
{
    if (!event->path || event->deleted)
        return NULL;
    struct file *file = tree_find(tree, event->path);
    if (!file_is(file, FILE_REGULAR) || !elf_is_sound(elf_of(file)))
        return NULL;
    return file;
}

bool events_have_file(struct tree *tree, const struct load_event_list *events,
                      const struct file *file)
{
    LIST_EACH(const struct load_event, event, events)
        if (file_same(event_file(tree, event), file))
            return true;
    return false;
}

static const char *soname_of(struct file *file)
{
    return text_or(elf_of(file)->soname, file->name);
}

/* Where there are two files of one soname, each came by its path, and the search stands. */
void replay_pin(struct loader_system *system, const struct load_event_list *events)
{
    struct map seen = {0};
    system->mapped = (struct map){0};
    LIST_EACH(const struct load_event, event, events) {
        struct file *file = event_file(system->inventory->tree, event);
        if (!file || map_get(&seen, soname_of(file)) == file)
            continue;
        if (map_get(&seen, soname_of(file)))
            map_put(&system->mapped, soname_of(file), NULL);
        else
            map_put(&system->mapped, soname_of(file), file);
        map_put(&seen, soname_of(file), file);
    }
}

/* The events from `first` on that may belong to one request: each is asked for by `root`, or by a
 * file that an earlier one loaded. The first failure ends a request. */
static struct load_event_list request_at(const struct load_event_list *events, size_t first,
                                         const char *root)
{
    struct load_event_list own = {0};
    struct map loaded = {0};
    if (root)
        map_put(&loaded, root, root);
    for (size_t i = first; i < events->count; i++) {
        const struct load_event *event = events->items[i];
        if (i > first && !(event->requester && map_get(&loaded, event->requester)))
            break;
        list_add(&own, event);
        if (!event->path)
            break;
        map_put(&loaded, event->path, event);
    }
    return own;
}

struct process *replay_start(struct loader_system *system, struct consumer *consumer,
                             const struct load_event_list *events)
{
    const struct load_event *first = list_first(events);
    struct load_event_list own = request_at(events, 0, first ? first->requester : NULL);
    replay_pin(system, &own);
    return process_start(system, consumer, NULL, false);
}

void replay_accept(struct request *request)
{
    request->failed = request->lacks_driver = false;
    request->unresolved.count = 0;
    LIST_EACH(struct load, load, &request->loads) {
        load->assumed = !load->object;
        load->failure = FAILURE_NONE;
    }
}

struct replay {
    struct process *process;
    struct tree *tree;
    const struct load_event_list *events;
    struct map unloaded; /* events, by the resolved path */
};

static struct object *object_at(const struct replay *replay, const char *path)
{
    const struct file *file = path ? tree_find(replay->tree, path) : NULL;
    LIST_EACH(struct object, object, &replay->process->objects)
        if (file_same(object->file, file))
            return object;
    return NULL;
}

/* A library that was closed stays in the model, since it was used, until another takes its name. */
static void make_way(struct replay *replay, const struct load_event_list *own)
{
    LIST_EACH(const struct load_event, event, own) {
        struct file *file = event_file(replay->tree, event);
        struct object *old = file ? map_get(&replay->process->by_name, soname_of(file)) : NULL;
        if (old && old->load && !file_same(old->file, file) &&
            map_get(&replay->unloaded, old->file->path))
            process_undo(replay->process, old->load->request);
    }
}

/* The loader tells of no error. It only closes again what a failing dlopen has opened. */
static bool is_closed_at_once(const struct load_event_list *events, size_t next, const char *path)
{
    for (; next < events->count && events->items[next]->unloads; next++)
        if (text_equal(events->items[next]->path, path))
            return true;
    return false;
}

/* Returns how many events the request accounts for. */
static size_t replay_one(struct replay *replay, size_t index, const struct request *like,
                         struct replayed_list *made)
{
    const struct load_event *event = replay->events->items[index];
    struct load_event_list own = request_at(replay->events, index, NULL);
    bool may_have_failed =
        !event->path || is_closed_at_once(replay->events, index + own.count, event->path);
    /* Without requesters, as from /proc, the caller has pinned all the files at once. */
    if (event->requester)
        replay_pin(replay->process->system, &own);
    make_way(replay, &own);

    struct request args = *like;
    args.name = event->name;
    args.requester = object_at(replay, event->requester);
    args.bound = like->bound && !may_have_failed;
    struct request *request = process_dlopen(replay->process, &args);
    bool failed = may_have_failed && (request->failed || request->lacks_driver);
    if (failed || !event->path)
        process_undo(replay->process, request);
    else if (like->bound)
        replay_accept(request);
    struct replayed one = {event, request, failed};
    /* A search that opens nothing may also have led to a file that was loaded already. */
    if (failed || event->path)
        list_add_copy(made, &one);
    return failed ? own.count : 1;
}

struct replayed_list replay_events(struct process *process, const struct load_event_list *events,
                                   const struct request *like)
{
    struct replay replay = {process, process->system->inventory->tree, events};
    struct replayed_list made = {0};
    for (size_t i = 0; i < events->count;) {
        const struct load_event *event = events->items[i];
        const struct file *file = event_file(replay.tree, event);
        if (file)
            map_put(&replay.unloaded, file->path, event->unloads ? event : NULL);
        bool is_gone = event->path && !file;
        if (event->unloads || is_gone || object_at(&replay, event->path))
            i++;
        else
            i += replay_one(&replay, i, like, &made);
    }
    return made;
}

static bool events_lack(const struct load_event_list *events, const char *name)
{
    LIST_EACH(const struct load_event, event, events)
        if (!event->path && text_equal(path_name(event->name), path_name(name)))
            return true;
    return false;
}

/* The real loader stops at the first failure, where the model goes on to list the rest. */
bool replay_confirms(struct tree *tree, const struct load_event_list *events,
                     const struct finding *finding)
{
    LIST_EACH(const struct finding, effect, &finding->effects)
        if (replay_confirms(tree, events, effect))
            return true;
    LIST_EACH(const struct load, load, &finding->loads)
        if (load->failure != FAILURE_NONE && events_lack(events, load->name))
            return true;
    LIST_EACH(const struct load, load, &finding->loads)
        if (!events_have_file(tree, events, load->file))
            return false;
    return finding->loads.count;
}
