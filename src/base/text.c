#include "base/text.h"

#include "base/buffer.h"
#include "base/memory.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>
#include <unicode/utf8.h>

char *text_copy(const char *text)
{
    return text_slice(text, strlen(text));
}

char *text_copy_or_null(const char *text)
{
    return text ? text_copy(text) : NULL;
}

struct string_list texts_copy(const struct string_list *texts)
{
    struct string_list copy = {0};
    LIST_EACH(const char, text, texts)
        list_add(&copy, text_copy(text));
    return copy;
}

char *text_slice(const char *start, size_t length)
{
    return memcpy(memory_alloc(length + 1), start, length);
}

char *text_concat(const char *first, const char *second)
{
    char *text = memory_alloc(strlen(first) + strlen(second) + 1);
    stpcpy(stpcpy(text, first), second);
    return text;
}

char *text_vformat(const char *format, va_list arguments)
{
    BUFFER(out);
    buffer_vformat(&out, format, arguments);
    return buffer_finish(&out);
}

char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return text;
}

char *text_trim(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return text_slice(text, length);
}

char *text_lower(const char *text)
{
    char *lower = text_copy(text);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return lower;
}

char *text_replace(const char *text, const char *old, const char *replacement)
{
    BUFFER(out);
    for (const char *found; *old && (found = strstr(text, old)); text = found + strlen(old)) {
        buffer_add_bytes(&out, text, (size_t)(found - text));
        buffer_add(&out, replacement);
    }
    buffer_add(&out, text);
    return buffer_finish(&out);
}

bool text_equal(const char *left, const char *right)
{
    return left && right ? *left == *right && strcmp(left, right) == 0 : left == right;
}

bool text_is_one_of(const char *text, const char *const *choices)
{
    for (; *choices; choices++)
        if (text_equal(text, *choices))
            return true;
    return false;
}

bool text_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

const char *text_after(const char *text, const char *prefix)
{
    return text_starts(text, prefix) ? text + strlen(prefix) : NULL;
}

const char *text_or(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

bool text_matches(const char *text, const char *glob)
{
    /* Most candidates differ within the literal start, which is far cheaper to compare. */
    for (; *glob != '*' && *glob != '?' && *glob != '[' && *glob != '\\'; glob++, text++)
        if (*glob != *text || !*glob)
            return *glob == *text;
    return fnmatch(glob, text, 0) == 0;
}

bool text_matches_any(const char *text, const struct string_list *globs)
{
    LIST_EACH(const char, glob, globs)
        if (text_matches(text, glob))
            return true;
    return false;
}

static struct string_list split(const char *text, const char *separators, bool keep_empty)
{
    struct string_list pieces = {0};
    while (text) {
        size_t length = strcspn(text, separators);
        if (length || keep_empty)
            list_add(&pieces, text_slice(text, length));
        text = text[length] ? text + length + 1 : NULL;
    }
    return pieces;
}

struct string_list text_split(const char *text, const char *separators)
{
    return split(text, separators, true);
}

struct string_list text_words(const char *text, const char *separators)
{
    return split(text, separators, false);
}

char *text_join(const struct string_list *texts, const char *separator)
{
    BUFFER(out);
    for (size_t i = 0; i < texts->count; i++)
        buffer_format(&out, "%s%s", i ? separator : "", texts->items[i]);
    return buffer_finish(&out);
}

char *text_enumerate(const struct string_list *texts, size_t most)
{
    if (texts->count < 2)
        return text_join(texts, "");
    struct string_list head = *texts;
    head.count = MIN_OF(texts->count - 1, most);
    size_t rest = texts->count - head.count;
    const char *last = rest == 1 ? list_last(texts) : text_format("%zu more", rest);
    return text_format("%s and %s", text_join(&head, ", "), last);
}

/* The length of the well-formed UTF-8 character at `at`, or 0. */
static size_t decode_character(const unsigned char *at, unsigned *code)
{
    int32_t length = 0;
    UChar32 character;
    U8_NEXT(at, length, -1, character);
    *code = (unsigned)character;
    return character < 0 ? 0 : (size_t)length;
}

/* Besides C0 and C1, the line separators and the marks that reorder text on screen. */
static bool is_control(unsigned code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static const char *escape(const char *text, bool controls_too)
{
    BUFFER(out);
    const char *pending = text;
    for (const char *at = text; *at;) {
        unsigned code;
        size_t length = decode_character((const unsigned char *)at, &code);
        if (length && !(controls_too && is_control(code))) {
            at += length;
            continue;
        }
        buffer_add_bytes(&out, pending, (size_t)(at - pending));
        buffer_format(&out, "\\x%02x", (unsigned char)*at);
        pending = ++at;
    }
    if (pending == text)
        return text;
    buffer_add(&out, pending);
    return buffer_finish(&out);
}

const char *text_printable(const char *text)
{
    return escape(text, true);
}

const char *text_valid_utf8(const char *text)
{
    return escape(text, false);
}

const char *text_shell_word(const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
    if (*text && !text[strspn(text, plain)])
        return text;
    if (text_printable(text) == text)
        return text_format("'%s'", text_replace(text, "'", "'\\''"));
    /* A command substitution drops final newlines, which only $'...' of POSIX 2024 can spell. */
    if (text_ends(text, "\n"))
        return text_format(
            "$'%s'", text_printable(text_replace(text_replace(text, "\\", "\\\\"), "'", "\\x27")));
    BUFFER(octal);
    for (const char *at = text; *at; at++) {
        bool is_literal = strchr(plain, *at) && *at != '%' && !(at == text && *at == '-');
        buffer_format(&octal, is_literal ? "%c" : "\\%03o", (unsigned char)*at);
    }
    return text_format("\"$(printf '%s')\"", buffer_text(&octal));
}

const char *text_backslashed(const char *text, const char *special)
{
    BUFFER(out);
    for (; *text; text++) {
        if (strchr(special, *text))
            buffer_add_char(&out, '\\');
        buffer_add_char(&out, *text);
    }
    return buffer_finish(&out);
}
