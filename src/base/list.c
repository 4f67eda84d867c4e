#include "base/list.h"

#include "base/memory.h"

#include <string.h>

void any_list_add(struct any_list *list, const void *item)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? list->capacity * 2 : 2;
        list->items = memory_grow(list->items, list->count * sizeof(*list->items),
                                  list->capacity * sizeof(*list->items));
    }
    list->items[list->count++] = (void *)item;
}

void any_list_add_all(struct any_list *list, const struct any_list *more)
{
    LIST_EACH(void, item, more)
        any_list_add(list, item);
}

void any_list_add_copy(struct any_list *list, const void *value, size_t size)
{
    any_list_add(list, memory_copy(value, size));
}

bool any_list_has(const struct any_list *list, const void *item)
{
    LIST_EACH(void, other, list)
        if (other == item)
            return true;
    return false;
}

bool any_list_add_once(struct any_list *list, const void *item)
{
    if (any_list_has(list, item))
        return false;
    any_list_add(list, item);
    return true;
}

void any_list_remove(struct any_list *list, const void *item)
{
    size_t kept = 0;
    LIST_EACH(void, other, list)
        if (other != item)
            list->items[kept++] = other;
    list->count = kept;
}

void *any_list_first(const struct any_list *list)
{
    return list->count ? list->items[0] : NULL;
}

void *any_list_last(const struct any_list *list)
{
    return list->count ? list->items[list->count - 1] : NULL;
}

static void merge_sort(void **items, void **spare, size_t count,
                       int (*compare)(const void *, const void *))
{
    if (count < 2)
        return;
    size_t half = count / 2;
    merge_sort(items, spare, half, compare);
    merge_sort(items + half, spare, count - half, compare);
    if (compare(items[half], items[half - 1]) >= 0)
        return;
    memcpy(spare, items, half * sizeof(*items));
    for (size_t left = 0, right = half, out = 0; left < half; out++) {
        bool take_right = right < count && compare(items[right], spare[left]) < 0;
        items[out] = take_right ? items[right++] : spare[left++];
    }
}

void any_list_sort(struct any_list *list, int (*compare)(const void *, const void *))
{
    AUTO_FREE void **spare = memory_resize(NULL, list->count * sizeof(*spare));
    merge_sort(list->items, spare, list->count, compare);
}

bool list_has_text(const struct string_list *list, const char *text)
{
    LIST_EACH(const char, other, list)
        if (strcmp(other, text) == 0)
            return true;
    return false;
}

bool list_add_text_once(struct string_list *list, const char *text)
{
    if (list_has_text(list, text))
        return false;
    list_add(list, text);
    return true;
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(left, right);
}

void list_sort_texts(struct string_list *list)
{
    list_sort(list, compare_texts);
}

struct string_list list_of_text(const char *text)
{
    struct string_list list = {0};
    if (text)
        list_add(&list, text);
    return list;
}
