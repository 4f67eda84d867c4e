#include "loader/steps.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

enum { MENTION_REACH = 32 << 20 };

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

static const char *recorded_match(struct player *player, const char *form)
{
    struct package *package = player->consumer->package;
    const char *pattern = package ? pairs_expand(&player->consumer->facts, form) : NULL;
    if (pattern)
        LIST_EACH(const struct recorded_file, record, package_files(player->inventory, package))
            if (text_matches(text_or(path_below(record->path, package->base->path), ""), pattern) &&
                !text_equal(distribution_installer(player->inventory, package), "conda"))
                return record->path;
    return NULL;
}

/* A file that the consumer's own record lists, and that is gone, is opened all the same. */
static struct list files_to_open(struct player *player, const struct step *step)
{
    struct list paths = {0};
    LIST_EACH(const char, form, &step->open) {
        struct list one = {0};
        list_add(&one, form);
        paths = consumer_files(player->inventory, player->consumer, &one);
        const char *lost = paths.count ? NULL : recorded_match(player, form);
        if (lost)
            list_add(&paths, lost);
        if (paths.count)
            break;
    }
    return paths;
}

static void play_open(struct player *player, const struct step *step)
{
    struct list paths = files_to_open(player, step);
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

void play_steps(struct player *player, const struct list *steps)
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

void play_library_steps(struct player *player)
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
