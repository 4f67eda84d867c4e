#include "loader/bind.h"

#include "base/memory.h"
#include "base/text.h"
#include "elf/symbols.h"

#include <stdlib.h>

struct binding {
    struct image *image;
    struct request *request;
    struct list scope;
    bool scope_incomplete;
    struct object *importer;
    struct object *last_provider;
    bool *relocated; /* read only once a symbol of this importer is missing */
    size_t relocated_count;
};

static const struct list *list_named(const struct image *image, const char *name)
{
    return knowledge_list(image->system->inventory->knowledge, name);
}

bool image_assumes(const struct image *image, const char *name)
{
    if (text_matches_any(name, &image->system->assumed))
        return true;
    return !image->platform->has_libc &&
           (text_matches_any(name, list_named(image, "system-libraries")) ||
            text_matches_any(name, list_named(image, "unversioned-system-libraries")));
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
    list_add(&binding->request->unresolved, memory_copy(&unresolved, sizeof(unresolved)));
    binding->request->failed = binding->request->failed || !unresolved.doubtful;
}

/* A file with no versions at all draws only a warning from the loader. */
static bool lacks_version(const struct load *load, const struct version_need *need)
{
    const struct list *defined = &load->object->elf->version_definitions;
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

/* Only existence matters here, so the order of the scope does not; neighbours in the symbol table
 * often share a provider. */
static bool is_provided(struct binding *binding, const struct symbol_query *query)
{
    if (binding->last_provider && elf_defines(binding->last_provider->elf, query, NULL))
        return true;
    struct object *program = binding->image->program;
    LIST_EACH(struct object, object, &binding->scope)
        if (object != program && elf_defines(object->elf, query, NULL)) {
            binding->last_provider = object;
            return true;
        }
    if (!elf_defines(program->elf, query, NULL))
        return false;
    binding->image->program_provides = true;
    return true;
}

static bool is_relocated(struct binding *binding, const struct import *import)
{
    if (!binding->relocated)
        binding->relocated =
            elf_relocated_symbols(binding->importer->elf, &binding->relocated_count);
    return import->index < binding->relocated_count && binding->relocated[import->index];
}

static struct load *provider_by_prefix(const struct binding *binding, const char *symbol)
{
    const struct knowledge *knowledge = binding->image->system->inventory->knowledge;
    const struct library *library = knowledge_library_of_symbol(knowledge, symbol);
    LIST_EACH(const struct object, object, &binding->scope)
        if (library && object != binding->importer && object->load &&
            knowledge_library_of_file(knowledge, object_name(object)) == library)
            return object->load;
    return NULL;
}

static bool is_pythons(const struct binding *binding, const char *symbol)
{
    return (text_starts(symbol, "Py") || text_starts(symbol, "_Py")) &&
           !binding->image->program->file;
}

static void check_import(const struct import *import, void *context)
{
    struct binding *binding = context;
    const char *name = import->query.name;
    if (is_provided(binding, &import->query) || !is_relocated(binding, import) ||
        is_pythons(binding, name))
        return;
    struct load *provider =
        import->need ? needed_load(binding, import->need->file) : provider_by_prefix(binding, name);
    /* What follows from a fault that is already recorded is no second fault. */
    if (provider ? !provider->object || (import->need && lacks_version(provider, import->need))
                 : binding->scope_incomplete)
        return;
    const struct consumer *consumer = binding->image->consumer;
    bool host_unknown = consumer->kind == CONSUMER_LIBRARY || consumer->loads_libraries_itself;
    add_unresolved(binding, (struct unresolved){.name = text_copy(name),
                                                .version = import->query.version,
                                                .provider = provider,
                                                .doubtful = !provider && host_unknown &&
                                                            !binding->importer->library});
}

void bind_request(struct image *image, struct request *request, const struct list *new_objects,
                  const struct list *local)
{
    struct binding binding = {.image = image, .request = request};
    if (!new_objects->count)
        return;
    list_add_all(&binding.scope, local);
    LIST_EACH(const struct object, object, &image->global)
        list_add_once(&binding.scope, object);
    LIST_EACH(const struct object, object, &binding.scope)
        binding.scope_incomplete = binding.scope_incomplete || object->incomplete;
    LIST_EACH(struct object, object, new_objects) {
        binding.importer = object;
        check_versions(&binding);
        elf_each_import(object->elf, check_import, &binding);
        free(binding.relocated);
        binding.relocated = NULL;
    }
}
