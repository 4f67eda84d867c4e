/* Text files as people save them. */
#pragma once

#include "base/buffer.h"

/* Rewrites the content as UTF-8 with LF line ends, no byte order mark and no NUL.
 * UTF-16 is recognised with or without its mark. */
void encoding_normalise(struct buffer *content);
