/* A growing array of pointers. A zeroed list is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct list {
    void **items;
    size_t count;
    size_t capacity;
};

/* Items added during the loop are visited too. A list holds no NULL. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define LIST_EACH(type, item, list)                                                                \
    for (type *item = NULL, *item##_place = NULL; (item = list_step(list, &item##_place));)
// NOLINTEND(bugprone-macro-parentheses)

/* The cursor is an index kept in a pointer, since a for statement declares only one type. */
static inline void *list_step(const struct list *list, void *cursor)
{
    size_t index;
    __builtin_memcpy(&index, cursor, sizeof(index));
    if (index >= list->count)
        return NULL;
    size_t next = index + 1;
    __builtin_memcpy(cursor, &next, sizeof(next));
    return list->items[index];
}

void list_add(struct list *list, const void *item);
void list_add_all(struct list *list, const struct list *more);
bool list_has(const struct list *list, const void *item);
/* Returns whether the item was new. */
bool list_add_once(struct list *list, const void *item);
void list_remove(struct list *list, const void *item);
void *list_first(const struct list *list);
void *list_last(const struct list *list);
/* Stable. `compare` is given the items themselves. */
void list_sort(struct list *list, int (*compare)(const void *, const void *));

bool list_has_text(const struct list *list, const char *text);
bool list_add_text_once(struct list *list, const char *text);
void list_sort_texts(struct list *list);
