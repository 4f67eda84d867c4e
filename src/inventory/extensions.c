/* Python packages and applications that the knowledge does not describe, but that link CUDA. */
#include "inventory/consumer.h"

#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "inventory/cuda_use.h"
#include "inventory/editable.h"
#include "inventory/python_imports.h"
#include "inventory/requirements.h"
#include "inventory/variants.h"

#include <string.h>

enum { DEEPEST_DIRECTORY = 6, LARGEST_NAMESPACE_CODE = 1024 };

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

/* Several distributions share a namespace such as "nvidia". */
static bool is_shared(const struct site *site, const char *top_name)
{
    size_t owners = 0;
    LIST_EACH(const struct package, package, &site->distributions)
        owners += list_has_text(&package->top_names, top_name);
    return owners > 1;
}

/* The outermost package around the file, or the file itself if it is a top-level module. */
static const char *import_name_around(struct inventory *inventory, const struct site *site,
                                      const char *base, const char *path)
{
    struct string_list parts = text_words(path_below(path, base), "/"), way = {0};
    if (parts.count == 1)
        return is_python_module(tree_find(inventory->tree, path)) ? python_module_name(base, path)
                                                                  : NULL;
    const char *shared = NULL;
    LIST_EACH(const char, part, &parts) {
        list_add(&way, part);
        const char *initialiser = text_format("%s/%s/__init__.py", base, text_join(&way, "/"));
        const char *module =
            tree_find(inventory->tree, initialiser) ? python_module_name(base, initialiser) : NULL;
        if (!module)
            continue;
        const char *name = text_slice(module, strlen(module) - strlen(".__init__"));
        if (way.count > 1 || !is_shared(site, part))
            return name;
        /* A namespace's own __init__.py is empty, or nearly so. */
        if (tree_find(inventory->tree, initialiser)->status.size > LARGEST_NAMESPACE_CODE)
            return name;
        shared = name;
    }
    return shared;
}

static const char *import_name_of(struct inventory *inventory, const struct site *site,
                                  const struct consumer *consumer)
{
    const char *own = consumer->package ? text_replace(consumer->package->name, "-", "_") : NULL;
    if (own && tree_find(inventory->tree, text_format("%s/%s/__init__.py", consumer->base, own)))
        return own;
    const char *private = NULL;
    LIST_EACH(const char, path, &consumer->entry_files) {
        const char *name = import_name_around(inventory, site, consumer->base, path);
        /* SWIG and cffi put a module `_name` behind `name.py`. */
        const char *front = name ? text_after(name, "_") : NULL;
        if (front && tree_find(inventory->tree, text_format("%s/%s.py", consumer->base, front)))
            return front;
        if (name && own && !strchr(name, '.') &&
            tree_find(inventory->tree, text_format("%s/%s.py", consumer->base, own)))
            return own;
        if (name && *name != '_')
            return name;
        private = text_or(private, name);
    }
    /* Users reach a private module through a package, which may prepare its way. */
    return text_or(consumer->package ? distribution_import_name(consumer->package) : NULL, private);
}

static const char *display_name(const struct consumer *consumer)
{
    if (consumer->import_name)
        return consumer->import_name;
    if (consumer->package)
        return text_replace(consumer->package->name, "-", "_");
    const char *first = list_first(&consumer->entry_files),
               *relative = text_or(path_below(first, consumer->base), path_name(first));
    return text_slice(relative, strcspn(relative, "/."));
}

static struct consumer *host_imported_by(struct inventory *inventory,
                                         const struct consumer *consumer)
{
    LIST_EACH(struct consumer, other, &consumer->environment->consumers)
        if (consumer->import_name && other->framework->lends.count &&
            map_get(&python_imports_of(inventory, consumer->environment, consumer->base,
                                       consumer->import_name)
                         ->certain,
                    other->name))
            return other;
    return NULL;
}

/* Of the variants that it is likeliest to open. Failing that, the one CUDA that it names. */
static struct version cuda_of_package(struct inventory *inventory, const struct consumer *consumer)
{
    struct row_list sets = variant_sets(inventory, consumer);
    struct string_list likeliest = {0};
    LIST_EACH(const struct string_list, set, &sets)
        list_add(&likeliest, list_first(set));
    struct version cuda = cuda_of_files(inventory, &likeliest);
    LIST_EACH(const char, path, &likeliest) {
        struct string_list one = list_of_text(path);
        if (!version_agrees(version_cut(cuda_of_files(inventory, &one), 1), version_cut(cuda, 1)))
            return (struct version){0};
    }
    return cuda.count ? cuda : cuda_named_by(inventory, &likeliest);
}

/* A compiler may scatter a soname through its code, and a binding may reach CUDA through Python. */
static bool declares_cuda(struct inventory *inventory, struct environment *environment,
                          const struct package *package)
{
    const struct string_list *names =
        knowledge_list(inventory->knowledge, LIST_NAMES_OF_CUDA_USERS);
    if (text_matches_any(package->name, names))
        return true;
    LIST_EACH(const struct requirement, requirement,
              &environment_requirements(inventory, environment)->all)
        if (requirement->from == package && text_matches_any(requirement->name, names))
            return true;
    return false;
}

/* `base` is the directory that its import names start from. */
static void add_if_consumer(struct inventory *inventory, struct environment *environment,
                            const struct site *site, const char *base, struct package *package,
                            const struct file_list *files)
{
    struct string_list lent = {0};
    LIST_EACH(const struct consumer, consumer, &environment->consumers)
        if (!consumer->cpu_only)
            list_add_all(&lent, &consumer->framework->lends);
    struct string_list entries = package_entry_files(inventory, environment, files, &lent);
    if (!entries.count && files->count && package && declares_cuda(inventory, environment, package))
        entries = package_top_files(inventory, environment, files);
    if (!entries.count)
        return;
    struct consumer *consumer =
        consumer_new(inventory, CONSUMER_PACKAGE, NULL, environment->prefix->path);
    consumer_enter(inventory, consumer, environment);
    consumer->package = package;
    consumer->version = package ? package->version : NULL;
    consumer->number = version_parse(consumer->version);
    consumer->base = base;
    consumer->entry_files = entries;
    consumer->may_preload = true;
    consumer->import_name = import_name_of(inventory, site, consumer);
    consumer->name = display_name(consumer);
    consumer->host = host_of(inventory, environment, &entries);
    if (!consumer->host)
        consumer->host = host_imported_by(inventory, consumer);
    consumer->cuda = cuda_of_package(inventory, consumer);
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

/* Bindings that a framework brings along are listed only where someone asked for them. */
static bool is_unlisted_dependency(struct inventory *inventory, struct environment *environment,
                                   const struct package *package)
{
    return text_matches_any(package->name, knowledge_list(inventory->knowledge,
                                                          LIST_CONSUMERS_ONLY_BY_THEMSELVES)) &&
           environment->consumers.count &&
           requirements_on(environment_requirements(inventory, environment), package).count;
}

static void add_distribution(struct inventory *inventory, struct environment *environment,
                             const struct site *site, struct package *package)
{
    if (is_unlisted_dependency(inventory, environment, package))
        return;
    struct file_list files = recorded_libraries(inventory, package),
                     sources = editable_directories(inventory, package);
    const char *base =
        sources.count && !files.count ? list_first(&sources)->parent->path : site->directory->path;
    LIST_EACH(struct file, directory, &sources)
        collect_modules(inventory, directory, DEEPEST_DIRECTORY, &files);
    add_if_consumer(inventory, environment, site, base, package, &files);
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
    consumer->entry_files = package_entry_files(inventory, consumer->environment, &files, &lent);
    consumer->may_preload = true;
    if (!consumer->cuda.count)
        consumer->cuda = cuda_of_files(inventory, &consumer->entry_files);
}

/* `setup.py develop` leaves no record, only a file with the source's path. */
static void add_developed(struct inventory *inventory, struct environment *environment,
                          const struct site *site, const char *link)
{
    struct file_list sources = egg_link_directories(inventory, site->directory, link);
    LIST_EACH(struct file, directory, &sources) {
        struct file_list files = {0};
        bool is_on_module_path = false;
        LIST_EACH(const struct site, other, &environment->sites)
            is_on_module_path = is_on_module_path || (other->directory == directory->parent &&
                                                      other->distributions.count);
        if (!is_on_module_path)
            collect_modules(inventory, directory, DEEPEST_DIRECTORY, &files);
        add_if_consumer(inventory, environment, site, directory->parent->path, NULL, &files);
    }
}

/* What no record owns was built in place or copied there. */
static void add_unrecorded(struct inventory *inventory, struct environment *environment,
                           const struct site *site, const struct map *recorded)
{
    struct file_list modules = {0};
    LIST_EACH(const struct directory_entry, entry, file_list(site->directory, NULL)) {
        bool is_module = name_is_shared_object(entry->name);
        if (text_ends(entry->name, ".egg-link"))
            add_developed(inventory, environment, site, entry->name);
        if (map_get(recorded, entry->name) || (!is_module && strpbrk(entry->name, ".-")) ||
            is_described(inventory, environment, distribution_name(entry->name)))
            continue;
        struct file_list files = {0};
        struct string_list name = text_words(distribution_name(entry->name), " ");
        struct file *file = file_find(site->directory, entry->name);
        /* A versioned library's links lie beside it, and lead to the same file. */
        if (file && is_module && list_add_once(&modules, file))
            list_add(&files, file);
        else if (file_find(file, "__init__.py"))
            collect_modules(inventory, file, DEEPEST_DIRECTORY, &files);
        add_if_consumer(inventory, environment, site, site->directory->path,
                        environment_distribution(environment, &name), &files);
    }
}

/* A package that uses CUDA may load the libraries for a framework that it brought along, as CUDA-Q
 * does for CuPy. An add-on cannot: its host is imported first. */
static void allow_for_dependents(struct inventory *inventory, struct environment *environment,
                                 size_t first_package)
{
    LIST_EACH(struct consumer, framework, &environment->consumers) {
        if (framework->framework->lends.count || framework->host)
            continue;
        for (size_t i = first_package; i < inventory->consumers.count; i++) {
            const struct consumer *package = inventory->consumers.items[i];
            struct requirement_list requirements = requirements_on(
                environment_requirements(inventory, environment), framework->package);
            LIST_EACH(const struct requirement, requirement, &requirements)
                if (requirement->from == package->package)
                    framework->may_preload = true;
        }
    }
}

void inventory_add_extensions(struct inventory *inventory, struct environment *environment)
{
    LIST_EACH(struct consumer, consumer, &environment->consumers)
        find_unknown_layout(inventory, consumer);
    size_t first_package = inventory->consumers.count;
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
    allow_for_dependents(inventory, environment, first_package);
}
