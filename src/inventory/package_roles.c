/* What a Python package is to its environment, which decides how much its failure means. */
#include "inventory/consumer.h"

#include "base/path.h"
#include "base/text.h"
#include "inventory/python_imports.h"
#include "inventory/requirements.h"

#include <string.h>

bool consumer_has_loading_code(struct inventory *inventory, const struct consumer *consumer)
{
    if (consumer->is_newer_than_knowledge)
        return true;
    return consumer->kind == CONSUMER_PACKAGE && consumer->import_name &&
           python_imports_of(inventory, consumer->environment, consumer->base,
                             consumer->import_name)
               ->opens_libraries;
}

static bool is_importable(const struct package *package, const char *name)
{
    return file_find(package->base, path_join(text_replace(name, ".", "/"), "__init__.py"));
}

const char *distribution_import_name(const struct package *package)
{
    const char *own = text_replace(package->name, "-", "_"),
               *dotted = text_replace(package->name, "-", ".");
    if (is_importable(package, own))
        return own;
    if (is_importable(package, dotted))
        return dotted;
    LIST_EACH(const char, name, &package->top_names)
        if (!strpbrk(name, ".,-") && is_importable(package, name))
            return name;
    return NULL;
}

/* A distribution with no code, such as "vllm-cu13", only stands for what it requires. */
static bool is_imported_with_a_root(struct inventory *inventory, struct environment *environment,
                                    const struct package *package, const char *name,
                                    struct package_list *seen)
{
    struct requirement_list on_it =
        requirements_on(environment_requirements(inventory, environment), package);
    if (!on_it.count)
        return true;
    if (!list_add_once(seen, package))
        return false;
    LIST_EACH(const struct requirement, requirement, &on_it) {
        const struct package *dependent = requirement->from;
        const char *importer = distribution_import_name(dependent);
        bool imports_it =
            !importer ||
            (name &&
             (text_equal(importer, name) ||
              map_get(&python_imports_of(inventory, environment, dependent->base->path, importer)
                           ->certain,
                      name)));
        if (imports_it &&
            is_imported_with_a_root(inventory, environment, dependent, importer, seen))
            return true;
    }
    return false;
}

bool consumer_is_mere_dependency(struct inventory *inventory, const struct consumer *consumer)
{
    struct package_list seen = {0};
    return consumer->kind == CONSUMER_PACKAGE && consumer->package &&
           !is_imported_with_a_root(inventory, consumer->environment, consumer->package,
                                    consumer->import_name, &seen);
}
