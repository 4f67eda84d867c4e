/* Text for a terminal of 100 columns. Whatever goes through here is made printable. */
#pragma once

#include "checks/model.h"

#include <stdio.h>

enum { PAGE_WIDTH = 100 };
enum colour { COLOUR_NONE, COLOUR_RED, COLOUR_YELLOW, COLOUR_GREEN, COLOUR_DIM, COLOUR_BOLD };

struct page {
    FILE *out;
    bool use_colour;
};

const char *page_coloured(const struct page *page, enum colour colour, const char *text);
/* A label, then text that wraps at spaces and continues two columns further in. */
void page_paragraph(const struct page *page, size_t indent, enum colour colour, const char *label,
                    const char *text);
/* The same for something to do: a command wraps with backslashes, so that it can be pasted. */
void page_remedy(const struct page *page, size_t indent, const char *label, const char *text);
/* Cuts the middle out of a text that is longer than `width`. */
const char *page_shorten(const char *text, size_t width);
/* Rows are lists of strings, the first row the headings. The widest columns are shortened to fit.
 * `colour_of`, which may be NULL, colours the last column. */
void page_table(const struct page *page, const struct row_list *rows,
                enum colour (*colour_of)(const char *));
struct string_list *page_row(struct row_list *rows);

enum colour severity_colour(enum severity severity);
enum colour verdict_colour(const char *verdict);
void page_finding(const struct page *page, const struct finding *finding);
