#include "knowledge/sections.h"

#include "base/memory.h"
#include "base/text.h"

#define LIST_TEXT(constant, name) [constant] = (name),
static const char *const list_names[] = {KNOWLEDGE_LISTS(LIST_TEXT)};

static const char SUPPLIERS_PREFIX[] = "suppliers-of-";

static const struct string_list *items_of(const struct name_list *list)
{
    static const struct string_list none;
    return list ? &list->items : &none;
}

const struct name_list *list_entry(const struct knowledge *knowledge, enum list_name list_name)
{
    return record_find(&knowledge->lists, list_names[list_name]);
}

const struct string_list *knowledge_list(const struct knowledge *knowledge,
                                         enum list_name list_name)
{
    const struct name_list *list = knowledge->list_by_name[list_name];
    return items_of(list ? list : list_entry(knowledge, list_name));
}

const struct string_list *knowledge_suppliers(const struct knowledge *knowledge,
                                              const struct library *library)
{
    const char *name = text_format("%s%s", SUPPLIERS_PREFIX, library->record.name);
    return items_of(record_find(&knowledge->lists, name));
}

bool list_name_is_known(const struct knowledge *knowledge, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(list_names); i++)
        if (text_equal(list_names[i], name))
            return true;
    const char *library = text_after(name, SUPPLIERS_PREFIX);
    return library && record_find(&knowledge->libraries, library);
}
