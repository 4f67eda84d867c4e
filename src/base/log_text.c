#include "base/log_text.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { NARROWEST_TERMINAL = 40, QUOTED_BEFORE = 60, QUOTED_AFTER = 110 };

/* The escape character as terminals, notebooks, pagers and clipboards leave it. */
static size_t escape_length(const char *at)
{
    static const char *const spellings[] = {"\033", "\\u001b", "\\x1b",        "\\033",
                                            "#033", "^[",      "\xe2\x90\x9b", "\xef\xbf\xbd"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (*at == *spellings[i] && text_starts(at, spellings[i]))
            return strlen(spellings[i]);
    return 0;
}

static size_t colour_code_length(const char *at)
{
    size_t escape = escape_length(at);
    if (at[escape] != '[')
        return text_starts(at, "\033(B") ? strlen("\033(B") : 0;
    size_t numbers = strspn(at + escape + 1, "0123456789;?");
    char last = at[escape + 1 + numbers];
    bool is_code = escape ? isalpha((unsigned char)last) : numbers && last == 'm';
    return is_code ? escape + numbers + 2 : 0;
}

/* Web pages and JSON spell some characters out. Returns the spelling's length, or 0. */
static size_t spelled_length(const char *at, char *character)
{
    static const char *const spellings[][2] = {
        {"&#39;", "'"},        {"&#x27;", "'"}, {"&quot;", "\""}, {"&nbsp;", " "},
        {"\xc2\xa0", " "},     {"\\\"", "\""},  {"\\_", "_"},     {"\\\\", "\\"},
        {"\xe2\x80\x93", "-"}, {"\\n\"", "\""}, {"\\u0027", "'"}, {"\xe2\x80\x91", "-"},
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (*at == *spellings[i][0] && text_starts(at, spellings[i][0])) {
            *character = *spellings[i][1];
            return strlen(spellings[i][0]);
        }
    return 0;
}

static const char *without_codes(const char *text)
{
    char *plain = memory_alloc(strlen(text) + 1), *out = plain;
    while (*text) {
        size_t code = isalnum((unsigned char)*text) || *text == ' ' ? 0 : colour_code_length(text);
        if (!code) {
            *out = *text;
            size_t spelled = isalnum((unsigned char)*text) ? 0 : spelled_length(text, out);
            code = spelled ? spelled : 1;
            out++;
        }
        text += code;
    }
    return plain;
}

static bool is_kept(unsigned char character)
{
    return character < 0x80 &&
           (isalnum(character) || (character && strchr("_./\\+-:=", character)));
}

/* A terminal's width shows in neighbours of one length, or in a line of a customary one. */
static bool fills_terminal(size_t previous, size_t length, size_t next)
{
    return length >= NARROWEST_TERMINAL && (length == previous || length == next ||
                                            (next < length && (length % 20 == 0 || length == 132)));
}

static enum gap add_line(struct log_text *log, const char *line, size_t length, enum gap gap)
{
    for (const char *at = line; at < line + length; at++) {
        if (!is_kept((unsigned char)*at)) {
            gap = GAP_SPACE;
            continue;
        }
        log->gaps[log->length] = gap;
        log->origins[log->length] = (unsigned)(at - log->source);
        log->text[log->length++] = (char)tolower((unsigned char)*at);
        gap = GAP_NONE;
    }
    return gap;
}

struct log_text log_text_of(const char *text)
{
    struct log_text log = {.source = without_codes(text)};
    size_t size = strlen(log.source) + 1, previous = 0;
    log.text = memory_alloc(size);
    log.gaps = memory_alloc(size);
    log.origins = memory_alloc(size * sizeof(*log.origins));
    enum gap gap = GAP_SPACE;
    for (const char *line = log.source; *line;) {
        size_t length = strcspn(line, "\n");
        const char *next = line + length + (line[length] != '\0');
        if (add_line(&log, line, length, gap) != GAP_NONE)
            gap = GAP_SPACE;
        else
            gap = fills_terminal(previous, length, strcspn(next, "\n")) ? GAP_WRAP : GAP_LINE;
        previous = length;
        line = next;
    }
    log.gaps[log.length] = GAP_SPACE;
    return log;
}

const char *log_text_part(const struct log_text *log, size_t start, size_t end)
{
    char *part = memory_alloc(end - start + 1);
    for (size_t at = start; at < end; at++)
        part[at - start] = log->source[log->origins[at]];
    return part;
}

unsigned log_text_line(const struct log_text *log, size_t at)
{
    unsigned line = 1;
    const char *end = log->source + log->origins[at];
    for (const char *next = log->source; (next = memchr(next, '\n', (size_t)(end - next))); next++)
        line++;
    return line;
}

const char *log_text_quote(const struct log_text *log, size_t start, size_t end)
{
    const char *first = log->source + log->origins[start];
    const char *last = log->source + log->origins[end - 1] + 1, *from = first, *to = last;
    while (from > log->source && from[-1] != '\n' && first - from < QUOTED_BEFORE)
        from--;
    while (*to && *to != '\n' && to - last < QUOTED_AFTER)
        to++;
    bool cut_before = from > log->source && from[-1] != '\n', cut_after = *to && *to != '\n';
    while (cut_before && from < first && *from != ' ')
        from++;
    while (cut_after && to > last && *to != ' ')
        to--;
    struct string_list words = text_words(text_slice(from, (size_t)(to - from)), " \t\n");
    return text_format("%s%s%s", cut_before ? "... " : "", text_join(&words, " "),
                       cut_after ? " ..." : "");
}
