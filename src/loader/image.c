#include "loader/image.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "loader/bind.h"
#include "loader/search.h"

#include <string.h>

bool load_is_first(const struct load *load)
{
    return load->object && load->object->load == load;
}

const char *object_name(const struct object *object)
{
    if (object->load)
        return path_name(object->load->name);
    return object->file ? object->file->name : "the program";
}

static const struct knowledge *knowledge_of(const struct image *image)
{
    return image->system->inventory->knowledge;
}

static void name_object(struct image *image, const char *name, struct object *object)
{
    if (name && !map_get(&image->by_name, name))
        map_put(&image->by_name, name, object);
}

static struct object *add_object(struct image *image, struct file *file, const char *opened_as)
{
    struct inventory *inventory = image->system->inventory;
    struct object *object = NEW(struct object);
    object->file = file;
    object->elf = elf_of(file);
    object->origin = path_parent(opened_as);
    object->library = library_file_of(inventory, tree_find_entry(inventory->tree, opened_as));
    list_add(&image->objects, object);
    name_object(image, object->elf->soname, object);
    return object;
}

static struct object *object_of_file(const struct image *image, const struct file *file)
{
    LIST_EACH(struct object, object, &image->objects)
        if (file_same(object->file, file))
            return object;
    return NULL;
}

/* From glibc 2.41 on, only the start of a program can make the stack executable. */
static bool stack_is_refused(const struct image *image, const struct load *load)
{
    if (!elf_of(load->file)->executable_stack || load->request->stage == STAGE_START ||
        !range_admits(">=2.41", image->platform->glibc))
        return false;
    LIST_EACH(const struct object, object, &image->objects)
        if (object->elf->executable_stack &&
            (!object->load || object->load->request->stage == STAGE_START))
            return false;
    const char *tunables = variables_get(&image->consumer->variables, "GLIBC_TUNABLES");
    return !strstr(text_or(tunables, ""), "glibc.rtld.execstack=2");
}

static void settle_missing(struct image *image, struct load *load)
{
    const struct library *library = knowledge_library_of_file(knowledge_of(image), load->name);
    if (image_assumes(image, load->name)) {
        load->assumed = true;
        load->failure = FAILURE_NONE;
    } else if (library && library->driver) {
        load->request->lacks_driver = true;
    } else {
        load->request->failed = true;
    }
}

static void settle_found(struct image *image, struct load *load)
{
    load->object = object_of_file(image, load->file);
    if (!load->object) {
        if (stack_is_refused(image, load)) {
            load->failure = FAILURE_EXECUTABLE_STACK;
            load->request->failed = true;
        }
        load->object = add_object(image, load->file, load->opened_as);
        load->object->load = load;
    }
    name_object(image, load->name, load->object);
}

static void prefer_mapped(const struct image *image, struct load *load)
{
    const char *soname = load->file ? elf_of(load->file)->soname : NULL;
    struct file *mapped = map_get(&image->system->mapped, text_or(soname, load->name));
    if (!mapped || file_same(mapped, load->file))
        return;
    load->via = VIA_MAPPED;
    load->file = mapped;
    load->opened_as = mapped->path;
    load->failure = FAILURE_NONE;
}

static struct load *load_name(struct image *image, struct request *request,
                              struct object *requester, const char *name)
{
    struct load *load = NEW(struct load);
    *load = (struct load){.name = name, .requester = requester, .request = request};
    list_add(&request->loads, load);
    if ((load->object = map_get(&image->by_name, name))) {
        load->via = VIA_LOADED;
        load->file = load->object->file;
        return load;
    }
    search_library(image, load, SEARCH_EVERYWHERE);
    prefer_mapped(image, load);
    if (load->failure == FAILURE_NONE)
        settle_found(image, load);
    else if (load->failure == FAILURE_NOT_FOUND)
        settle_missing(image, load);
    else
        request->failed = true;
    return load;
}

static void load_dependencies(struct image *image, struct request *request, struct object *object)
{
    const struct list *versioned = knowledge_list(knowledge_of(image), "system-libraries");
    LIST_EACH(const char, name, &object->elf->needed) {
        struct load *load = load_name(image, request, object, name);
        if (load_is_first(load))
            load->object->loader = object;
        if (load->object)
            list_add_once(&object->dependencies, load->object);
        else if (!load->assumed || !text_matches_any(name, versioned))
            object->incomplete = true;
    }
}

/* Loads breadth first from `scope`, which grows into the request's local scope. */
static void complete(struct image *image, struct request *request, struct list *scope)
{
    struct list new_objects = {0};
    LIST_EACH(struct object, object, scope) {
        if (object->load ? object->load->request == request : request->stage == STAGE_START) {
            list_add(&new_objects, object);
            load_dependencies(image, request, object);
        }
        LIST_EACH(const struct object, dependency, &object->dependencies)
            list_add_once(scope, dependency);
    }
    bind_request(image, request, &new_objects, scope);
    if (request->global)
        LIST_EACH(const struct object, object, scope)
            list_add_once(&image->global, object);
}

static struct request *add_request(struct image *image, const struct request *wish)
{
    struct request *request = memory_copy(wish, sizeof(*wish));
    list_add(&image->requests, request);
    return request;
}

struct request *image_open(struct image *image, const struct request *wish)
{
    struct request *request = add_request(image, wish);
    if (!request->requester)
        request->requester = image->program;
    request->load = load_name(image, request, request->requester, request->name);
    if (request->via && request->load->via == VIA_PATH)
        request->load->via = request->via;
    struct list scope = {0};
    if (request->load->object)
        list_add(&scope, request->load->object);
    complete(image, request, &scope);
    return request;
}

void image_undo(struct image *image, struct request *request)
{
    request->undone = true;
    LIST_EACH(const struct load, load, &request->loads) {
        if (!load->object || !load->object->load || load->object->load->request != request)
            continue;
        const char *names[] = {load->name, load->object->elf->soname};
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (names[i] && map_get(&image->by_name, names[i]) == load->object)
                map_put(&image->by_name, names[i], NULL);
        list_remove(&image->objects, load->object);
        list_remove(&image->global, load->object);
    }
}

/* Stands for a program that is not known. Any would have the C library and its companions. */
static struct object *unknown_program(struct image *image)
{
    struct object *program = NEW(struct object);
    program->elf = memory_copy(&image->platform->machine, sizeof(struct elf));
    program->origin = image->system->inventory->tree->directory;
    list_add(&image->objects, program);
    struct list names = text_words("libm.so.6 libdl.so.2 libpthread.so.0 libc.so.6", " ");
    image->program = program;
    LIST_EACH(const char, name, &names) {
        struct load trial = {.name = name, .requester = program};
        search_library(image, &trial, SEARCH_WITHOUT_VARIABLES);
        if (trial.failure == FAILURE_NONE)
            list_add(&program->elf->needed, name);
    }
    return program;
}

/* The loader is in the process from the start, under its own names. */
static void add_loader(struct image *image, struct request *start)
{
    struct file *file = tree_find(image->system->inventory->tree, image->platform->interpreter);
    struct load *load = NEW(struct load);
    *load = (struct load){.name = image->platform->interpreter,
                          .requester = image->program,
                          .request = start,
                          .via = VIA_PATH,
                          .file = file};
    if (!file || !elf_is_sound(elf_of(file)))
        return;
    load->object = add_object(image, file, load->name);
    load->object->load = load;
    load->opened_as = load->name;
    name_object(image, load->name, load->object);
}

/* The loader only complains of a preload that it cannot use. */
static void add_preloads(struct image *image, struct request *start, struct list *scope)
{
    struct list names = text_words(variables_get(&image->consumer->variables, "LD_PRELOAD"), ": ");
    list_add_all(&names, &image->system->preloads);
    LIST_EACH(const char, name, &names) {
        struct request before = *start;
        struct load *load = load_name(image, start, image->program, name);
        if (!load->object) {
            *start = before;
            inventory_note(image->system->inventory, name,
                           "is to be preloaded, but %s, so the loader ignores it",
                           text_or(load->reason, "is not found"));
        } else if (load_is_first(load)) {
            load->via = VIA_LD_PRELOAD;
            load->entry = name;
            load->object->loader = image->program;
            list_add(scope, load->object);
        }
    }
}

struct image *image_start(struct loader_system *system, struct consumer *consumer,
                          const struct elf *like, bool traced)
{
    struct file *file =
        consumer->program ? tree_find(system->inventory->tree, consumer->program) : NULL;
    struct image *image = NEW(struct image);
    *image = (struct image){.system = system, .consumer = consumer, .traced = traced};
    image->platform = loader_platform(system, file ? elf_of(file) : like);
    image->program = file ? add_object(image, file, file->path) : unknown_program(image);

    struct request *start =
        add_request(image, &(struct request){.requester = image->program,
                                             .stage = STAGE_START,
                                             .global = true,
                                             .borrowed = consumer->host != NULL});
    struct list scope = {0};
    list_add(&scope, image->program);
    add_loader(image, start);
    add_preloads(image, start, &scope);
    complete(image, start, &scope);
    return image;
}

struct list image_loads(const struct image *image)
{
    struct list loads = {0};
    LIST_EACH(const struct request, request, &image->requests)
        if (!request->undone)
            list_add_all(&loads, &request->loads);
    return loads;
}

struct object *image_find(const struct image *image, const struct library *library)
{
    LIST_EACH(struct object, object, &image->objects)
        if (object->library && object->library->library == library)
            return object;
    return NULL;
}

struct object *image_reporter(const struct image *image, const struct library *library)
{
    const struct family *family = knowledge_family(knowledge_of(image), library);
    struct object *own = image_find(image, library);
    for (size_t i = 0; own && family && i < family->reports.count; i++) {
        struct object *object =
            image_find(image, knowledge_library(knowledge_of(image), family->reports.items[i]));
        /* A part whose version is unknown may be of any release if it lies elsewhere. */
        if (object && (object->library->version.count || object->file->parent != own->file->parent))
            return object;
    }
    return own;
}
