#include "loader/process.h"

#include "base/path.h"
#include "base/text.h"
#include "elf/fatbin.h"
#include "loader/steps.h"

enum { MOST_SELF_LOADED = 32 };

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

static const struct image *started_image(struct loader_system *system, struct consumer *program)
{
    const struct image *image = map_get(&system->started_programs, program->program);
    if (!image) {
        image = image_start(system, program, NULL, false);
        map_put(&system->started_programs, program->program, image);
    }
    return image;
}

static const char *find_in_programs(struct player *player, const char *name)
{
    LIST_EACH(struct consumer, program, &player->consumer->programs_beside) {
        const struct image *image = started_image(player->image->system, program);
        const struct object *object = map_get(&image->by_name, name);
        if (object && object->load)
            return object->load->opened_as;
    }
    return NULL;
}

static const char *first_loaded_earlier(struct player *player, const struct request *request)
{
    LIST_EACH(const struct load, load, &request->loads) {
        if (load->failure != FAILURE_NOT_FOUND || load == request->load)
            continue;
        const char *path = player->consumer->loads_libraries_itself
                               ? find_in_environment(player, load->name)
                               : find_in_programs(player, load->name);
        if (path)
            return path;
    }
    return NULL;
}

/* A package with loading code of its own is trusted to open what its environment holds, and a
 * plugin finds what its application has loaded. */
static void open_entry_file(struct player *player, const char *path, enum via via, int *budget)
{
    for (;;) {
        struct request *request =
            image_open(player->image, &(struct request){.name = path, .via = via, .global = via});
        const char *first = *budget > 0 ? first_loaded_earlier(player, request) : NULL;
        if (!first)
            return;
        --*budget;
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
                                            .stage = STAGE_USE,
                                            .borrowed = player->consumer->host != NULL});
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

static bool asks_for_cuda(const struct image *image)
{
    const struct knowledge *knowledge = image->system->inventory->knowledge;
    LIST_EACH(const struct request, request, &image->requests)
        LIST_EACH(const struct load, load, &request->loads)
            if (request->failed || (request->via != VIA_PRELOAD &&
                                    knowledge_library_of_file(knowledge, path_name(load->name))))
                return true;
    return false;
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
    if (consumer->framework && consumer->framework->expects_gpu && !consumer->unknown &&
        !asks_for_cuda(player.image))
        consumer->unknown = "none of its files that use CUDA was found";
    int budget = MOST_SELF_LOADED;
    LIST_EACH(const char, path, &consumer->entry_files)
        open_entry_file(&player, path, VIA_NONE, &budget);
    if (consumer->kind == CONSUMER_DIRECTORY || consumer->kind == CONSUMER_SYSTEM)
        play_directories(&player);
    open_driver(&player);
    play_library_steps(&player);
    return player.image;
}
