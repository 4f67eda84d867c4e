#include "loader/package_files.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "inventory/cuda_use.h"
#include "inventory/python_imports.h"
#include "inventory/requirements.h"
#include "inventory/variants.h"
#include "loader/named_libraries.h"

/* A set of variants of which none loads. */
struct failed_set {
    struct request args; /* for the variant that comes nearest to loading */
    bool is_module;
    bool lacks_own_library;  /* one that the environment should have */
    bool lacks_cuda_library; /* one that the environment does not have */
    bool lacks_only_symbols;
    bool lacks_cuda_function; /* of a CUDA library that it finds, and was linked to */
    bool is_settled;          /* an import that succeeds does not make it milder */
};
DECLARE_LIST(failed_set_list, struct failed_set);

struct package_loader {
    struct process *process;
    struct inventory *inventory;
    const struct consumer *consumer;
    struct failed_set_list failures;
    bool some_file_loads, some_module_loads;
};

static bool lacks_a_requirement(const struct package_loader *loader)
{
    LIST_EACH(const struct requirement, requirement,
              &environment_requirements(loader->inventory, loader->consumer->environment)->all)
        if (!requirement->installed && requirement->from == loader->consumer->package)
            return true;
    return false;
}

/* A record lists it and it is gone or damaged, or a distribution that may hold it is not there. */
static bool should_be_there(const struct package_loader *loader, const struct load *load)
{
    if (load->failure != FAILURE_NOT_FOUND)
        return load->failure == FAILURE_DAMAGED;
    const char *path =
        environment_library(loader->inventory, loader->consumer->environment, load->name);
    if (path)
        return !tree_find(loader->inventory->tree, path);
    const struct library *library =
        knowledge_library_of_file(loader->inventory->knowledge, load->name);
    return library && !library->driver &&
           (environment_lacks_wheel_of(loader->inventory, loader->consumer->environment, library) ||
            lacks_a_requirement(loader));
}

/* A missing library counts for more than any number of symbols. */
static size_t distance_from_loading(const struct request *request)
{
    enum { PER_LIBRARY = 1 << 16 };
    size_t distance = request->unresolved.count;
    LIST_EACH(const struct load, load, &request->loads)
        distance += load->failure == FAILURE_NONE ? 0 : PER_LIBRARY;
    return distance;
}

static const struct import_attempt *attempt_on(const struct package_loader *loader,
                                               const char *path)
{
    const struct import_attempt *attempt =
        import_attempt_on(loader->consumer->import, loader->inventory->tree, path);
    return attempt && !attempt->is_follow_up ? attempt : NULL;
}

/* A real import shows which of them the package chooses. */
static struct string_list candidates_of(const struct package_loader *loader,
                                        const struct string_list *variants)
{
    struct string_list opened = {0};
    const struct import_record *import = loader->consumer->import;
    LIST_EACH(const char, path, variants)
        if (import && attempt_on(loader, path) == list_last(&import->attempts) &&
            import_died_of(import, attempt_on(loader, path)) &&
            !import_mapped(import, tree_find(loader->inventory->tree, path)))
            return list_of_text(path);
    LIST_EACH(const char, path, variants) {
        if (import_mapped(loader->consumer->import, tree_find(loader->inventory->tree, path)))
            return list_of_text(path);
        if (attempt_on(loader, path))
            list_add(&opened, path);
    }
    return opened.count ? opened : *variants;
}

static void describe_failure(const struct package_loader *loader, const struct request *request,
                             struct failed_set *failure)
{
    failure->lacks_own_library = false;
    failure->lacks_cuda_library = false;
    failure->lacks_only_symbols = true;
    failure->lacks_cuda_function = false;
    LIST_EACH(const struct unresolved, symbol, &request->unresolved) {
        const struct library_file *provider =
            symbol->provider ? symbol->provider->object->library : NULL;
        if (provider && !provider->library->driver && symbol->version && !symbol->excused)
            failure->lacks_cuda_function = true;
    }
    LIST_EACH(const struct load, load, &request->loads) {
        const struct library *library =
            knowledge_library_of_file(loader->inventory->knowledge, load->name);
        if (load->failure == FAILURE_NOT_FOUND && library && !library->driver &&
            !environment_library(loader->inventory, loader->consumer->environment, load->name))
            failure->lacks_cuda_library = true;
        if (should_be_there(loader, load))
            failure->lacks_own_library = true;
        if (load->failure != FAILURE_NONE && !(library && library->driver))
            failure->lacks_only_symbols = false;
    }
}

static void open_set(struct package_loader *loader, const struct string_list *set)
{
    struct string_list candidates = candidates_of(loader, set);
    const struct string_list *variants = &candidates;
    if (set->count > 1)
        loader->process->has_variants = true;
    struct failed_set failure = {
        .is_module = is_python_module(tree_find(loader->inventory->tree, list_first(variants)))};
    size_t nearest = SIZE_MAX;
    LIST_EACH(const char, path, variants) {
        struct request args = {.name = path,
                               .is_assumed = !failure.is_module && !attempt_on(loader, path)};
        struct request *request = process_dlopen(loader->process, &args);
        if (!request->failed) {
            loader->some_file_loads = true;
            loader->some_module_loads = loader->some_module_loads || failure.is_module;
            return;
        }
        if (distance_from_loading(request) < nearest) {
            nearest = distance_from_loading(request);
            failure.args = args;
            describe_failure(loader, request, &failure);
        }
        process_forget(loader->process, request);
    }
    failure.args.variant_count = variants->count > 1 ? variants->count : 0;
    list_add_copy(&loader->failures, &failure);
}

/* NULL if importing the package imports nothing, so that its modules are what users import. */
static const struct python_imports *own_imports(const struct package_loader *loader)
{
    const struct consumer *consumer = loader->consumer;
    if (!consumer->import_name)
        return NULL;
    const struct python_imports *imports = python_imports_of(
        loader->inventory, consumer->environment, consumer->base, consumer->import_name);
    return imports->has_any ? imports : NULL;
}

/* Where its other modules load, one that the package does not always import is an extra. */
static bool is_optional_module(const struct package_loader *loader, const char *path)
{
    const struct python_imports *imports = own_imports(loader);
    const char *name = python_module_name(loader->consumer->base, path);
    return loader->some_module_loads && imports && !(name && map_get(&imports->certain, name));
}

/* It pins its framework, and another release is installed. */
static bool host_breaks_pin(const struct package_loader *loader)
{
    const struct consumer *consumer = loader->consumer;
    LIST_EACH(const struct requirement, requirement,
              &environment_requirements(loader->inventory, consumer->environment)->all)
        if (consumer->host && requirement->from == consumer->package &&
            requirement->installed == consumer->host->package && !requirement_is_met(requirement))
            return true;
    return false;
}

static void weigh_failure(const struct package_loader *loader, struct failed_set *failure)
{
    struct request *args = &failure->args;
    bool misfits_host = failure->lacks_only_symbols && loader->consumer->host;
    if (misfits_host && host_breaks_pin(loader)) {
        args->is_assumed = false;
        failure->is_settled = true;
        return;
    }
    if (failure->is_module &&
        (failure->lacks_own_library || !is_optional_module(loader, args->name)))
        return;
    args->is_assumed = true;
    /* Its variants are all for other releases of the host, and nobody asked for it. */
    bool is_left_behind = args->variant_count && failure->lacks_only_symbols &&
                          consumer_is_mere_dependency(loader->inventory, loader->consumer);
    bool wants_newer_cuda = failure->lacks_only_symbols && failure->lacks_cuda_function;
    bool matters =
        (misfits_host || wants_newer_cuda || !loader->some_file_loads) && !is_left_behind;
    args->need = failure->lacks_own_library || matters ? NEED_FRAGILE : NEED_OPTIONAL;
}

/* Whether the failure still costs the package its GPU code, though it imports. */
static bool is_grave_after_import(const struct package_loader *loader,
                                  const struct failed_set *failure, bool was_opened)
{
    if (!failure->is_module)
        return was_opened && failure->lacks_own_library && !loader->some_file_loads;
    if (failure->lacks_own_library || (failure->lacks_only_symbols && loader->consumer->host))
        return true;
    if (!loader->some_file_loads && (was_opened || failure->lacks_cuda_library))
        return true;
    return !was_opened && !own_imports(loader);
}

static void weigh_by_import(const struct package_loader *loader, struct failed_set *failure)
{
    struct request *args = &failure->args;
    const struct import_record *import = loader->consumer->import;
    const struct import_attempt *attempt = attempt_on(loader, args->name);
    if (attempt)
        args->is_assumed = false;
    if (import_died_of(import, attempt)) {
        args->need = NEED_REQUIRED;
    } else if (!import->error && args->need != NEED_OPTIONAL) {
        args->need = is_grave_after_import(loader, failure, attempt) && !args->is_assumed
                         ? NEED_REQUIRED
                         : NEED_FRAGILE;
        /* Nothing that the user asked for has a use for it. */
        if (!attempt && !failure->lacks_own_library &&
            consumer_is_mere_dependency(loader->inventory, loader->consumer))
            args->need = NEED_QUIET;
    }
}

static int compare_needs(const void *left, const void *right)
{
    return (int)((const struct failed_set *)left)->args.need -
           (int)((const struct failed_set *)right)->args.need;
}

static bool is_own(const struct package_loader *loader, const struct object *object)
{
    if (!object->load || object->library || object->load->request->by_host ||
        object->load->request->stage != STAGE_IMPORT)
        return false;
    if (object->load == object->load->request->load)
        return true;
    return path_within(object->file->path, loader->consumer->base) &&
           package_owning(loader->inventory, object->file) == loader->consumer->package;
}

void open_package_files(struct process *process)
{
    struct package_loader loader = {process, process->system->inventory, process->consumer};
    struct row_list sets = variant_sets(loader.inventory, loader.consumer);
    LIST_EACH(const struct string_list, set, &sets)
        open_set(&loader, set);

    /* A failed request keeps its objects and hides their faults from later ones, so the gravest
     * comes first. */
    LIST_EACH(struct failed_set, failure, &loader.failures) {
        weigh_failure(&loader, failure);
        if (loader.consumer->import && !failure->is_settled)
            weigh_by_import(&loader, failure);
    }
    list_sort(&loader.failures, compare_needs);
    LIST_EACH(const struct failed_set, failure, &loader.failures)
        process_dlopen(process, &failure->args);

    LIST_EACH(struct object, object, &process->objects)
        if (is_own(&loader, object))
            open_named_libraries(process, object);
}
