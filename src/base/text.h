/* Strings. Results live in the current arena. */
#pragma once

#include "base/list.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

char *text_copy(const char *text);
char *text_copy_or_null(const char *text);
struct string_list texts_copy(const struct string_list *texts);
char *text_slice(const char *start, size_t length);
char *text_concat(const char *first, const char *second);
char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *text_vformat(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));
char *text_trim(const char *text);
char *text_lower(const char *text);
char *text_replace(const char *text, const char *old, const char *replacement);

/* NULL equals only NULL. */
bool text_equal(const char *left, const char *right);
/* `choices` ends with NULL. */
bool text_is_one_of(const char *text, const char *const *choices);
bool text_starts(const char *text, const char *prefix);
bool text_ends(const char *text, const char *suffix);
/* What follows `prefix`, or NULL if the text does not start with it. */
const char *text_after(const char *text, const char *prefix);
const char *text_or(const char *text, const char *fallback);
bool text_matches(const char *text, const char *glob);
bool text_matches_any(const char *text, const struct string_list *globs);

/* Splits at each of `separators`, keeping empty pieces. */
struct string_list text_split(const char *text, const char *separators);
/* The same without the empty pieces. NULL has no words. */
struct string_list text_words(const char *text, const char *separators);
char *text_join(const struct string_list *texts, const char *separator);
/* "a, b and c", or "a, b and 5 more" when there are more than `most`. */
char *text_enumerate(const struct string_list *texts, size_t most);

/* Control characters and invalid UTF-8 become \xNN, so that text from files stays text. */
const char *text_printable(const char *text);
/* The same, but only for invalid UTF-8: for formats that escape control characters themselves. */
const char *text_valid_utf8(const char *text);
/* One word for a shell, quoted only where needed. */
const char *text_shell_word(const char *text);
/* With a backslash before each of the `special` characters. */
const char *text_backslashed(const char *text, const char *special);
