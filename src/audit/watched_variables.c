/* The variables of a watched process. What it has, and its parent was not given, the parent set. */
#include "audit/watched.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

/* The log is a file, so it gets no variable that the checks have no use for. */
struct string_list watched_variable_names(const struct knowledge *knowledge)
{
    static const enum list_name lists[] = {LIST_PROBE_VARIABLES, LIST_TRIAL_VARIABLES,
                                           LIST_CONSUMER_VARIABLES, LIST_TOOLKIT_VARIABLES};
    struct string_list names = text_words("LD_* PYTHONUSERBASE", " ");
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        list_add_all(&names, knowledge_list(knowledge, lists[i]));
    LIST_EACH(const struct known_issue, issue, &knowledge->issues)
        LIST_EACH(const struct pair, setting, &issue->unless_set)
            list_add_text_once(&names, setting->key);
    LIST_EACH(const struct framework, framework, &knowledge->frameworks)
        LIST_EACH(const struct rule, rule, &framework->rules)
            if (rule->bypass)
                list_add_text_once(&names, rule->bypass);
    return names;
}

/* An interpreter's first operand, if that is a file of text. */
static struct file *script_of(struct tree *tree, const struct watched_process *watched)
{
    for (size_t i = 1; i < watched->arguments.count; i++) {
        const char *argument = watched->arguments.items[i];
        if (*argument == '-')
            continue;
        struct file *file = tree_find(tree, path_join(watched->running.directory, argument));
        return file_is(file, FILE_REGULAR) && !elf_has_magic(file) ? file : NULL;
    }
    return NULL;
}

static bool sets_variable(const char *line, const char *name)
{
    const char *mention = strstr(line, name);
    return mention && *text_trim(line) != '#' && strchr(mention, '=') &&
           (mention == line || !strchr("${", mention[-1]));
}

/* The line that names both, else the only one that sets the variable; 0 if there is neither. */
static size_t line_that_sets(const char *text, const char *name, const char *entry)
{
    struct string_list lines = text_split(text, "\n");
    size_t found = 0, count = 0;
    for (size_t i = 0; i < lines.count; i++) {
        if (!sets_variable(lines.items[i], name))
            continue;
        if (*entry && strstr(lines.items[i], entry))
            return i + 1;
        found = i + 1;
        count++;
    }
    return count == 1 ? found : 0;
}

static const char *origin_in(struct tree *tree, const struct watched_process *setter,
                             const char *name, const char *entry)
{
    const struct file *script = script_of(tree, setter);
    if (!script)
        return text_format("the command's %s", path_name(setter->running.program));
    size_t line = line_that_sets(tree_text(tree, script->path), name, entry);
    if (line)
        return text_format("%s:%zu", script->path, line);
    return text_format("the script %s", script->path);
}

static bool has_entry(const struct watched_process *watched, const char *name, const char *entry)
{
    struct string_list entries = text_split(variables_get(&watched->running.variables, name), ":");
    return list_has_text(&entries, entry);
}

static void trace_variable(struct tree *tree, const struct watched_process *watched,
                           const struct pair *variable, struct variables *variables)
{
    struct string_list entries = text_split(variable->value, ":");
    LIST_EACH(const char, entry, &entries) {
        const struct watched_process *setter = watched->parent;
        while (setter && has_entry(setter, variable->key, entry))
            setter = setter->parent;
        if (!setter)
            continue;
        variables_unset(variables, variable->key);
        variables_set(variables, variable->key, entry,
                      origin_in(tree, setter, variable->key, entry));
    }
    variables_set(variables, variable->key, variable->value, NULL);
}

struct variables watched_variables(struct inventory *inventory,
                                   const struct watched_process *watched)
{
    struct string_list recorded = watched_variable_names(inventory->knowledge);
    struct variables variables = {0};
    LIST_EACH(const struct pair, variable, &inventory->variables.values)
        if (!text_matches_any(variable->key, &recorded))
            variables_set(&variables, variable->key, variable->value, NULL);
    LIST_EACH(const struct pair, variable, &watched->running.variables.values)
        trace_variable(inventory->tree, watched, variable, &variables);
    return variables;
}
