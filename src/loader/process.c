#include "loader/process.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "elf/fatbin.h"

#include <string.h>

enum { MENTION_REACH = 8 << 20, MOST_SELF_LOADED = 32 };

struct player {
    struct image *image;
    struct inventory *inventory;
    struct consumer *consumer; /* whose steps are played: the host's come first */
    bool borrowed;
};

static void play_steps(struct player *player, const struct list *steps);

static struct request wish_for(const struct player *player, const struct step *step,
                               const char *name)
{
    return (struct request){.step = step,
                            .name = name,
                            .need = step->need,
                            .stage = step->stage,
                            .global = step->global,
                            .borrowed = player->borrowed};
}

/* The caller tries each name until one loads. If none does, the attempt that tells most is kept:
 * the first that found a file, else the one for `usual`. */
static void open_first_of(struct image *image, struct request wish, const struct list *names,
                          const char *usual)
{
    struct request *refused = NULL;
    LIST_EACH(const char, name, names) {
        wish.name = name;
        struct request *request = image_open(image, &wish);
        if (!request->failed || names->count == 1) {
            request->passed_over = refused;
            if (request->failed && wish.need == NEED_QUIET && !request->load->file)
                image_undo(image, request);
            return;
        }
        image_undo(image, request);
        if (!refused && request->load->file)
            refused = request;
    }
    wish.name = refused ? refused->name : usual;
    if (names->count && (refused || wish.need != NEED_QUIET))
        image_open(image, &wish);
}

static void open_name(struct image *image, struct request wish)
{
    struct list names = {0};
    list_add(&names, wish.name);
    open_first_of(image, wish, &names, wish.name);
}

static void play_open(struct player *player, const struct step *step)
{
    struct list paths = consumer_files(player->inventory, player->consumer, &step->open);
    if (!paths.count && step->absent && !player->borrowed)
        list_add(&player->image->absent_steps, step);
    paths.count = step->all ? paths.count : MIN_OF(paths.count, (size_t)1);
    LIST_EACH(const char, path, &paths) {
        struct request wish = wish_for(player, step, path);
        struct request *request = image_open(player->image, &wish);
        if (request->failed && step->rescue.count) {
            image_undo(player->image, request);
            play_steps(player, &step->rescue);
            image_open(player->image, &wish);
        }
    }
}

static const char *preload_path(struct player *player, const struct step *step,
                                const struct library *library)
{
    const struct consumer *consumer = player->consumer;
    const struct library *front = knowledge_front(player->inventory->knowledge, library);
    const char *name = text_or(consumer_soname(player->inventory, consumer, library),
                               text_format("lib%s.so.*[0-9]", library->record.name));
    struct list facts = pairs_copy(&consumer->facts);
    pairs_set(&facts, "wheel_dir", front->wheel_dir);
    struct list roots = consumer->environment ? environment_module_path(consumer->environment)
                                              : text_words(consumer->base, "");
    LIST_EACH(const char, root, &roots)
        LIST_EACH(const char, form, &step->places) {
            const char *place = pairs_expand(&facts, form);
            struct list paths =
                place ? tree_glob(player->inventory->tree, root, path_join(place, name))
                      : (struct list){0};
            if (paths.count)
                return list_first(&paths);
        }
    return NULL;
}

/* A preload that fails is passed over in silence; the fault shows when the library is needed. */
static void play_preload(struct player *player, const struct step *step)
{
    LIST_EACH(const char, name, &step->preload) {
        const char *path =
            preload_path(player, step, knowledge_library(player->inventory->knowledge, name));
        struct request wish = wish_for(player, step, path);
        wish.via = VIA_PRELOAD;
        wish.need = NEED_QUIET;
        struct request *request = path ? image_open(player->image, &wish) : NULL;
        if (request && request->failed)
            image_undo(player->image, request);
        if (step->stop_at_miss && (!request || request->failed))
            return;
    }
}

static struct object *requester_for(struct player *player, const struct step *step)
{
    struct list paths = consumer_files(player->inventory, player->consumer, &step->by);
    if (!paths.count)
        return player->image->program;
    const struct file *file = tree_find(player->inventory->tree, list_first(&paths));
    LIST_EACH(struct object, object, &player->image->objects)
        if (file_same(object->file, file))
            return object;
    struct request wish = wish_for(player, step, list_first(&paths));
    wish.step = NULL;
    return image_open(player->image, &wish)->load->object;
}

/* "{series}" stands for .9.10.2, .9.10, .9 and nothing, in turn. */
static void play_dlopen(struct player *player, const struct step *step, struct object *requester,
                        const struct list *facts, struct version version)
{
    struct list names = {0};
    const char *usual = NULL;
    LIST_EACH(const char, form, &step->dlopen) {
        unsigned parts = strstr(form, "{series}") ? version.count : 0;
        do {
            const char *suffix =
                parts ? text_format(".%s", version_text(version_cut(version, parts))) : "";
            const char *name = pairs_expand(facts, text_replace(form, "{series}", suffix));
            if (name)
                list_add(&names, name);
            if (!usual && parts <= 1)
                usual = name;
        } while (parts--);
    }
    struct request wish = wish_for(player, step, NULL);
    wish.requester = requester;
    wish.stage = requester->library ? STAGE_USE : step->stage;
    open_first_of(player->image, wish, &names, text_or(usual, list_first(&names)));
}

static void play_libraries(struct player *player, const struct step *step, struct object *requester)
{
    const struct knowledge *knowledge = player->inventory->knowledge;
    struct consumer *consumer = player->consumer;
    LIST_EACH(const char, name, &step->library) {
        const struct library *library = knowledge_library(knowledge, name);
        struct request wish =
            wish_for(player, step, consumer_soname(player->inventory, consumer, library));
        wish.requester = requester;
        if (wish.name)
            open_name(player->image, wish);
        else if (step->need == NEED_REQUIRED && !consumer->unknown &&
                 !(library->family && knowledge_front(knowledge, library) != library))
            consumer->unknown = text_format("its files do not say which %s it was built for",
                                            knowledge_title(knowledge, library));
    }
}

static bool anything_loaded_matches(const struct image *image, const char *glob)
{
    LIST_EACH(const struct object, object, &image->objects)
        if (object->load && text_matches(object->load->opened_as, glob))
            return true;
    return false;
}

static void play_steps(struct player *player, const struct list *steps)
{
    LIST_EACH(const struct step, step, steps) {
        if (!range_admits(step->versions, player->consumer->number) ||
            (step->if_loaded && !anything_loaded_matches(player->image, step->if_loaded)) ||
            (player->borrowed && step->stage == STAGE_USE))
            continue;
        play_open(player, step);
        play_preload(player, step);
        struct object *requester =
            step->dlopen.count || step->library.count ? requester_for(player, step) : NULL;
        if (!requester || (step->if_mentions &&
                           !evidence_mentions(requester->elf, step->if_mentions, MENTION_REACH)))
            continue;
        play_dlopen(player, step, requester, &player->consumer->facts, player->consumer->number);
        play_libraries(player, step, requester);
    }
}

static bool library_step_applies(const struct step *step, struct object *object,
                                 struct version version)
{
    const struct package *owner = object->library->package;
    return range_admits(step->versions, version) &&
           !(step->unless_owner && owner && text_matches(owner->name, step->unless_owner)) &&
           (!step->if_mentions || evidence_mentions(object->elf, step->if_mentions, MENTION_REACH));
}

/* A part that does not say which CUDA it is for shares that of its neighbours. */
static struct version cuda_of_part(const struct image *image, const struct object *part)
{
    LIST_EACH(const struct object, object, &image->objects)
        if (!part->library->cuda.count && object->library && object->library->cuda.count &&
            object->file->parent == part->file->parent &&
            text_equal(object->library->library->family, part->library->library->family))
            return object->library->cuda;
    return part->library->cuda;
}

static void play_library_steps(struct player *player)
{
    LIST_EACH(struct object, object, &player->image->objects) {
        const struct library_file *library = object->library;
        if (!library || !library->library->opens.count || library->is_stub)
            continue;
        player->borrowed = object->load && object->load->request->borrowed;
        struct version version = library->version.count
                                     ? library->version
                                     : version_cut(soname_version(object->elf->soname), 1);
        struct list facts = {0};
        facts_set_cuda(&facts, cuda_of_part(player->image, object));
        pairs_set(&facts, "major", version_text(version_cut(version, 1)));
        pairs_set(&facts, "minor", version.count > 1 ? text_format("%u", version.part[1]) : NULL);
        LIST_EACH(const struct step, step, &library->library->opens)
            if (library_step_applies(step, object, version))
                play_dlopen(player, step, object, &facts, version);
    }
}

static const char *find_in_environment(struct player *player, const char *name)
{
    const struct environment *environment = player->consumer->environment;
    LIST_EACH(const struct library_directory, directory, &environment->directories)
        if (file_find(directory->directory, name))
            return path_join(directory->directory->path, name);
    LIST_EACH(const struct site, site, &environment->sites)
        LIST_EACH(struct package, package, &site->distributions)
            LIST_EACH(const struct recorded_file, file, package_files(player->inventory, package))
                if (text_equal(path_name(file->path), name))
                    return file->path;
    return NULL;
}

static const char *first_self_loadable(struct player *player, const struct request *request)
{
    LIST_EACH(const struct load, load, &request->loads) {
        const char *path = load->failure == FAILURE_NOT_FOUND && load != request->load
                               ? find_in_environment(player, load->name)
                               : NULL;
        if (path)
            return path;
    }
    return NULL;
}

/* A package with loading code of its own is trusted to open what its environment holds. */
static void open_entry_file(struct player *player, const char *path, enum via via, int *budget)
{
    for (;;) {
        struct request *request =
            image_open(player->image, &(struct request){.name = path, .via = via, .global = via});
        const char *first = player->consumer->loads_libraries_itself && (*budget)-- > 0
                                ? first_self_loadable(player, request)
                                : NULL;
        if (!first)
            return;
        image_undo(player->image, request);
        open_entry_file(player, first, VIA_PRELOAD, budget);
    }
}

static bool front_is_beside(struct inventory *inventory, const struct library_file *part,
                            struct file *directory)
{
    const struct library *front = knowledge_front(inventory->knowledge, part->library);
    const char *name =
        text_format("lib%s.so.%u", front->record.name, soname_version(part->elf->soname).part[0]);
    return front != part->library && file_find(directory, name);
}

/* Each library is opened once, by its soname's entry; parts are left to their front library. */
static void open_directory(struct player *player, const struct library_directory *directory)
{
    struct image *image = player->image;
    bool by_name = player->consumer->kind == CONSUMER_SYSTEM;
    LIST_EACH(struct file, entry, &directory->entries) {
        const struct library_file *library = library_file_of(player->inventory, entry);
        if (!library_file_is_usable(library, &image->platform->machine) || library->library->driver)
            continue;
        const char *soname = text_or(library->elf->soname, entry->name);
        struct file *proper = file_find_entry(directory->directory, soname);
        const struct family *family =
            knowledge_family(player->inventory->knowledge, library->library);
        if ((file_follow(proper) ? entry != proper : entry != library->file) ||
            map_get(&image->by_name, soname) ||
            (family && family->strict &&
             front_is_beside(player->inventory, library, directory->directory)))
            continue;
        struct request wish = {.name = by_name ? soname : entry->path};
        struct request *request = image_open(image, &wish);
        if (by_name && !request->load->file)
            image_undo(image, request);
    }
}

static void play_directories(struct player *player)
{
    struct consumer *consumer = player->consumer;
    /* A toolkit that was only discovered is judged as a set of its own, whatever is on the path. */
    player->image->assumed_path_first = !consumer->named;
    LIST_EACH(const struct library_directory, directory, &consumer->directories)
        if (consumer->kind == CONSUMER_DIRECTORY && directory->entries.count)
            list_add(&player->image->assumed_path, directory->directory->path);
    LIST_EACH(const struct library_directory, directory, &consumer->directories)
        open_directory(player, directory);
}

static const struct library *driver_library(const struct image *image)
{
    return knowledge_library(image->system->inventory->knowledge, "cuda");
}

struct load *process_driver_load(const struct image *image)
{
    const char *soname = driver_library(image)->soname;
    const struct object *loaded = map_get(&image->by_name, soname);
    if (loaded && loaded->load)
        return loaded->load;
    LIST_EACH(const struct request, request, &image->requests)
        LIST_EACH(struct load, load, &request->loads)
            if (!request->undone && !load->object && text_equal(load->name, soname))
                return load;
    return NULL;
}

/* No CUDA library NEEDs the driver: whichever is used first opens it. So does a program that has
 * the runtime linked in. */
static void open_driver(struct player *player)
{
    struct image *image = player->image;
    struct object *requester = NULL;
    LIST_EACH(struct object, object, &image->objects)
        if (!requester && object->library && !object->library->library->driver)
            requester = object;
    LIST_EACH(struct object, object, &image->objects)
        if (!requester && object->file && fatbin_present(object->elf))
            requester = object;
    if (!process_driver_load(image) && (requester || player->consumer->framework))
        image_open(image, &(struct request){.name = driver_library(image)->soname,
                                            .requester = requester,
                                            .stage = STAGE_USE});
}

static const struct elf *machine_of(struct inventory *inventory, const struct consumer *consumer)
{
    struct list paths = consumer->entry_files;
    if (consumer->framework)
        LIST_EACH(const struct step, step, &consumer->framework->steps)
            if (!paths.count)
                paths = consumer_files(inventory, consumer, &step->open);
    struct file *file = paths.count ? tree_find(inventory->tree, list_first(&paths)) : NULL;
    if (file && elf_is_sound(elf_of(file)))
        return elf_of(file);
    LIST_EACH(const struct library_directory, directory, &consumer->directories)
        LIST_EACH(struct file, entry, &directory->entries)
            if (library_file_is_usable(library_file_of(inventory, entry), NULL))
                return library_file_of(inventory, entry)->elf;
    return NULL;
}

struct image *process_build(struct loader_system *system, struct consumer *consumer, bool traced)
{
    struct inventory *inventory = system->inventory;
    const struct elf *like = consumer->program ? NULL : machine_of(inventory, consumer);
    struct player player = {image_start(system, consumer, like, traced), inventory, consumer,
                            false};
    if (consumer->cpu_only)
        return player.image;
    if (consumer->host)
        play_steps(&(struct player){player.image, inventory, consumer->host, true},
                   &consumer->host->framework->steps);
    if (consumer->framework)
        play_steps(&player, &consumer->framework->steps);
    int budget = MOST_SELF_LOADED;
    LIST_EACH(const char, path, &consumer->entry_files)
        open_entry_file(&player, path, VIA_NONE, &budget);
    if (consumer->kind == CONSUMER_DIRECTORY || consumer->kind == CONSUMER_SYSTEM)
        play_directories(&player);
    open_driver(&player);
    play_library_steps(&player);
    return player.image;
}
