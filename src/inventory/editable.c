#include "inventory/editable.h"

#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

/* setuptools writes one line: MAPPING = {'name': '/path', ...} */
static void read_finder(struct inventory *inventory, const char *text,
                        struct file_list *directories)
{
    struct string_list pieces = text_split(pattern_find("^MAPPING[^=]*= *\\{(.*)\\}", text), "'\"");
    LIST_EACH(const char, piece, &pieces) {
        struct file *directory = *piece == '/' ? tree_find_directory(inventory->tree, piece) : NULL;
        if (directory)
            list_add_once(directories, directory);
    }
}

/* Such a directory also holds tests and build trees, so only the package of that name counts, or
 * else each one of a "src" directory. */
static void read_path_file(struct file *site, const char *name, const char *text,
                           struct file_list *directories)
{
    struct string_list lines = text_words(text, "\n");
    LIST_EACH(const char, line, &lines) {
        struct file *root = file_find_directory(site, text_trim(line));
        if (root == site)
            continue;
        LIST_EACH(const struct directory_entry, entry, file_list(root, NULL)) {
            bool is_meant =
                text_equal(distribution_name(entry->name), name) || text_equal(root->name, "src");
            if (is_meant && file_find(root, path_join(entry->name, "__init__.py")))
                list_add_once(directories, file_find(root, entry->name));
        }
    }
}

struct file_list editable_directories(struct inventory *inventory, const struct package *package)
{
    struct file_list directories = {0};
    LIST_EACH(const char, entry, &package->top_names) {
        const char *name = text_slice(entry, strcspn(entry, ","));
        bool is_finder = text_matches(name, "__editable__*_finder.py");
        const char *text =
            is_finder || text_ends(name, ".pth")
                ? tree_text_as(inventory->tree, path_join(package->base->path, name), TEXT_PYTHON)
                : NULL;
        if (text && is_finder)
            read_finder(inventory, text, &directories);
        else if (text)
            read_path_file(package->base, package->name, text, &directories);
    }
    return directories;
}

struct file_list egg_link_directories(struct inventory *inventory, struct file *site,
                                      const char *link)
{
    struct file_list directories = {0};
    const char *text = tree_text_as(inventory->tree, path_join(site->path, link), TEXT_PYTHON);
    const char *name = distribution_name(text_slice(link, strlen(link) - strlen(".egg-link")));
    if (text)
        read_path_file(site, name, text_slice(text, strcspn(text, "\n")), &directories);
    return directories;
}
