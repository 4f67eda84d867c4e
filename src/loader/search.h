/* glibc's search for a library by name. */
#pragma once

#include "loader/process.h"

enum search_scope {
    SEARCH_EVERYWHERE,
    SEARCH_AS_CONFIGURED,     /* without the assumed path */
    SEARCH_WITHOUT_VARIABLES, /* nor LD_LIBRARY_PATH */
};

/* Fills in where `load->name` leads for `load->requester`, whatever is loaded already. */
void search_library(struct process *process, struct load *load, enum search_scope scope);
/* The directories, existing or not, that a search for this requester goes through before the
 * cache, as paths. */
struct string_list search_directories(struct process *process, struct object *requester);
/* With $ORIGIN, $LIB and $PLATFORM filled in. */
const char *search_expand(const struct process *process, const struct object *owner,
                          const char *text);
