#include "inventory/shell.h"

#include "base/buffer.h"
#include "base/pairs.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "tree/tree.h"

#include <ctype.h>
#include <string.h>

/* Stands in a value for the output of a command that is not understood. */
static const char UNKNOWN[] = "\x01";
enum {
    DEEPEST_EXPANSION = 16,
    LONGEST_VALUE = 32 * 1024,
    MOST_ASSIGNMENTS = 1000,
    MOST_SOURCED = 16,
    MOST_ASSIGNED_BYTES = 512 * 1024
};

struct reader {
    const struct script *script;
    struct variables *variables;
    const char *at;
    unsigned assignments;
    size_t assigned_bytes;
    unsigned nesting;
    unsigned conditions; /* open if, case, loop and function bodies */
    bool chained;        /* the statement follows && or || */
    unsigned sourced;
    unsigned idle_depth;        /* of the body of a function that nothing calls, or 0 */
    struct variables idle_from; /* what stands again after that body */
};

static const char *read_word(struct reader *reader, const char *ends);
static void read_script(struct reader *reader);

static bool is_conditional(const struct reader *reader)
{
    return reader->conditions || reader->chained;
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

static const char *take_name(struct reader *reader)
{
    const char *name = text_slice(reader->at, name_length(reader->at));
    reader->at += strlen(name);
    return name;
}

static const char *module_file(const struct script *script, const char *command)
{
    const char *module = pattern_find("print\\(([A-Za-z0-9_.]+)\\.__file__", command);
    for (size_t i = 0; module && script->module_path && i < script->module_path->count; i++) {
        const char *path = path_join(script->module_path->items[i], text_replace(module, ".", "/"));
        if (tree_find_directory(script->tree, path))
            return path_join(path, "__init__.py");
    }
    return UNKNOWN;
}

/* Understands the two commands with which guides locate NVIDIA's wheels: dirname, and Python
 * printing a module's file. */
static const char *read_command(struct reader *reader, char end)
{
    struct list words = {0};
    const char ends[] = {end, ' ', '\t', '\n', '\0'};
    while (*(reader->at += strspn(reader->at, ends + 1)) && *reader->at != end)
        list_add(&words, read_word(reader, ends));
    reader->at += *reader->at == end;
    const char *last = list_last(&words);
    if (words.count == 2 && text_equal(list_first(&words), "dirname") && !strstr(last, UNKNOWN))
        return path_parent(last);
    return words.count && reader->script ? module_file(reader->script, last) : UNKNOWN;
}

static const char *read_braced(struct reader *reader)
{
    const char *value = variables_get(reader->variables, take_name(reader));
    bool empty_is_unset = *reader->at == ':';
    reader->at += empty_is_unset;
    char operation = *reader->at;
    reader->at += operation && operation != '}';
    const char *word = read_word(reader, "}");
    reader->at += *reader->at == '}';
    bool is_set = value && (*value || !empty_is_unset);
    if (operation == '+')
        return is_set ? word : "";
    if (operation == '-' || operation == '=')
        return is_set ? value : word;
    return operation == '}' ? text_or(value, "") : UNKNOWN;
}

static const char *read_expansion(struct reader *reader)
{
    char sign = *reader->at++;
    if (reader->nesting == DEEPEST_EXPANSION)
        return UNKNOWN;
    reader->nesting++;
    const char *value = "$";
    if (sign == '`')
        value = read_command(reader, '`');
    else if (*reader->at == '(' || *reader->at == '{')
        value = *reader->at++ == '(' ? read_command(reader, ')') : read_braced(reader);
    else if (name_length(reader->at))
        value = text_or(variables_get(reader->variables, take_name(reader)), "");
    reader->nesting--;
    return value;
}

static const char *read_word(struct reader *reader, const char *ends)
{
    BUFFER(word);
    char quote = '\0', previous = ':';
    while (*reader->at && (quote || !strchr(ends, *reader->at))) {
        char next = *reader->at;
        if (quote != '\'' && (next == '$' || next == '`')) {
            const char *value = read_expansion(reader);
            buffer_add(&word, word.length + strlen(value) < LONGEST_VALUE ? value : UNKNOWN);
        } else if (quote ? next == quote : next == '"' || next == '\'') {
            quote = (char)(quote ? '\0' : next);
            reader->at++;
        } else if (next == '\\' && quote != '\'' && reader->at[1]) {
            buffer_add_bytes(&word, reader->at + 1, reader->at[1] != '\n');
            reader->at += 2;
        } else if (next == '~' && !quote && previous == ':') {
            buffer_add(&word, text_or(variables_get(reader->variables, "HOME"), "~"));
            reader->at++;
        } else {
            buffer_add_char(&word, *reader->at++);
        }
        previous = next;
    }
    return buffer_finish(&word);
}

const char *shell_expand(const char *word, const struct variables *variables)
{
    struct variables copy = *variables;
    return read_word(&(struct reader){.variables = &copy, .at = word}, "\n");
}

static const char *place_of(const struct reader *reader, const char *start)
{
    size_t line = 1;
    for (const char *at = reader->script->text; at < start; at++)
        line += *at == '\n';
    return text_format("%s:%zu", reader->script->path, line);
}

static const char *settle_search_path(struct reader *reader, const char *value, const char *place)
{
    struct list kept = {0}, entries = text_split(value, ":");
    LIST_EACH(const char, entry, &entries) {
        if (strstr(entry, UNKNOWN))
            reader->variables->unknown_search_path = place;
        else
            list_add(&kept, entry);
    }
    const char *old = variables_get(reader->variables, "LD_LIBRARY_PATH");
    entries = text_words(is_conditional(reader) ? old : NULL, ":");
    LIST_EACH(const char, entry, &entries)
        list_add_text_once(&kept, entry);
    return text_join(&kept, ":");
}

static const char WORD_ENDS[] = " \t\n;&|()";

/* Reads "NAME=VALUE ..." up to the end of the command. Before a command's name they are only
 * that command's. */
static void read_assignments(struct reader *reader, bool exported)
{
    struct variables before = variables_copy(reader->variables);
    for (;; reader->at += strspn(reader->at, " \t")) {
        const char *start = reader->at, *sign = start + name_length(start);
        bool appends = text_starts(sign, "+=");
        if (sign == start || (*sign != '=' && !appends) || ++reader->assignments > MOST_ASSIGNMENTS)
            break;
        const char *name = take_name(reader), *place = place_of(reader, start);
        reader->at += appends ? 2 : 1;
        const char *old = appends ? variables_get(reader->variables, name) : NULL;
        const char *value = text_format("%s%s", text_or(old, ""), read_word(reader, WORD_ENDS));
        if ((reader->assigned_bytes += strlen(value)) > MOST_ASSIGNED_BYTES) {
            reader->assignments = MOST_ASSIGNMENTS + 1;
            break;
        }
        if (text_equal(name, "LD_LIBRARY_PATH"))
            value = settle_search_path(reader, value, place);
        else if (text_equal(name, "CUDA_VISIBLE_DEVICES") && is_conditional(reader))
            value = UNKNOWN;
        variables_set(reader->variables, name, value, place);
    }
    if (!exported && *reader->at && !strchr("\n;&|#", *reader->at))
        *reader->variables = before;
}

static bool is_one_of(const char *word, const char *words)
{
    return *word && strstr(words, text_format(" %s ", word));
}

static void read_declaration(struct reader *reader)
{
    if (*reader->at != '-')
        return;
    bool exports = strchr(read_word(reader, WORD_ENDS), 'x');
    reader->at += strspn(reader->at, " \t");
    if (exports)
        read_assignments(reader, true);
}

static void read_sourced(struct reader *reader)
{
    const struct script *outer = reader->script;
    const char *start = reader->at, *path = read_word(reader, WORD_ENDS), *end = reader->at;
    if (strstr(path, UNKNOWN) || ++reader->sourced > MOST_SOURCED) {
        reader->variables->unknown_search_path = place_of(reader, start);
        return;
    }
    struct script inner = *outer;
    inner.path = path;
    if (*path != '/' || !(inner.text = tree_text(outer->tree, path)))
        return;
    unsigned conditions = reader->conditions;
    reader->conditions += reader->chained;
    reader->script = &inner;
    read_script(reader);
    reader->script = outer;
    reader->at = end;
    reader->conditions = conditions;
}

/* A function counts as called if its name stands anywhere else in the script. */
static void begin_function(struct reader *reader, const char *name)
{
    const char *first = *name ? strstr(reader->script->text, name) : NULL;
    if (reader->idle_depth || !first || strstr(first + 1, name))
        return;
    reader->idle_depth = reader->conditions + 1;
    reader->idle_from = variables_copy(reader->variables);
}

static void end_block(struct reader *reader)
{
    if (reader->conditions-- != reader->idle_depth)
        return;
    *reader->variables = reader->idle_from;
    reader->idle_depth = 0;
}

static void read_statement(struct reader *reader)
{
    const char *after_name = reader->at + name_length(reader->at);
    if (after_name > reader->at && (*after_name == '=' || text_starts(after_name, "+="))) {
        read_assignments(reader, false);
        return;
    }
    const char *word = read_word(reader, WORD_ENDS);
    reader->at += strspn(reader->at, " \t");
    if (is_one_of(word, " if case for while until { "))
        reader->conditions++;
    else if (is_one_of(word, " fi esac done } ") && reader->conditions)
        end_block(reader);
    else if (text_equal(word, "function") || text_starts(reader->at, "()"))
        begin_function(reader, text_equal(word, "function") ? read_word(reader, WORD_ENDS) : word);
    else if (is_one_of(word, " declare typeset "))
        read_declaration(reader);
    else if (is_one_of(word, " source . "))
        read_sourced(reader);
    else if (text_equal(word, "export"))
        read_assignments(reader, true);
    else if (text_equal(word, "unset") && !is_conditional(reader))
        variables_unset(reader->variables, take_name(reader));
    if (is_one_of(word, " then else do { function "))
        return;
    while (*(reader->at += strspn(reader->at, " \t")) && !strchr("\n;&|()#", *reader->at))
        read_word(reader, WORD_ENDS);
}

static void read_script(struct reader *reader)
{
    for (reader->at = reader->script->text;;) {
        const char *gap = text_slice(reader->at, strspn(reader->at, WORD_ENDS));
        if (!*(reader->at += strlen(gap)))
            return;
        if (reader->assignments > MOST_ASSIGNMENTS) {
            reader->variables->unknown_search_path = place_of(reader, reader->at);
            return;
        }
        reader->chained = strstr(gap, "&&") || strstr(gap, "||");
        if (*reader->at == '#')
            reader->at += strcspn(reader->at, "\n");
        else
            read_statement(reader);
    }
}

void shell_apply(const struct script *script, struct variables *variables)
{
    read_script(&(struct reader){.script = script, .variables = variables});
}

void shell_forget_unknown(struct variables *variables)
{
    struct variables before = variables_copy(variables);
    LIST_EACH(const struct pair, variable, &before.values) {
        if (!strstr(variable->value, UNKNOWN))
            continue;
        struct list kept = {0}, entries = text_split(variable->value, ":");
        LIST_EACH(const char, entry, &entries)
            if (!strstr(entry, UNKNOWN))
                list_add(&kept, entry);
        if (kept.count)
            variables_set(variables, variable->key, text_join(&kept, ":"), NULL);
        else
            variables_unset(variables, variable->key);
    }
}
