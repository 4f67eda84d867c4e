/* Symbol versions and symbols, as the loader checks them under RTLD_NOW. */
#pragma once

#include "loader/image.h"

/* Checks the objects that the request brought in, against the global scope and `local`. */
void bind_request(struct image *image, struct request *request, const struct list *new_objects,
                  const struct list *local);
/* Whether the name is taken as present where it is not found. */
bool image_assumes(const struct image *image, const char *name);
