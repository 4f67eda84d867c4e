#include "loader/bind.h"

#include "base/memory.h"
#include "base/text.h"
#include "elf/symbols.h"
#include "inventory/soname.h"
#include "loader/preload_guess.h"

#include <stdlib.h>
#include <string.h>

/* Of one request. The first few already tell the whole story. */
enum { MOST_UNRESOLVED = 4096 };
enum { MOST_PROVIDER_SETS = 8 };

/* Files that together were once found to define all the imports of a file. */
struct provider_set {
    struct elf_content_list files;
    const struct provider_set *earlier;
    unsigned count; /* with the earlier ones */
};

struct binding {
    struct process *process;
    struct request *request;
    struct object_list scope;
    bool scope_incomplete, scope_lacks_driver;
    bool gave_up_on_environment;
    bool python_excused;
    struct object *importer;
    /* The scope's, without the program's. The latest to provide a symbol stands first. */
    struct symbol_table *tables;
    size_t table_count;
    struct elf_content_list providers; /* of this importer so far */
    bool all_provided;
    enum relocation_use *relocated; /* read only once a symbol of this importer is missing */
    size_t relocated_count;
};

static const struct string_list *list_named(const struct process *process, enum list_name list_name)
{
    return knowledge_list(process->system->inventory->knowledge, list_name);
}

bool process_assumes(const struct process *process, const char *name)
{
    if (text_matches_any(name, &process->system->assumed))
        return true;
    return !process->platform->has_libc &&
           (text_matches_any(name, list_named(process, LIST_SYSTEM_LIBRARIES)) ||
            text_matches_any(name, list_named(process, LIST_UNVERSIONED_SYSTEM_LIBRARIES)));
}

static struct load *needed_load(const struct binding *binding, const char *name)
{
    LIST_EACH(struct load, load, &binding->request->loads)
        if (load->requester == binding->importer && text_equal(load->name, name))
            return load;
    return NULL;
}

static void add_unresolved(struct binding *binding, struct unresolved unresolved)
{
    unresolved.importer = binding->importer;
    if (binding->request->unresolved.count < MOST_UNRESOLVED)
        list_add_copy(&binding->request->unresolved, &unresolved);
    binding->request->failed = binding->request->failed || !unresolved.doubtful;
}

/* A file with no versions at all draws only a warning from the loader. */
static bool lacks_version(const struct load *load, const struct version_need *need)
{
    const struct string_list *defined = &load->object->elf->version_definitions;
    return !need->weak && defined->count && !list_has_text(defined, need->name);
}

static void check_versions(struct binding *binding)
{
    LIST_EACH(const struct version_need, need, &binding->importer->elf->version_needs) {
        struct load *load = needed_load(binding, need->file);
        if (load && load->object && lacks_version(load, need))
            add_unresolved(binding, (struct unresolved){.version = need->name, .provider = load});
    }
}

/* Only existence matters here, so the order of the scope does not, and a few files provide nearly
 * everything. */
static bool is_provided(struct binding *binding, struct symbol_query query)
{
    struct symbol_table *tables = binding->tables;
    for (size_t i = 0; i < binding->table_count; i++) {
        if (!symbol_table_defines(&tables[i], &query, NULL))
            continue;
        if (i || !binding->providers.count) {
            struct symbol_table provider = tables[i];
            memmove(tables + 1, tables, i * sizeof(*tables));
            tables[0] = provider;
            list_add_once(&binding->providers, provider.elf->content);
        }
        return true;
    }
    struct elf *program = binding->process->program->elf;
    if (!elf_defines(program, &query, NULL))
        return binding->all_provided = false;
    list_add_once(&binding->providers, program->content);
    return true;
}

static enum relocation_use use_of(struct binding *binding, const struct import *import)
{
    if (!binding->relocated)
        binding->relocated =
            elf_relocated_symbols(binding->importer->elf, &binding->relocated_count);
    return import->index < binding->relocated_count ? binding->relocated[import->index]
                                                    : RELOCATION_NONE;
}

static struct load *provider_by_prefix(const struct binding *binding, const char *symbol)
{
    const struct knowledge *knowledge = binding->process->system->inventory->knowledge;
    const struct library *library = knowledge_library_of_symbol(knowledge, symbol);
    LIST_EACH(const struct object, object, &binding->scope)
        if (library && object != binding->importer && object->load &&
            knowledge_library_of_file(knowledge, object_name(object)) == library)
            return object->load;
    return NULL;
}

/* The interpreter may be unknown, or a launcher that loads the real one. */
static bool is_pythons(struct binding *binding, const char *symbol)
{
    return (text_starts(symbol, "Py") || text_starts(symbol, "_Py")) &&
           !is_provided(binding, symbol_query_for("PyErr_Occurred", NULL));
}

static bool is_drivers(const struct binding *binding, const char *symbol)
{
    return text_matches_any(symbol, list_named(binding->process, LIST_DRIVER_SYMBOLS));
}

/* Python and ctypes always bind at once; a program's start does only if the file asks for it. */
static bool binds_lazily(struct binding *binding, const struct import *import)
{
    const struct consumer *consumer = binding->process->consumer;
    return binding->request->stage == STAGE_START && use_of(binding, import) == RELOCATION_CALL &&
           !binding->importer->elf->binds_now &&
           !*text_or(variables_get(&consumer->variables, "LD_BIND_NOW"), "");
}

/* What opens a library or a module may have opened others first, with their symbols global. */
static void weigh_unknown_providers(struct binding *binding, const struct import *import,
                                    struct unresolved *unresolved)
{
    struct process *process = binding->process;
    const struct consumer *consumer = process->consumer;
    if (!consumer->may_preload || binding->request->by_host) {
        unresolved->doubtful = consumer->kind == CONSUMER_LIBRARY;
        return;
    }
    struct tree *tree = process->system->inventory->tree;
    if (import_attempt_on(consumer->import, tree, binding->request->name)) {
        /* The real loader has answered, and a file that it mapped lacks nothing. */
        unresolved->excused = unresolved->doubtful =
            import_mapped(consumer->import, binding->importer->file);
        /* The loader stops at the first symbol that it misses, and says nothing of the rest. */
        const char *error = text_or(consumer->import->error, "");
        bool died_of_another =
            strstr(error, "undefined symbol") && !strstr(error, import->query.name);
        if (unresolved->excused || !(binding->request->lacks_driver || died_of_another))
            return;
    }
    /* One symbol that nothing has fails the load, so the search is not repeated for the rest. */
    unresolved->excused =
        !binding->gave_up_on_environment && environment_defines(process, &import->query);
    binding->gave_up_on_environment = !unresolved->excused;
    /* An add-on's C++ symbols are its host's; any other may come from a library of the system. */
    bool is_hosts = consumer->host && text_starts(import->query.name, "_Z");
    unresolved->doubtful =
        unresolved->excused ||
        (!is_hosts && consumer_has_loading_code(process->system->inventory, consumer));
}

static bool lacks_only_nvidias(const struct binding *binding)
{
    struct process *process = binding->process;
    LIST_EACH(const struct object, object, &binding->scope)
        LIST_EACH(const char, name, &object->elf->needed) {
            const struct object *found = map_get(&process->by_name, name);
            bool is_there = found && found->file && !found->file->status.is_placeholder;
            if (!is_there && !process_assumes(process, name) &&
                !knowledge_library_of_file(process->system->inventory->knowledge, name))
                return false;
        }
    return true;
}

/* An add-on for another CUDA is usually for another release of its host too, and none of NVIDIA's
 * libraries would bring a symbol such as c10::Error. */
static bool may_be_in_absent_file(const struct binding *binding, const char *symbol)
{
    if (!binding->scope_incomplete)
        return false;
    if (!binding->process->consumer->host || !text_starts(symbol, "_Z"))
        return true;
    LIST_EACH(const struct object, object, &binding->scope)
        if (object->file && !object->library && soname_names_symbol(object->file->name, symbol))
            return !lacks_only_nvidias(binding);
    return true;
}

static void check_import(const struct import *import, void *context)
{
    struct binding *binding = context;
    const char *name = import->query.name;
    if (is_provided(binding, import->query) || use_of(binding, import) == RELOCATION_NONE)
        return;
    if (is_pythons(binding, name)) {
        if (!binding->python_excused)
            add_unresolved(
                binding,
                (struct unresolved){.name = text_copy(name), .doubtful = true, .excused = true});
        binding->python_excused = true;
        return;
    }
    struct load *provider =
        import->need ? needed_load(binding, import->need->file) : provider_by_prefix(binding, name);
    if (provider && provider->file && provider->file->status.is_placeholder)
        return;
    /* What follows from a fault that is already recorded is no second fault. */
    if (provider ? !provider->object || (import->need && lacks_version(provider, import->need))
                 : may_be_in_absent_file(binding, name))
        return;
    if (!provider && binding->scope_lacks_driver && is_drivers(binding, name))
        return;
    struct unresolved unresolved = {.name = text_copy(name),
                                    .version = import->query.version,
                                    .provider = provider,
                                    .is_lazy = binds_lazily(binding, import)};
    if (!provider && !binding->importer->library)
        weigh_unknown_providers(binding, import, &unresolved);
    /* A program may never call it. But one that was linked to a version of a CUDA library's
     * function is there to call that, and so are NVIDIA's own libraries. */
    bool is_cuda_call = import->need && provider && provider->object->library;
    if (unresolved.is_lazy && !binding->importer->library && !is_cuda_call)
        unresolved.doubtful = true;
    add_unresolved(binding, unresolved);
}

static bool scope_holds(const struct binding *binding, const struct elf_content_list *files)
{
    LIST_EACH(const struct elf_content, content, files) {
        bool held = false;
        LIST_EACH(const struct object, object, &binding->scope)
            held = held || object->elf->content == content;
        if (!held)
            return false;
    }
    return true;
}

static void prepare_tables(struct binding *binding)
{
    binding->tables = memory_resize(NULL, binding->scope.count * sizeof(*binding->tables));
    LIST_EACH(struct object, object, &binding->scope)
        if (object != binding->process->program)
            binding->tables[binding->table_count++] = symbol_table_of(object->elf);
}

static void remember_providers(struct elf *elf, const struct elf_content_list *files)
{
    IN_ARENA(elf_cache_arena(elf));
    const struct provider_set *earlier = elf->content->providers;
    struct provider_set *set = NEW(struct provider_set);
    list_add_all(&set->files, files);
    if (earlier && earlier->count < MOST_PROVIDER_SETS)
        *set = (struct provider_set){set->files, earlier, earlier->count};
    set->count++;
    elf->content->providers = set;
}

static void find_providers(struct binding *binding, struct elf *elf)
{
    if (!binding->tables)
        prepare_tables(binding);
    binding->providers = (struct elf_content_list){0};
    binding->all_provided = true;
    elf_each_import(elf, check_import, binding);
    free(binding->relocated);
    binding->relocated = NULL;
    if (binding->all_provided)
        remember_providers(elf, &binding->providers);
}

/* Whether an application itself must provide a symbol decides if it can be probed, and in this
 * scope a library may do that. */
static bool serves(const struct binding *binding, const struct provider_set *set)
{
    const struct process *process = binding->process;
    return scope_holds(binding, &set->files) &&
           (process->consumer->kind <= CONSUMER_PACKAGE ||
            !list_has(&set->files, process->program->elf->content));
}

/* Add-ons and hard-linked environments bind the same files again and again. */
static void check_imports(struct binding *binding)
{
    struct elf *elf = binding->importer->elf;
    if (!elf->content)
        return;
    const struct provider_set *known = elf->content->providers;
    while (known && !serves(binding, known))
        known = known->earlier;
    if (!known)
        find_providers(binding, elf);
    if (list_has(known ? &known->files : &binding->providers,
                 binding->process->program->elf->content))
        binding->process->program_provides = true;
}

void bind_request(struct process *process, struct request *request,
                  const struct object_list *new_objects, const struct object_list *local)
{
    struct binding binding = {.process = process, .request = request};
    if (!new_objects->count)
        return;
    list_add_all(&binding.scope, local);
    LIST_EACH(const struct object, object, &process->global)
        list_add_once(&binding.scope, object);
    LIST_EACH(const struct object, object, &binding.scope) {
        binding.scope_incomplete = binding.scope_incomplete || object->incomplete;
        binding.scope_lacks_driver = binding.scope_lacks_driver || object->lacks_driver;
    }
    LIST_EACH(struct object, object, new_objects) {
        binding.importer = object;
        check_versions(&binding);
        check_imports(&binding);
    }
    free(binding.tables);
}
