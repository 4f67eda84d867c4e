/* Python packages and applications that the knowledge does not describe, but that link CUDA. */
#include "inventory/consumer.h"

#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

enum { DEEPEST_DIRECTORY = 6 };

struct file_group {
    const struct knowledge *knowledge;
    const struct string_list *lent;
    struct map by_name; /* struct file */
    struct map visited;
};

static bool leads_to_cuda(struct file_group *group, struct file *file)
{
    if (map_get(&group->visited, file->path))
        return false;
    map_put(&group->visited, file->path, file);
    LIST_EACH(const char, name, &elf_of(file)->needed) {
        struct file *own = map_get(&group->by_name, name);
        if (knowledge_library_of_file(group->knowledge, name) ||
            (own ? leads_to_cuda(group, own) : text_matches_any(name, group->lent)))
            return true;
    }
    return false;
}

struct string_list cuda_entry_files(struct inventory *inventory, const struct file_list *files,
                                    const struct string_list *lent)
{
    struct file_group group = {.knowledge = inventory->knowledge, .lent = lent};
    struct map needed = {0};
    struct string_list entries = {0};
    LIST_EACH(struct file, file, files) {
        const struct elf *elf = elf_of(file);
        map_put(&group.by_name, text_or(elf->soname, file->name), file);
        LIST_EACH(const char, name, &elf->needed)
            map_put(&needed, name, name);
    }
    LIST_EACH(struct file, file, files) {
        const char *name = text_or(elf_of(file)->soname, file->name);
        group.visited = (struct map){0};
        if (!map_get(&needed, name) && !knowledge_library_of_file(inventory->knowledge, name) &&
            elf_of(file)->is_64_bit && leads_to_cuda(&group, file))
            list_add(&entries, file->path);
    }
    return entries;
}

static void collect_modules(struct inventory *inventory, struct file *directory, unsigned depth,
                            struct file_list *files)
{
    LIST_EACH(const struct directory_entry, entry, inventory_list(inventory, directory)) {
        bool is_library = name_is_shared_object(entry->name);
        if (entry->kind == FILE_LINK || *entry->name == '.' ||
            (entry->kind == FILE_REGULAR && !is_library))
            continue;
        struct file *file = file_find_entry(directory, entry->name);
        if (file_is(file, FILE_DIRECTORY) && depth && !text_equal(file->name, "__pycache__"))
            collect_modules(inventory, file, depth - 1, files);
        else if (file_is(file, FILE_REGULAR) && is_library)
            list_add(files, file);
    }
}

static struct consumer *host_of(struct inventory *inventory, const struct environment *environment,
                                const struct string_list *paths)
{
    LIST_EACH(struct consumer, consumer, &environment->consumers)
        LIST_EACH(const char, path, paths)
            LIST_EACH(const char, name, &elf_of(tree_find(inventory->tree, path))->needed)
                if (text_matches_any(name, &consumer->framework->lends))
                    return consumer;
    return NULL;
}

static const char *import_name(const struct site *site, const struct package *package,
                               const char *first_file)
{
    const char *own = package ? text_replace(package->name, "-", "_") : NULL;
    const char *relative = text_or(path_below(first_file, site->directory->path), first_file);
    if (own && (file_find(site->directory, own) || !strchr(relative, '/') || *relative == '/'))
        return own;
    return text_slice(relative, strcspn(relative, "/."));
}

static void read_initialiser(struct inventory *inventory, struct consumer *consumer,
                             const struct site *site)
{
    const char *path = text_format("%s/%s/__init__.py", site->directory->path, consumer->name);
    const char *text = tree_text_as(inventory->tree, path, TEXT_SOURCE);
    consumer->loads_libraries_itself =
        text && pattern_find("CDLL|LoadLibrary|load_librar|pathfinder|preload|RTLD_GLOBAL", text);
    LIST_EACH(struct consumer, other, &consumer->environment->consumers)
        if (text && !consumer->host && other->framework->lends.count &&
            pattern_find(text_format("^(import|from) %s\\b", other->name), text))
            consumer->host = other;
}

static void add_if_consumer(struct inventory *inventory, struct environment *environment,
                            const struct site *site, struct package *package,
                            const struct file_list *files)
{
    struct string_list lent = {0};
    LIST_EACH(const struct consumer, consumer, &environment->consumers)
        if (!consumer->cpu_only)
            list_add_all(&lent, &consumer->framework->lends);
    struct string_list entries = cuda_entry_files(inventory, files, &lent);
    if (!entries.count)
        return;
    struct consumer *consumer =
        consumer_new(inventory, CONSUMER_PACKAGE, import_name(site, package, list_first(&entries)),
                     environment->prefix->path);
    consumer_enter(inventory, consumer, environment);
    consumer->package = package;
    consumer->version = package ? package->version : NULL;
    consumer->number = version_parse(consumer->version);
    consumer->base = site->directory->path;
    consumer->entry_files = entries;
    consumer->cuda = cuda_of_files(inventory, &entries);
    consumer->host = host_of(inventory, environment, &entries);
    read_initialiser(inventory, consumer, site);
}

static bool is_described(struct inventory *inventory, const struct environment *environment,
                         const char *distribution)
{
    LIST_EACH(const struct consumer, consumer, &environment->consumers)
        if (text_matches_any(distribution, &consumer->framework->distributions) ||
            text_equal(distribution, distribution_name(consumer->name)) ||
            text_equal(distribution, distribution_name(pairs_get(&consumer->facts, "package"))))
            return true;
    return text_matches_any(distribution, knowledge_list(inventory->knowledge, LIST_NOT_CONSUMERS));
}

static struct file_list recorded_libraries(struct inventory *inventory, struct package *package)
{
    struct file_list files = {0};
    LIST_EACH(const struct recorded_file, recorded, package_files(inventory, package)) {
        struct file *file = tree_find(inventory->tree, recorded->path);
        if (file)
            list_add_once(&files, file);
    }
    return files;
}

static void add_distribution(struct inventory *inventory, struct environment *environment,
                             const struct site *site, struct package *package)
{
    struct file_list files = recorded_libraries(inventory, package);
    add_if_consumer(inventory, environment, site, package, &files);
}

static bool steps_fit_layout(struct inventory *inventory, const struct consumer *consumer)
{
    bool opens_files = false;
    LIST_EACH(const struct step, step, &consumer->framework->steps) {
        if (step->absent || consumer_files(inventory, consumer, &step->open).count)
            return true;
        opens_files = opens_files || step->open.count;
    }
    return !opens_files && consumer->framework->steps.count;
}

/* A release may keep its files where no step looks. It is then judged like any other package. */
static void find_unknown_layout(struct inventory *inventory, struct consumer *consumer)
{
    if (consumer->cpu_only || steps_fit_layout(inventory, consumer))
        return;
    struct file_list files = {0};
    struct string_list lent = {0};
    struct file *home = tree_find_directory(
        inventory->tree, path_join(consumer->base, pairs_get(&consumer->facts, "package")));
    if (consumer->package)
        files = recorded_libraries(inventory, consumer->package);
    if (!files.count && home)
        collect_modules(inventory, home, DEEPEST_DIRECTORY, &files);
    if (consumer->host)
        lent = consumer->host->framework->lends;
    consumer->entry_files = cuda_entry_files(inventory, &files, &lent);
    if (!consumer->cuda.count)
        consumer->cuda = cuda_of_files(inventory, &consumer->entry_files);
}

/* What no record owns was built in place or copied there. */
static void add_unrecorded(struct inventory *inventory, struct environment *environment,
                           const struct site *site, const struct map *recorded)
{
    LIST_EACH(const struct directory_entry, entry, file_list(site->directory, NULL)) {
        bool is_module = name_is_shared_object(entry->name);
        if (map_get(recorded, entry->name) || (!is_module && strpbrk(entry->name, ".-")) ||
            is_described(inventory, environment, distribution_name(entry->name)))
            continue;
        struct file_list files = {0};
        struct string_list name = text_words(distribution_name(entry->name), " ");
        struct file *file = file_find(site->directory, entry->name);
        if (file && is_module)
            list_add(&files, file);
        else if (file_find(file, "__init__.py"))
            collect_modules(inventory, file, DEEPEST_DIRECTORY, &files);
        add_if_consumer(inventory, environment, site, environment_distribution(environment, &name),
                        &files);
    }
}

void inventory_add_extensions(struct inventory *inventory, struct environment *environment)
{
    LIST_EACH(struct consumer, consumer, &environment->consumers)
        find_unknown_layout(inventory, consumer);
    LIST_EACH(const struct site, site, &environment->sites) {
        struct map recorded = {0};
        LIST_EACH(struct package, package, &site->distributions) {
            package_files(inventory, package);
            LIST_EACH(const char, name, &package->top_names)
                map_put(&recorded, name, package);
            if (!is_described(inventory, environment, package->name))
                add_distribution(inventory, environment, site, package);
        }
        if (text_ends(site->directory->name, "-packages") || site->distributions.count)
            add_unrecorded(inventory, environment, site, &recorded);
    }
}
