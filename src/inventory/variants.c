#include "inventory/variants.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "inventory/python_imports.h"

#include <ctype.h>
#include <string.h>

struct variant {
    const char *path;
    int likelihood;
};
DECLARE_LIST(variant_list, struct variant);

/* A mark is a number, with the letter that an architecture may have after it: sm90a. */
static const char *without_marks(const char *path)
{
    BUFFER(out);
    for (const char *at = path; *at;) {
        if (!isdigit((unsigned char)*at)) {
            buffer_add_char(&out, *at++);
            continue;
        }
        while (isdigit((unsigned char)*at) ||
               (strchr("._", *at) && *at && isdigit((unsigned char)at[1])))
            at++;
        at += (*at == 'a' || *at == 'f') && !isalpha((unsigned char)at[1]);
        buffer_add_char(&out, '#');
    }
    return buffer_finish(&out);
}

/* A build for the host's CUDA and release, whose libraries the environment has. */
static int likelihood_of(struct inventory *inventory, const struct consumer *consumer,
                         const char *path)
{
    const struct consumer *host = consumer->host;
    struct string_list one = list_of_text(path);
    struct version cuda = cuda_of_files(inventory, &one);
    int likelihood = 0;
    if (host && cuda.count && cuda.part[0] == host->cuda.part[0])
        likelihood += 2;
    if (host &&
        strstr(text_or(path_below(path, consumer->base), path),
               text_format("%s%u%u", host->name, host->number.part[0], host->number.part[1])))
        likelihood += 4;
    LIST_EACH(const char, name, &elf_of(tree_find(inventory->tree, path))->needed)
        if (knowledge_cuda_of_soname(inventory->knowledge, name).count &&
            environment_library(inventory, consumer->environment, name))
            return likelihood + 1;
    return likelihood;
}

/* Among equals, the newest. */
static int compare_variants(const void *left_item, const void *right_item)
{
    const struct variant *left = left_item, *right = right_item;
    if (left->likelihood != right->likelihood)
        return right->likelihood - left->likelihood;
    return strverscmp(right->path, left->path);
}

static void sort_variants(struct inventory *inventory, const struct consumer *consumer,
                          struct string_list *paths)
{
    struct variant_list variants = {0};
    LIST_EACH(const char, path, paths) {
        struct variant variant = {path, likelihood_of(inventory, consumer, path)};
        list_add_copy(&variants, &variant);
    }
    list_sort(&variants, compare_variants);
    for (size_t i = 0; i < variants.count; i++)
        paths->items[i] = variants.items[i]->path;
}

/* Then it is no alternative to another, as `conv2d` is none to `conv3d`. */
static bool is_plainly_imported(struct inventory *inventory, const struct consumer *consumer,
                                const char *path)
{
    const char *module = python_module_name(consumer->base, path);
    return module && consumer->import_name && consumer->entry_files.count > 1 &&
           map_get(&python_imports_of(inventory, consumer->environment, consumer->base,
                                      consumer->import_name)
                        ->certain,
                   module);
}

struct row_list variant_sets(struct inventory *inventory, const struct consumer *consumer)
{
    struct row_list sets = {0};
    struct map by_shape = {0};
    LIST_EACH(const char, path, &consumer->entry_files) {
        const char *shape =
            is_plainly_imported(inventory, consumer, path) ? path : without_marks(path);
        struct string_list *set = map_get(&by_shape, shape);
        if (!set) {
            map_put(&by_shape, shape, set = NEW(struct string_list));
            list_add(&sets, set);
        }
        list_add(set, path);
    }
    LIST_EACH(struct string_list, set, &sets)
        if (set->count > 1)
            sort_variants(inventory, consumer, set);
    return sets;
}
