#include "base/log_pattern.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_STRETCH = 240, LONGEST_LIBRARY = 96, LONGEST_SYMBOL = 1024, SHORTEST_WORDS = 3 };

enum piece_kind { PIECE_WORDS, PIECE_STRETCH, PIECE_LIBRARY, PIECE_SYMBOL, PIECE_INVALID };

struct piece {
    enum piece_kind kind;
    const char *words; /* as a transcript has them */
    size_t length;
};
DECLARE_LIST(piece_list, struct piece);

static struct piece_list pieces_of(const char *pattern)
{
    struct piece_list pieces = {0};
    while (*pattern) {
        struct piece piece = {.kind = PIECE_WORDS};
        size_t length = strcspn(pattern, "*{");
        if (length) {
            piece.words = log_text_of(text_slice(pattern, length)).text;
            piece.length = strlen(piece.words);
        } else {
            length = *pattern == '*' ? 1 : strcspn(pattern, "}") + (strchr(pattern, '}') != NULL);
            piece.kind = *pattern == '*'                     ? PIECE_STRETCH
                         : text_starts(pattern, "{library}") ? PIECE_LIBRARY
                         : text_starts(pattern, "{symbol}")  ? PIECE_SYMBOL
                                                             : PIECE_INVALID;
        }
        if (piece.kind != PIECE_WORDS || piece.length)
            list_add_copy(&pieces, &piece);
        pattern += length;
    }
    return pieces;
}

const char *log_pattern_error(const char *pattern)
{
    struct piece_list pieces = pieces_of(pattern);
    const struct piece *previous = NULL;
    size_t letters = 0;
    LIST_EACH(const struct piece, piece, &pieces) {
        if (piece->kind == PIECE_INVALID)
            return "only {library} and {symbol} may stand in braces";
        if (previous && previous->kind != PIECE_WORDS && piece->kind != PIECE_WORDS)
            return "words must stand between *, {library} and {symbol}";
        if (!previous && (piece->kind == PIECE_STRETCH || piece->kind == PIECE_SYMBOL))
            return "it must start with words or {library}";
        letters += piece->length;
        previous = piece;
    }
    if (letters < SHORTEST_WORDS)
        return "it is too short";
    return previous->kind == PIECE_STRETCH ? "it cannot end with *" : NULL;
}

static bool words_at(const struct log_text *log, size_t at, const struct piece *words)
{
    return words->length <= log->length - at &&
           !memcmp(log->text + at, words->words, words->length);
}

static bool continues(const struct log_text *log, size_t at)
{
    return log->gaps[at] == GAP_NONE || log->gaps[at] == GAP_WRAP;
}

static bool in_name(char character, enum piece_kind kind)
{
    return isalnum((unsigned char)character) || character == '_' ||
           (kind == PIECE_LIBRARY && character && strchr(".+-", character));
}

/* The end of the library's name that starts at `start`, or 0. */
static size_t library_end(const struct log_text *log, size_t start)
{
    const char *text = log->text;
    size_t at = start;
    for (; strncmp(text + at, ".so", 3) != 0; at++)
        if (!in_name(text[at], PIECE_LIBRARY) || at - start > LONGEST_LIBRARY ||
            (at > start && log->gaps[at] == GAP_SPACE))
            return 0;
    for (at += 3; text[at] == '.' && isdigit((unsigned char)text[at + 1]) &&
                  log->gaps[at] != GAP_SPACE && log->gaps[at + 1] != GAP_SPACE;)
        for (at += 2; isdigit((unsigned char)text[at]) &&
                      (continues(log, at) || (log->gaps[at] == GAP_LINE && text[at + 1] == ':'));)
            at++;
    return at;
}

/* The start of the library's name that ends at `end`; `end` itself if there is none. */
static size_t library_start(const struct log_text *log, size_t end)
{
    size_t start = end, shortest = end;
    while (start && end - start < LONGEST_LIBRARY && in_name(log->text[start - 1], PIECE_LIBRARY)) {
        start--;
        if (shortest == end && text_starts(log->text + start, "lib") &&
            library_end(log, start) == end)
            shortest = start;
        if (log->gaps[start] == GAP_SPACE || (log->gaps[start] != GAP_NONE && shortest == start))
            break;
    }
    return library_end(log, start) == end &&
                   (shortest == end || text_starts(log->text + start, "lib"))
               ? start
               : shortest;
}

/* A name may follow its directory. */
static size_t after_directory(const struct log_text *log, size_t start)
{
    size_t name = start;
    for (size_t at = start; at < log->length && at - start < LONGEST_SYMBOL &&
                            (at == start || continues(log, at)) && log->text[at] != ':';
         at++)
        if (log->text[at] == '/')
            name = at + 1;
    return name;
}

static size_t symbol_end(const struct log_text *log, size_t start, const struct piece *next)
{
    size_t at = start;
    while (in_name(log->text[at], PIECE_SYMBOL) && at - start < LONGEST_SYMBOL &&
           (at == start ||
            (next ? !words_at(log, at, next) && log->gaps[at] != GAP_SPACE : continues(log, at))))
        at++;
    return at > start ? at : 0;
}

/* Returns where the piece ends, or 0. A stretch ends where the next words first stand. */
static size_t match_piece(const struct log_text *log, size_t at, const struct piece *piece,
                          const struct piece *next, struct log_span *span)
{
    size_t end = 0;
    if (piece->kind == PIECE_WORDS)
        return words_at(log, at, piece) ? at + piece->length : 0;
    if (piece->kind == PIECE_LIBRARY) {
        at = after_directory(log, at);
        if ((end = library_end(log, at)))
            span->library = log_text_part(log, at, end);
    } else if (piece->kind == PIECE_SYMBOL) {
        if ((end = symbol_end(log, at, next)))
            span->symbol = log_text_part(log, at, end);
    } else if (next) {
        const char *found =
            memmem(log->text + at, MIN_OF(log->length - at, LONGEST_STRETCH + next->length),
                   next->words, next->length);
        end = found ? (size_t)(found - log->text) : 0;
    }
    return end;
}

/* "jax" is not in "ajax", nor "error 34" in "error 340". JSON writes a line's end as \n. */
static bool is_whole(const struct log_text *log, const struct log_span *span)
{
    const unsigned char *start = (const unsigned char *)log->text + span->start;
    const unsigned char *end = (const unsigned char *)log->text + span->end;
    bool starts_within = log->gaps[span->start] == GAP_NONE && isalnum(start[0]) &&
                         isalnum(start[-1]) && (span->start < 2 || start[-2] != '\\');
    bool ends_within = log->gaps[span->end] == GAP_NONE && isdigit(end[-1]) && isdigit(end[0]);
    return (span->library || !starts_within) && !ends_within;
}

static bool match_at(const struct log_text *log, const struct piece_list *pieces, size_t anchor,
                     size_t at, struct log_span *span)
{
    *span = (struct log_span){.start = anchor ? library_start(log, at) : at};
    if (anchor && span->start == at)
        return false;
    if (anchor)
        span->library = log_text_part(log, span->start, at);
    for (size_t i = anchor; i < pieces->count; i++)
        if (!(at = match_piece(log, at, pieces->items[i],
                               i + 1 < pieces->count ? pieces->items[i + 1] : NULL, span)))
            return false;
    span->end = at;
    return is_whole(log, span);
}

struct log_span_list log_pattern_find(const struct log_text *log, const char *pattern, size_t most)
{
    struct piece_list pieces = pieces_of(pattern);
    struct log_span_list spans = {0};
    if (!pieces.count)
        return spans;
    size_t anchor = list_first(&pieces)->kind == PIECE_LIBRARY;
    const struct piece *words = pieces.items[anchor];
    const char *end = log->text + log->length;
    for (const char *at = log->text;
         spans.count < most && (at = memmem(at, (size_t)(end - at), words->words, words->length));
         at++) {
        struct log_span span;
        if (match_at(log, &pieces, anchor, (size_t)(at - log->text), &span))
            list_add_copy(&spans, &span);
    }
    return spans;
}

bool log_pattern_any(const struct log_text *log, const struct string_list *patterns)
{
    LIST_EACH(const char, pattern, patterns)
        if (log_pattern_find(log, pattern, 1).count)
            return true;
    return false;
}
