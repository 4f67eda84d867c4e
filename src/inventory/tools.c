#include "inventory/tools.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

const char *tool_in(struct inventory *inventory, const struct tool_search *search, const char *home)
{
    LIST_EACH(const char, pattern, &search->files) {
        struct string_list paths = tree_glob(inventory->tree, home, pattern);
        LIST_EACH(const char, path, &paths)
            if (file_is(tree_find(inventory->tree, path), FILE_REGULAR))
                return path;
    }
    return NULL;
}

/* The last one counts, as in any parser of flags. */
static const char *option_value(const char *flags, const char *option)
{
    struct string_list words = text_words(flags, " \t\n");
    const char *value = NULL;
    LIST_EACH(const char, word, &words)
        value = text_or(text_after(word, text_format("%s=", option)), value);
    return value ? text_replace(text_replace(value, "\"", ""), "'", "") : NULL;
}

static struct pair_list values_for(const struct consumer *consumer,
                                   const struct tool_search *search)
{
    struct pair_list values = {0};
    LIST_EACH(const struct pair, variable, &consumer->variables.values) {
        const char *option = pairs_get(&search->options, variable->key);
        const char *value = option ? option_value(variable->value, option) : variable->value;
        if (value && *value)
            pairs_set(&values, variable->key, value);
    }
    facts_set_cuda(&values, version_cut(consumer->cuda, 2));
    pairs_set(&values, "site", consumer->base);
    pairs_set(&values, "prefix", consumer->location);
    return values;
}

static void add_path_places(struct inventory *inventory, const struct consumer *consumer,
                            const struct tool_search *search, struct tool_place_list *places)
{
    struct string_list entries = text_words(variables_get(&consumer->variables, "PATH"), ":");
    LIST_EACH(const char, entry, &entries) {
        struct tool_place place = {path_parent(path_tidy(entry)), "PATH", entry,
                                   path_join(entry, tool_names[search->tool])};
        const struct file *file = tree_find(inventory->tree, place.path);
        if (file_is(file, FILE_REGULAR) && (file->status.mode & 0111))
            list_add_copy(places, &place);
    }
}

struct tool_place_list tool_places(struct inventory *inventory, const struct consumer *consumer,
                                   const struct tool_search *search)
{
    struct tool_place_list places = {0};
    struct pair_list values = values_for(consumer, search);
    LIST_EACH(const char, form, &search->homes) {
        struct tool_place place = {.home = pairs_expand(&values, form)};
        if (text_equal(form, "PATH")) {
            add_path_places(inventory, consumer, search, &places);
        } else if (place.home) {
            place.variable = pattern_find("^\\{([A-Z_]+)\\}$", form);
            place.entry = place.home;
            place.path = tool_in(inventory, search, place.home);
            list_add_copy(&places, &place);
        }
    }
    return places;
}

/* Distributions put a one-line script on PATH that runs the real program. */
static struct file *behind_wrapper(struct inventory *inventory, struct file *file)
{
    const char *text =
        elf_has_magic(file) ? NULL : tree_text_as(inventory->tree, file->path, TEXT_SHELL);
    const char *target = pattern_find("^exec +\"?(/[^ \"$]+)", text_or(text, ""));
    struct file *real = target ? tree_find(inventory->tree, target) : NULL;
    return file_is(real, FILE_REGULAR) ? real : file;
}

struct version tool_release(struct inventory *inventory, const char *path)
{

    struct file *file = behind_wrapper(inventory, tree_find(inventory->tree, path));
    const struct version *known = elf_memo_get(elf_of(file), "tool release");
    if (known)
        return *known;
    struct version release = {0};
    if (elf_is_sound(elf_of(file)))
        release = evidence_from_string(elf_of(file), "Cuda compilation tools, release #.#",
                                       file->status.size);
    if (release.count) {
        elf_memo_put(elf_of(file), "tool release", &release, sizeof(release));
        return release;
    }

    const struct installed_toolkit *toolkit =
        inventory_add_toolkit(inventory, file->parent->parent->path, false);
    return toolkit ? toolkit->version : release;
}

static const char *chosen_compiler(struct inventory *inventory)
{
    static const char *const holders[] = {"NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS"};
    for (size_t i = 0; i < COUNT_OF(holders); i++) {
        const char *flags = text_or(variables_get(&inventory->variables, holders[i]), "");
        const char *chosen = pattern_find("(-ccbin|--compiler-bindir)[= ]+([^ ]+)", flags);
        if (chosen || strstr(flags, "allow-unsupported-compiler"))
            return strstr(flags, "allow-unsupported-compiler") ? "" : chosen;
    }
    return variables_get(&inventory->variables, "NVCC_CCBIN");
}

static const char *compiler_path(struct inventory *inventory, const char *home)
{
    const char *chosen = chosen_compiler(inventory);
    if (chosen && strchr(chosen, '/'))
        return tree_find_directory(inventory->tree, chosen) ? path_join(chosen, "gcc") : chosen;
    if (chosen)
        return inventory_which(inventory, &inventory->variables, chosen);
    /* nvcc puts its own directory first, where distributions link a gcc that suits it. */
    if (tree_find(inventory->tree, path_join(home, "bin/gcc")))
        return path_join(home, "bin/gcc");
    return variables_get(&inventory->variables, "PATH")
               ? inventory_which(inventory, &inventory->variables, "gcc")
               : "/usr/bin/gcc";
}

/* Debian's names bear the major. Elsewhere, a gcc's private directory does. */
static unsigned gcc_major(struct inventory *inventory, const struct file *file)
{
    const char *named = pattern_find("(gcc|g\\+\\+)-([0-9]+)(\\.[0-9.]+)?$", file->name)
                            ? pattern_find("(gcc|g\\+\\+)-([0-9]+)", file->name)
                            : NULL;
    if (named || !pattern_find("(gcc|g\\+\\+)$", file->name))
        return version_parse(named).part[0];
    struct string_list paths =
        tree_glob(inventory->tree, file->parent->parent->path, "lib*/gcc/*/[0-9]*/cc1plus");
    unsigned major = 0;
    LIST_EACH(const char, path, &paths) {
        unsigned own = version_parse(path_name(path_parent(path))).part[0];
        if (major && own != major)
            return 0;
        major = own;
    }
    return major;
}

struct host_compiler host_compiler_of(struct inventory *inventory, const char *home)
{
    const char *path = compiler_path(inventory, home);
    const struct file *file = path ? tree_find(inventory->tree, path) : NULL;
    if (!file || !file_is(file, FILE_REGULAR))
        return (struct host_compiler){0};
    return (struct host_compiler){path, gcc_major(inventory, file)};
}

unsigned toolkit_highest_gcc(struct inventory *inventory, const struct installed_toolkit *toolkit)
{
    const char *header = path_join(toolkit->home->path, "include/crt/host_config.h");
    const char *text = tree_text_as(inventory->tree, header, TEXT_SOURCE);
    if (text)
        return version_parse(pattern_find("^#if __GNUC__ > ([0-9]+)", text)).part[0];
    const struct toolkit *listed =
        record_find(&inventory->knowledge->toolkits, text_or(version_text(toolkit->version), ""));
    return listed ? listed->highest_gcc : 0;
}
