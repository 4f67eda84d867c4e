#include "inventory/shell_words.h"

#include "base/buffer.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "tree/tree.h"

#include <ctype.h>
#include <string.h>

enum { DEEPEST_EXPANSION = 16, LONGEST_VALUE = 32 * 1024 };

size_t shell_name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

const char *shell_take_name(struct reader *reader)
{
    const char *name = text_slice(reader->at, shell_name_length(reader->at));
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
    return SHELL_UNKNOWN;
}

/* Understands the commands with which scripts locate themselves and NVIDIA's wheels: dirname,
 * "cd DIRECTORY && pwd", and Python printing a module's file. */
static const char *read_command(struct reader *reader, char end)
{
    struct string_list words = {0};
    const char ends[] = {end, ' ', '\t', '\n', '\0'};
    while (*(reader->at += strspn(reader->at, ends + 1)) && *reader->at != end)
        list_add(&words, shell_read_word(reader, ends));
    reader->at += *reader->at == end;
    const char *last = list_last(&words);
    if (words.count == 2 && text_equal(list_first(&words), "dirname") &&
        !strstr(last, SHELL_UNKNOWN))
        return path_parent(last);
    if (words.count > 2 && text_equal(list_first(&words), "cd") && text_equal(last, "pwd"))
        return text_starts(words.items[1], "/") ? words.items[1] : SHELL_UNKNOWN;
    return words.count && reader->script ? module_file(reader->script, last) : SHELL_UNKNOWN;
}

static const char *take_variable(struct reader *reader)
{
    const char *name = shell_take_name(reader);
    if (!reader->script || !text_equal(name, "BASH_SOURCE"))
        return variables_get(reader->variables, name);
    reader->at = text_or(text_after(reader->at, "[0]"), reader->at);
    return reader->script->path;
}

static const char *read_braced(struct reader *reader)
{
    const char *value = take_variable(reader);
    bool empty_is_unset = *reader->at == ':';
    reader->at += empty_is_unset;
    char operation = *reader->at;
    reader->at += operation && operation != '}';
    const char *word = shell_read_word(reader, "}");
    reader->at += *reader->at == '}';
    bool is_set = value && (*value || !empty_is_unset);
    if (operation == '+')
        return is_set ? word : "";
    if (operation == '-' || operation == '=')
        return is_set ? value : word;
    return operation == '}' ? text_or(value, "") : SHELL_UNKNOWN;
}

static const char *read_expansion(struct reader *reader)
{
    char sign = *reader->at++;
    if (reader->nesting == DEEPEST_EXPANSION)
        return SHELL_UNKNOWN;
    reader->nesting++;
    const char *value = "$";
    if (sign == '`')
        value = read_command(reader, '`');
    else if (*reader->at == '(' || *reader->at == '{')
        value = *reader->at++ == '(' ? read_command(reader, ')') : read_braced(reader);
    else if (shell_name_length(reader->at))
        value = text_or(take_variable(reader), "");
    reader->nesting--;
    return value;
}

const char *shell_read_word(struct reader *reader, const char *ends)
{
    BUFFER(word);
    char quote = '\0', previous = ':';
    while (*reader->at && (quote || !strchr(ends, *reader->at))) {
        char next = *reader->at;
        if (quote != '\'' && (next == '$' || next == '`')) {
            const char *value = read_expansion(reader);
            buffer_add(&word, word.length + strlen(value) < LONGEST_VALUE ? value : SHELL_UNKNOWN);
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
    return shell_read_word(&(struct reader){.variables = &copy, .at = word}, "\n");
}

struct string_list shell_split(const char *command)
{
    struct variables none = {0};
    struct reader reader = {.variables = &none, .at = command};
    struct string_list words = {0};
    while (*(reader.at += strspn(reader.at, " \t\n")))
        list_add(&words, shell_read_word(&reader, " \t\n"));
    return words;
}
