/* A reader of TOML 1.0. Debian's TOML libraries are C++, so this one is our own; the tests compare
 * it with Python's tomllib. Line ends are LF by now, and the text is valid UTF-8. */
#include "base/document.h"

#include "base/buffer.h"
#include "base/text.h"
#include "base/toml_literal.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_NESTING = 64 };

/* How a table or a list came to be, which decides what may be added to it later. */
enum origin {
    ORIGIN_VALUE,   /* written whole, after "=" */
    ORIGIN_IMPLIED, /* only as the parent in a header */
    ORIGIN_HEADER,
    ORIGIN_DOTTED_KEY,
};

struct reader {
    const char *at;
    unsigned line;
    unsigned depth;
    const char *error;
};

static void *fail(struct reader *reader, const char *cause)
{
    if (!reader->error)
        reader->error = text_format("%u: %s", reader->line, cause);
    return NULL;
}

static bool take(struct reader *reader, const char *token)
{
    size_t length = strlen(token);
    if (strncmp(reader->at, token, length) != 0)
        return false;
    reader->at += length;
    reader->line += *token == '\n';
    return true;
}

static bool is_control(char character)
{
    return ((unsigned char)character < ' ' && character != '\t') || character == '\x7f';
}

static void skip_spaces(struct reader *reader)
{
    reader->at += strspn(reader->at, " \t");
}

static void skip_comment(struct reader *reader)
{
    skip_spaces(reader);
    if (*reader->at == '#')
        while (!is_control(*reader->at))
            reader->at++;
}

static void skip_blank_lines(struct reader *reader)
{
    do
        skip_comment(reader);
    while (take(reader, "\n"));
}

static void add_code_point(struct buffer *text, unsigned long code)
{
    static const unsigned char first_bits[] = {0x00, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buffer_add_char(text, (char)(first_bits[more] | code >> 6 * more));
    while (more--)
        buffer_add_char(text, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

static void read_code_point(struct reader *reader, size_t digits, struct buffer *text)
{
    if (strspn(reader->at, "0123456789abcdefABCDEF") < digits) {
        fail(reader, "an escape lacks hexadecimal digits");
        return;
    }
    unsigned long code = strtoul(text_slice(reader->at, digits), NULL, 16);
    reader->at += digits;
    if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        fail(reader, "an escape names no Unicode character");
    else
        add_code_point(text, code ? code : 0xfffd);
}

static void read_escape(struct reader *reader, bool is_long, struct buffer *text)
{
    static const char names[] = "btnfr\"\\", values[] = "\b\t\n\f\r\"\\";
    const char *name = *reader->at ? strchr(names, *reader->at) : NULL;
    if (name) {
        buffer_add_char(text, values[name - names]);
        reader->at++;
    } else if (take(reader, "u")) {
        read_code_point(reader, 4, text);
    } else if (take(reader, "U")) {
        read_code_point(reader, 8, text);
    } else if (is_long && reader->at[strspn(reader->at, " \t")] == '\n') {
        do
            skip_spaces(reader);
        while (take(reader, "\n"));
    } else {
        fail(reader, "a string has an unknown escape");
    }
}

/* Up to two quotes before the closing three belong to a long string. */
static bool read_quotes(struct reader *reader, char quote, bool is_long, struct buffer *text)
{
    size_t count = 1;
    while (is_long && count < 5 && reader->at[count] == quote)
        count++;
    bool closes = !is_long || count >= 3;
    if (is_long)
        buffer_add_bytes(text, reader->at, closes ? count - 3 : count);
    reader->at += count;
    return closes;
}

static const char *read_string(struct reader *reader, bool may_be_long)
{
    char quote = *reader->at;
    bool is_long = may_be_long && (take(reader, "\"\"\"") || take(reader, "'''"));
    if (is_long)
        take(reader, "\n");
    else
        reader->at++;
    BUFFER(text);
    while (!reader->error) {
        const char *start = reader->at, *end = start;
        while (*end != quote && !is_control(*end) && (*end != '\\' || quote == '\''))
            end++;
        buffer_add_bytes(&text, start, (size_t)(end - start));
        reader->at = end;
        if (*end == quote) {
            if (read_quotes(reader, quote, is_long, &text))
                return buffer_finish(&text);
        } else if (take(reader, "\\")) {
            read_escape(reader, is_long, &text);
        } else if (is_long && take(reader, "\n")) {
            buffer_add_char(&text, '\n');
        } else if (*end == '\n' || !*end) {
            fail(reader, "a string is not closed");
        } else {
            fail(reader, "a string holds a control character");
        }
    }
    return NULL;
}

static const char *read_key_part(struct reader *reader)
{
    static const char bare[] = "abcdefghijklmnopqrstuvwxyz-_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    skip_spaces(reader);
    size_t length = strspn(reader->at, bare);
    const char *key = text_slice(reader->at, length);
    reader->at += length;
    if (!length && (*reader->at == '"' || *reader->at == '\''))
        key = read_string(reader, false);
    else if (!length)
        return fail(reader, "a key is expected");
    skip_spaces(reader);
    return key;
}

static struct node *add_node(struct reader *reader, struct node *table, const char *key,
                             enum node_kind kind, enum origin origin)
{
    struct node *node = node_new(kind, reader->line, NULL);
    node->origin = origin;
    node_put(table, key, node);
    return node;
}

static void *fail_for_key(struct reader *reader, const char *key)
{
    return fail(reader, text_format("\"%s\" is already defined", key));
}

/* Reads a dotted key. Returns the table that its last part, `*key`, belongs in. */
static struct node *read_key(struct reader *reader, struct node *table, enum origin origin,
                             const char **key)
{
    while ((*key = read_key_part(reader)) && take(reader, ".")) {
        struct node *inner = node_get(table, *key);
        if (!inner)
            inner = add_node(reader, table, *key, NODE_TABLE, origin);
        if (inner->origin == ORIGIN_VALUE ||
            (origin == ORIGIN_DOTTED_KEY && inner->origin == ORIGIN_HEADER))
            return fail_for_key(reader, *key);
        if (origin == ORIGIN_DOTTED_KEY)
            inner->origin = origin;
        table = inner->kind == NODE_LIST ? list_last(&inner->items) : inner;
    }
    return *key ? table : NULL;
}

static struct node *read_value(struct reader *reader);

static void read_pair(struct reader *reader, struct node *table)
{
    const char *key;
    if (!(table = read_key(reader, table, ORIGIN_DOTTED_KEY, &key)))
        return;
    if (!take(reader, "="))
        fail(reader, "\"=\" is expected after a key");
    else if (node_get(table, key))
        fail_for_key(reader, key);
    skip_spaces(reader);
    struct node *value = reader->error ? NULL : read_value(reader);
    if (value)
        node_put(table, key, value);
}

static void read_list(struct reader *reader, struct node *list)
{
    do {
        skip_blank_lines(reader);
        if (*reader->at == ']')
            break;
        struct node *item = read_value(reader);
        if (!item)
            return;
        list_add(&list->items, item);
        skip_blank_lines(reader);
    } while (take(reader, ","));
    if (!take(reader, "]"))
        fail(reader, "\",\" or \"]\" is expected in a list");
}

static void read_inline_table(struct reader *reader, struct node *table)
{
    skip_spaces(reader);
    if (take(reader, "}"))
        return;
    do {
        read_pair(reader, table);
        skip_spaces(reader);
    } while (!reader->error && take(reader, ","));
    if (!take(reader, "}"))
        fail(reader, "\",\" or \"}\" is expected in a table");
}

static struct node *read_value(struct reader *reader)
{
    struct node *node = node_new(NODE_TEXT, reader->line, NULL);
    if (++reader->depth > DEEPEST_NESTING)
        return fail(reader, "values are nested too deeply");
    if (*reader->at == '"' || *reader->at == '\'') {
        node->text = read_string(reader, true);
    } else if (take(reader, "[")) {
        node->kind = NODE_LIST;
        read_list(reader, node);
    } else if (take(reader, "{")) {
        node->kind = NODE_TABLE;
        read_inline_table(reader, node);
    } else {
        size_t length = toml_literal_length(reader->at);
        if (!length)
            fail(reader, "a value is expected");
        node->kind = NODE_LITERAL;
        node->text = text_slice(reader->at, length);
        reader->at += length;
    }
    reader->depth--;
    return reader->error ? NULL : node;
}

/* Returns the table that the following pairs belong in. */
static struct node *read_header(struct reader *reader, struct node *root, bool is_of_list)
{
    const char *key;
    struct node *parent = read_key(reader, root, ORIGIN_IMPLIED, &key);
    if (!parent || !take(reader, is_of_list ? "]]" : "]"))
        return fail(reader, "a header is not closed");
    struct node *node = node_get(parent, key);
    if (!node)
        node = add_node(reader, parent, key, is_of_list ? NODE_LIST : NODE_TABLE, ORIGIN_IMPLIED);
    if (node->origin == ORIGIN_VALUE || (node->kind == NODE_LIST) != is_of_list ||
        (!is_of_list && node->origin != ORIGIN_IMPLIED))
        return fail_for_key(reader, key);
    node->origin = ORIGIN_HEADER;
    if (!is_of_list)
        return node;
    list_add(&node->items, node_new(NODE_TABLE, reader->line, NULL));
    return list_last(&node->items);
}

const struct node *toml_read(const char *text, const char **error)
{
    struct reader reader = {.at = text, .line = 1};
    struct node *root = node_new(NODE_TABLE, 1, NULL), *table = root;
    for (skip_blank_lines(&reader); *reader.at && !reader.error; skip_blank_lines(&reader)) {
        if (take(&reader, "["))
            table = read_header(&reader, root, take(&reader, "["));
        else
            read_pair(&reader, table);
        skip_comment(&reader);
        if (*reader.at && *reader.at != '\n')
            fail(&reader, "the line should end here");
    }
    *error = reader.error;
    return reader.error ? NULL : root;
}
