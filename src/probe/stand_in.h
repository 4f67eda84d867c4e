/* An application is never started. In its place runs a program with the same NEEDED entries and
 * run path and no code at all: the probe leaves before the entry point is reached. */
#pragma once

#include "loader/image.h"

void stand_in_build(const struct image *image, struct buffer *program);
