#include "loader/cache.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

struct reading {
    struct inventory *inventory;
    struct configured_directory_list directories;
    struct file_list files; /* already read, so that a loop of includes ends */
};

static void read_file(struct reading *reading, const char *path);

static void read_includes(struct reading *reading, const char *path, const char *patterns)
{
    struct string_list words = text_words(patterns, " \t");
    LIST_EACH(const char, pattern, &words) {
        struct string_list matches =
            tree_glob(reading->inventory->tree, path_parent(path), pattern);
        LIST_EACH(const char, match, &matches)
            read_file(reading, match);
    }
}

static void read_file(struct reading *reading, const char *path)
{
    const char *text = inventory_text(reading->inventory, path);
    if (!text || !list_add_once(&reading->files, tree_find(reading->inventory->tree, path)))
        return;
    struct string_list lines = text_split(text, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        /* ldconfig drops white space after a directory, but not a CR after an include pattern. */
        const char *line = lines.items[i] + strspn(lines.items[i], " \t\r\v\f");
        line = text_slice(line, strcspn(line, "#"));
        if (text_starts(line, "include ") || text_starts(line, "include\t")) {
            read_includes(reading, path, line + strlen("include"));
        } else if (*line == '/') {
            /* An old form names the kind of library after an equals sign. */
            struct configured_directory directory = {
                path_tidy(text_trim(text_slice(line, strcspn(line, "=")))),
                text_format("%s:%zu", path, i + 1)};
            list_add_copy(&reading->directories, &directory);
        }
    }
}

struct configured_directory_list configuration_read(struct inventory *inventory)
{
    struct reading reading = {.inventory = inventory};
    read_file(&reading, "/etc/ld.so.conf");
    return reading.directories;
}
