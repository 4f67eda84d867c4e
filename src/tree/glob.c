#include "tree/tree.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

static bool has_wildcard(const char *pattern)
{
    return strpbrk(pattern, "*?[") != NULL;
}

static void add_matches(struct tree *tree, const char *directory, const char *pattern,
                        struct string_list *matches)
{
    if (!has_wildcard(pattern)) {
        if (file_find_entry(tree_find(tree, directory), pattern))
            list_add(matches, path_join(directory, pattern));
        return;
    }
    LIST_EACH(const struct directory_entry, entry, file_list(tree_find(tree, directory), NULL))
        if ((*entry->name != '.' || *pattern == '.') && text_matches(entry->name, pattern))
            list_add(matches, path_join(directory, entry->name));
}

struct string_list tree_glob(struct tree *tree, const char *directory, const char *pattern)
{
    struct string_list paths = {0};
    if (*pattern && !has_wildcard(pattern)) {
        add_matches(tree, *pattern == '/' ? "/" : directory, pattern, &paths);
        return paths;
    }
    struct string_list names = text_words(pattern, "/");
    list_add(&paths, *pattern == '/' ? "/" : directory);
    LIST_EACH(const char, name, &names) {
        struct string_list deeper = {0};
        LIST_EACH(const char, path, &paths)
            add_matches(tree, path, name, &deeper);
        paths = deeper;
    }
    return paths;
}
