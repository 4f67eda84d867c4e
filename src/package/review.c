/* What the two kinds of audit share. */
#include "package/review.h"

#include "audit/programs.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "package/supply.h"

#include <string.h>

struct finding *review_finding(struct review *review, const struct parcel *parcel, const char *id,
                               enum severity severity, const char *message)
{
    struct finding *finding =
        finding_add(review->model, NULL, id, severity, "%s %s", parcel_label(parcel), message);
    finding->environment = parcel->source;
    return finding;
}

struct finding *review_told(const struct review *review, const char *id, const char *path)
{
    LIST_EACH(struct finding, finding, &review->model->findings)
        if (text_equal(finding->id, id) && list_has_text(&finding->paths, path))
            return finding;
    return NULL;
}

static bool holds_debug_symbols(const struct file *file)
{
    return strstr(file->path, "/lib/debug/") || text_ends(file->name, ".debug");
}

void review_find_binaries(struct review *review)
{
    LIST_EACH(struct parcel, parcel, &review->parcels)
        LIST_EACH(const struct member, member, &parcel->members) {
            struct file *file = member->payload ? layout_entry(review->tree, member) : NULL;
            if (file && !holds_debug_symbols(file) &&
                (member->payload->file ? elf_has_magic(file) : member->payload->is_elf))
                list_add(&parcel->binaries, file);
        }
}

static void add_directories(struct review *review, const struct parcel *parcel)
{
    LIST_EACH(const struct member, member, &parcel->members)
        if (member->path && knowledge_library_of_file(review->knowledge, path_name(member->path)))
            inventory_add_directory(review->model->inventory, path_parent(member->path), true);
}

/* Returns the consumers made for the libraries that nothing in the model loads. */
static struct list add_unused_libraries(struct review *review, const struct parcel *parcel)
{
    struct inventory *inventory = review->model->inventory;
    struct map loaded = model_loaded_files(review->model);
    struct list consumers = {0}, directories = {0};
    size_t first = inventory->consumers.count;
    LIST_EACH(struct file, file, &parcel->binaries)
        if (library_file_is_usable(library_file_of(inventory, file), NULL) &&
            !map_get(&loaded, file_identity(file)))
            list_add_once(&directories,
                          inventory_add_directory(inventory, file->parent->path, true));
    LIST_EACH(const struct library_directory, directory, &directories) {
        struct list one = {0};
        list_add(&one, directory);
        struct consumer *consumer = inventory_add_directory_consumer(
            inventory, "libraries", directory->directory->path, &one);
        if (consumer) {
            consumer->named = true;
            list_add(&consumers, consumer);
        }
    }
    model_build_images_from(review->model, first);
    return consumers;
}

static bool lacks_only_neighbours(const struct finding *finding)
{
    const char *directory = path_parent(finding->consumer->location);
    LIST_EACH(const struct detail, detail, &finding->details)
        if (!detail->path || !text_equal(path_parent(detail->path), directory))
            return false;
    return true;
}

/* Whoever uses a bare directory of libraries will say where the others are. A program that finds a
 * library mostly finds its neighbours the same way. */
static void soften_unreachable(struct model *model, const struct list *bare)
{
    struct list kept = {0};
    LIST_EACH(struct finding, finding, &model->findings) {
        bool is_unreachable = text_equal(finding->id, "library-unreachable") &&
                              finding->severity == SEVERITY_ERROR && finding->consumer;
        if (is_unreachable && finding->consumer->kind == CONSUMER_LIBRARY &&
            lacks_only_neighbours(finding))
            finding->severity = SEVERITY_WARNING;
        if (!is_unreachable || !list_has(bare, finding->consumer))
            list_add(&kept, finding);
    }
    model->findings = kept;
}

/* With no C library in the tree, a symbol that names no provider may be the C library's. */
static void forgive_system_symbols(const struct review *review, const struct image *image)
{
    LIST_EACH(struct request, request, &image->requests) {
        struct list kept = {0};
        LIST_EACH(const struct unresolved, symbol, &request->unresolved)
            if (image->platform->has_libc || symbol->provider || !symbol->name ||
                knowledge_library_of_symbol(review->knowledge, symbol->name))
                list_add(&kept, symbol);
        request->unresolved = kept;
    }
}

static void note_unplaced(struct review *review, const struct parcel *parcel)
{
    LIST_EACH(const struct member, member, &parcel->members)
        if (member->path && member->payload && !tree_find_entry(review->tree, member->path))
            inventory_note(review->model->inventory, member->path,
                           "was not audited: in %s, its directory is a file or a broken link",
                           parcel_label(parcel));
}

void review_judge(struct review *review)
{
    struct list binaries = {0}, bare = {0};
    LIST_EACH(const struct parcel, parcel, &review->parcels) {
        list_add_all(&binaries, &parcel->binaries);
        add_directories(review, parcel);
    }
    model_add_programs(review->model, &binaries);
    LIST_EACH(const struct parcel, parcel, &review->parcels) {
        struct list added = add_unused_libraries(review, parcel);
        list_add_all(&bare, &added);
    }
    LIST_EACH(const struct image, image, &review->model->images)
        forgive_system_symbols(review, image);
    audit_judge(review->model, &review->options);
    soften_unreachable(review->model, &bare);
    LIST_EACH(struct parcel, parcel, &review->parcels) {
        note_unplaced(review, parcel);
        check_contents(review, parcel);
        check_labels(review, parcel);
        check_headers(review, parcel);
        check_coverage(review, parcel);
    }
    check_owners(review);
}
