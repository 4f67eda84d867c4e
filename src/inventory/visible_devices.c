#include "inventory/visible_devices.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { UUID_DIGITS = 32 };

/* Anything may follow a whole UUID, but not a part of one. */
static bool read_uuid(const char *text, struct device_entry *entry)
{
    const char *digits = text_replace(text, "-", "");
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (length >= UUID_DIGITS)
        length = UUID_DIGITS;
    else if (!length || digits[length])
        return false;
    *entry = (struct device_entry){.kind = DEVICE_BY_UUID, .digits = text_slice(digits, length)};
    return true;
}

/* Whatever follows the number is ignored, so "0 1" and "0-3" are GPU 0. */
static bool read_index(const char *text, struct device_entry *entry)
{
    char *end;
    unsigned index = (unsigned)strtoul(text, &end, 10);
    *entry = (struct device_entry){.kind = DEVICE_BY_INDEX, .index = index};
    return end != text && (int)index >= 0;
}

static bool read_entry(const char *text, struct device_entry *entry)
{
    if (text_starts(text, "GPU-"))
        return read_uuid(text_after(text, "GPU-"), entry);
    if (!text_starts(text, "MIG-"))
        return read_index(text, entry);
    *entry = (struct device_entry){.kind = DEVICE_BY_MIG, .digits = text};
    return true;
}

struct device_entry_list visible_devices_parse(const char *value)
{
    struct string_list texts = text_split(text_or(value, ""), ",");
    struct device_entry_list entries = {0};
    LIST_EACH(const char, text, &texts) {
        struct device_entry entry;
        if (!read_entry(text, &entry))
            break;
        list_add_copy(&entries, &entry);
    }
    return entries;
}

bool device_entry_names(const struct device_entry *entry, const char *uuid)
{
    struct device_entry whole;
    return entry->kind == DEVICE_BY_UUID && uuid && read_entry(uuid, &whole) &&
           whole.kind == DEVICE_BY_UUID &&
           strncasecmp(whole.digits, entry->digits, strlen(entry->digits)) == 0;
}
