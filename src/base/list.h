/* Growing arrays of pointers, with one type for each kind of item. A zeroed list is empty, and no
 * list holds NULL. An item or a loop variable of another type does not compile. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DECLARE_LIST(name, type)                                                                   \
    struct name {                                                                                  \
        type **items;                                                                              \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

DECLARE_LIST(string_list, const char);
DECLARE_LIST(row_list, struct string_list);

/* Items added during the loop are visited too. */
#define LIST_EACH(type, item, list)                                                                \
    for (type *item = NULL, *item##_place = NULL;                                                  \
         (item = any_list_step(LIST_CHECKED(list, item), &item##_place));)
// NOLINTEND(bugprone-macro-parentheses)

#define list_add(list, item) any_list_add(LIST_CHECKED(list, item), item)
/* Returns whether the item was new. */
#define list_add_once(list, item) any_list_add_once(LIST_CHECKED(list, item), item)
#define list_add_all(list, more)                                                                   \
    any_list_add_all(LIST_CHECKED(list, *(more)->items), LIST_ANY(more))
/* Adds a copy of what `value` points to. */
#define list_add_copy(list, value)                                                                 \
    any_list_add_copy(LIST_CHECKED(list, value), value, sizeof(*(value)))
#define list_has(list, item) any_list_has(LIST_CHECKED(list, item), item)
#define list_remove(list, item) any_list_remove(LIST_CHECKED(list, item), item)
/* These two give NULL for an empty list. */
#define list_first(list) ((__typeof__(*(list)->items))any_list_first(LIST_ANY(list)))
#define list_last(list) ((__typeof__(*(list)->items))any_list_last(LIST_ANY(list)))
/* Stable. `compare` is given the items themselves. */
#define list_sort(list, compare) any_list_sort(LIST_ANY(list), compare)

bool list_has_text(const struct string_list *list, const char *text);
bool list_add_text_once(struct string_list *list, const char *text);
void list_sort_texts(struct string_list *list);
struct string_list list_of_text(const char *text);

/* The untyped form, for the macros above and for code that is driven by a table of offsets. */

struct __attribute__((may_alias)) any_list {
    void **items;
    size_t count;
    size_t capacity;
};

#define LIST_ANY(list) ((void)sizeof((list)->capacity), (struct any_list *)(list))
#define LIST_CHECKED(list, item)                                                                   \
    ((void)sizeof(struct {                                                                         \
         _Static_assert(                                                                           \
             __builtin_types_compatible_p(__typeof__(**(list)->items), __typeof__(*(item))),       \
             "the list holds another type");                                                       \
         char unused;                                                                              \
     }),                                                                                           \
     (struct any_list *)(list))

/* The cursor is an index kept in a pointer, since a for statement declares only one type. */
static inline void *any_list_step(const struct any_list *list, void *cursor)
{
    size_t index;
    __builtin_memcpy(&index, cursor, sizeof(index));
    if (index >= list->count)
        return NULL;
    size_t next = index + 1;
    __builtin_memcpy(cursor, &next, sizeof(next));
    return list->items[index];
}

void any_list_add(struct any_list *list, const void *item);
bool any_list_add_once(struct any_list *list, const void *item);
void any_list_add_all(struct any_list *list, const struct any_list *more);
void any_list_add_copy(struct any_list *list, const void *value, size_t size);
bool any_list_has(const struct any_list *list, const void *item);
void any_list_remove(struct any_list *list, const void *item);
void *any_list_first(const struct any_list *list);
void *any_list_last(const struct any_list *list);
void any_list_sort(struct any_list *list, int (*compare)(const void *, const void *));
