#include "base/list.h"

#include "base/memory.h"

#include <string.h>

void list_add(struct list *list, const void *item)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? list->capacity * 2 : 2;
        list->items = memory_grow(list->items, list->count * sizeof(*list->items),
                                  list->capacity * sizeof(*list->items));
    }
    list->items[list->count++] = (void *)item;
}

void list_add_all(struct list *list, const struct list *more)
{
    LIST_EACH(void, item, more)
        list_add(list, item);
}

bool list_has(const struct list *list, const void *item)
{
    LIST_EACH(void, other, list)
        if (other == item)
            return true;
    return false;
}

bool list_add_once(struct list *list, const void *item)
{
    if (list_has(list, item))
        return false;
    list_add(list, item);
    return true;
}

void list_remove(struct list *list, const void *item)
{
    size_t kept = 0;
    LIST_EACH(void, other, list)
        if (other != item)
            list->items[kept++] = other;
    list->count = kept;
}

void *list_first(const struct list *list)
{
    return list->count ? list->items[0] : NULL;
}

void *list_last(const struct list *list)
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
    memcpy(spare, items, half * sizeof(*items));
    for (size_t left = 0, right = half, out = 0; left < half; out++) {
        bool take_right = right < count && compare(items[right], spare[left]) < 0;
        items[out] = take_right ? items[right++] : spare[left++];
    }
}

void list_sort(struct list *list, int (*compare)(const void *, const void *))
{
    AUTO_FREE void **spare = memory_resize(NULL, list->count * sizeof(*spare));
    merge_sort(list->items, spare, list->count, compare);
}

bool list_has_text(const struct list *list, const char *text)
{
    LIST_EACH(const char, other, list)
        if (strcmp(other, text) == 0)
            return true;
    return false;
}

bool list_add_text_once(struct list *list, const char *text)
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

void list_sort_texts(struct list *list)
{
    list_sort(list, compare_texts);
}
