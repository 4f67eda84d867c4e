/* A few named strings in a list, and templates such as "libcublas.so.{cuda_major}" over them. */
#pragma once

#include "base/list.h"

struct pair {
    const char *key;
    const char *value;
};
DECLARE_LIST(pair_list, struct pair);

const char *pairs_get(const struct pair_list *pairs, const char *key);
/* A NULL value sets nothing. Copies of the list are not affected. */
void pairs_set(struct pair_list *pairs, const char *key, const char *value);
struct pair_list pairs_copy(const struct pair_list *pairs);
/* NULL if the template is NULL or names a key that has no value. */
const char *pairs_expand(const struct pair_list *pairs, const char *form);
