/* Symbol versions and symbols, as the loader checks them under RTLD_NOW. */
#pragma once

#include "loader/process.h"

/* Checks the objects that the request brought in, against the global scope and `local`. */
void bind_request(struct process *process, struct request *request,
                  const struct object_list *new_objects, const struct object_list *local);
/* Whether the name is taken as present where it is not found. */
bool process_assumes(const struct process *process, const char *name);
