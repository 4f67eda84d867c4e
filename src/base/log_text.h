/* A log with everything taken out that copying changes: colour codes, quotes, case, spaces and line
 * ends. A line that a terminal or a mail program wrapped reads the same as one that it did not. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* What stood before a character. */
enum gap {
    GAP_NONE,
    GAP_WRAP, /* the end of a line that filled the terminal, perhaps in mid-word */
    GAP_LINE,
    GAP_SPACE,
};

struct log_text {
    const char *source; /* without colour codes */
    char *text;         /* what is left of it, in lower case */
    size_t length;
    unsigned char *gaps; /* enum gap, for each character of `text` and for its end */
    unsigned *origins;   /* where each character of `text` stands in `source` */
};

/* `text` is UTF-8 with LF line ends, and shorter than 4 GiB. */
struct log_text log_text_of(const char *text);
/* A part of `text`, in its own case. */
const char *log_text_part(const struct log_text *log, size_t start, size_t end);
/* The number of the line that holds a character, from 1. */
unsigned log_text_line(const struct log_text *log, size_t at);
/* The lines that hold a part, as one line; long ones are cut around it. */
const char *log_text_quote(const struct log_text *log, size_t start, size_t end);
