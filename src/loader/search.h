/* glibc's search for a library by name. */
#pragma once

#include "loader/image.h"

enum search_scope {
    SEARCH_EVERYWHERE,
    SEARCH_AS_CONFIGURED,     /* without the assumed path */
    SEARCH_WITHOUT_VARIABLES, /* nor LD_LIBRARY_PATH */
};

/* Fills in where `load->name` leads for `load->requester`, whatever is loaded already. */
void search_library(struct image *image, struct load *load, enum search_scope scope);
/* The directories, existing or not, that a search for this requester goes through before the
 * cache, as paths. */
struct list search_directories(struct image *image, struct object *requester);
/* With $ORIGIN, $LIB and $PLATFORM filled in. */
const char *search_expand(const struct image *image, const struct object *owner, const char *text);
