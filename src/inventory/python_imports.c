#include "inventory/python_imports.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

/* Most of the names are functions and classes, which cost one look-up each. */
enum { MOST_NAMES = 3000, MOST_OTHER_MODULES = 100 };

static const char NAME_CHARACTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";

struct import_walk {
    struct inventory *inventory;
    const char *base, *package;
    struct python_imports *imports;
    struct string_list certain, possible; /* the package's own modules, in the order of reading */
    struct map queued;
};

const char *python_module_name(const char *base, const char *path)
{
    const char *relative = path_below(path, base);
    if (!relative)
        return NULL;
    const char *name = text_slice(relative, strcspn(relative, "."));
    bool ends_in_file_name = strlen(name) >= strlen(relative) - strlen(path_name(relative));
    name = text_replace(name, "/", ".");
    return ends_in_file_name && *name && !name[strspn(name, NAME_CHARACTERS)] ? name : NULL;
}

static const char *parent_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    return text_slice(name, dot ? (size_t)(dot - name) : 0);
}

/* Importing a.b.c imports a and a.b first. */
static void add_import(struct import_walk *walk, const char *name, bool is_certain)
{
    for (; *name; name = parent_of(name)) {
        const char *rest = text_after(name, walk->package);
        bool is_own = rest && (!*rest || *rest == '.');
        if (is_certain && !map_get(&walk->imports->certain, name)) {
            map_put(&walk->imports->certain, name, name);
            if (is_own)
                list_add(&walk->certain, name);
        } else if (!is_certain && is_own && !map_get(&walk->queued, name)) {
            map_put(&walk->queued, name, name);
            list_add(&walk->possible, name);
        }
    }
}

/* "..a" within the package `within` */
static const char *absolute_name(const char *name, const char *within)
{
    if (*name != '.')
        return name;
    for (name++; *name == '.'; name++)
        within = parent_of(within);
    return *name ? text_format("%s.%s", within, name) : within;
}

/* The first word of each item of "a as b, c" or "(a, b)". */
static struct string_list imported_names(const char *text)
{
    text += strspn(text, " ");
    const char *list = *text == '(' ? text_slice(text + 1, strcspn(text + 1, ")"))
                                    : text_slice(text, strcspn(text, "\n#;"));
    struct string_list items = text_words(list, ",\n"), names = {0};
    LIST_EACH(const char, item, &items) {
        const char *start = item + strspn(item, " \t");
        if (strspn(start, NAME_CHARACTERS))
            list_add(&names, text_slice(start, strspn(start, NAME_CHARACTERS)));
    }
    return names;
}

static void read_statement(struct import_walk *walk, const char *statement, const char *within,
                           bool is_certain)
{
    const char *source = text_after(statement, "from "), *list = text_after(statement, "import ");
    if (source) {
        source += strspn(source, " ");
        size_t length = strspn(source, NAME_CHARACTERS);
        list = text_after(source + length + strspn(source + length, " "), "import");
        source = absolute_name(text_slice(source, length), within);
    }
    if (!list)
        return;
    walk->imports->has_any = true;
    if (source)
        add_import(walk, source, is_certain);
    struct string_list names = imported_names(list);
    LIST_EACH(const char, name, &names)
        add_import(walk, source ? text_format("%s.%s", source, name) : name, is_certain);
}

static bool toggles_string(const char *line, size_t length)
{
    size_t marks = 0;
    for (const char *at = line; (at = memmem(at, length - (size_t)(at - line), "\"\"\"", 3));
         at += 3)
        marks++;
    return marks % 2;
}

static void look_for_loading_code(struct import_walk *walk, const char *source)
{
    LIST_EACH(const char, mark, knowledge_list(walk->inventory->knowledge, LIST_LOADING_CODE_MARKS))
        if (strstr(source, mark))
            walk->imports->opens_libraries = true;
}

/* Its users may import a module that the package itself does not. */
static void read_other_modules(struct import_walk *walk)
{
    const char *home = path_join(walk->base, text_replace(walk->package, ".", "/"));
    struct string_list globs = text_words("*.py */*.py", " ");
    LIST_EACH(const char, glob, &globs) {
        struct string_list paths = tree_glob(walk->inventory->tree, home, glob);
        for (size_t i = 0;
             i < MIN_OF(paths.count, MOST_OTHER_MODULES) && !walk->imports->opens_libraries; i++) {
            BUFFER(content);
            if (file_read_as(tree_find(walk->inventory->tree, paths.items[i]), TEXT_SOURCE,
                             SMALL_TEXT_LIMIT, &content) == 0)
                look_for_loading_code(walk, buffer_text(&content));
        }
    }
}

/* An indented statement stands under some condition, or in a function. */
static void read_module(struct import_walk *walk, const char *name, bool is_certain)
{
    struct tree *tree = walk->inventory->tree;
    const char *stem = path_join(walk->base, text_replace(name, ".", "/"));
    const struct file *initialiser = tree_find(tree, path_join(stem, "__init__.py"));
    BUFFER(content);
    if (file_read_as(initialiser ? initialiser : tree_find(tree, text_format("%s.py", stem)),
                     TEXT_SOURCE, SMALL_TEXT_LIMIT, &content) != 0)
        return;
    look_for_loading_code(walk, buffer_text(&content));

    const char *within = initialiser ? name : parent_of(name);
    bool in_string = false;
    for (const char *line = buffer_text(&content); *line;) {
        size_t length = strcspn(line, "\n"), indent = strspn(line, " \t");
        if (!in_string)
            read_statement(walk, line + indent, within, is_certain && !indent);
        in_string = in_string != toggles_string(line, length);
        line += length + (line[length] != '\0');
    }
}

const struct python_imports *python_imports_of(struct inventory *inventory,
                                               struct environment *environment, const char *base,
                                               const char *name)
{
    struct python_imports *imports = map_get(&environment->imports_by_package, name);
    if (imports)
        return imports;
    map_put(&environment->imports_by_package, name, imports = NEW(struct python_imports));
    struct import_walk walk = {inventory, base, name, imports};
    add_import(&walk, name, true);
    size_t names = 0;
    LIST_EACH(const char, module, &walk.certain)
        if (names++ < MOST_NAMES)
            read_module(&walk, module, true);
    names = 0;
    LIST_EACH(const char, module, &walk.possible)
        if (!imports->opens_libraries && !map_get(&imports->certain, module) &&
            names++ < MOST_NAMES)
            read_module(&walk, module, false);
    if (!imports->opens_libraries)
        read_other_modules(&walk);
    return imports;
}
