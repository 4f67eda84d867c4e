#include "base/pairs.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/text.h"

#include <string.h>

const char *pairs_get(const struct pair_list *pairs, const char *key)
{
    LIST_EACH(const struct pair, pair, pairs)
        if (*pair->key == *key && strcmp(pair->key, key) == 0)
            return pair->value;
    return NULL;
}

void pairs_set(struct pair_list *pairs, const char *key, const char *value)
{
    if (!value)
        return;
    struct pair *pair = memory_copy(&(struct pair){key, value}, sizeof(*pair));
    for (size_t i = 0; i < pairs->count; i++)
        if (strcmp(pairs->items[i]->key, key) == 0) {
            pairs->items[i] = pair;
            return;
        }
    list_add(pairs, pair);
}

struct pair_list pairs_copy(const struct pair_list *pairs)
{
    struct pair_list copy = {0};
    list_add_all(&copy, pairs);
    return copy;
}

const char *pairs_expand(const struct pair_list *pairs, const char *form)
{
    if (!form || !strchr(form, '{'))
        return form;
    BUFFER(out);
    for (const char *open, *close; (open = strchr(form, '{')) && (close = strchr(open, '}'));) {
        const char *value = pairs_get(pairs, text_slice(open + 1, (size_t)(close - open - 1)));
        if (!value)
            return NULL;
        buffer_add_bytes(&out, form, (size_t)(open - form));
        buffer_add(&out, value);
        form = close + 1;
    }
    buffer_add(&out, form);
    return buffer_finish(&out);
}
