#include "base/version.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { LARGEST_PART = 99999999 };
enum { BELOW = 1, EQUAL = 2, ABOVE = 4 };

static struct version read_version(const char **cursor)
{
    struct version version = {0};
    const char *at = *cursor;
    while (version.count < VERSION_PARTS && isdigit((unsigned char)*at)) {
        unsigned value = 0;
        for (; isdigit((unsigned char)*at); at++)
            value = MIN_OF(value * 10 + (unsigned)(*at - '0'), (unsigned)LARGEST_PART);
        version.part[version.count++] = value;
        *cursor = at;
        if (*at++ != '.')
            break;
    }
    return version;
}

struct version version_parse(const char *text)
{
    return text ? read_version(&text) : (struct version){0};
}

bool version_is_plain(const char *text)
{
    return read_version(&text).count && !*text;
}

struct version version_cut(struct version version, unsigned count)
{
    while (version.count > count)
        version.part[--version.count] = 0;
    return version;
}

const char *version_text(struct version version)
{
    bool is_driver = version.part[0] >= 300 && version.part[0] < 2000;
    BUFFER(out);
    for (unsigned i = 0; i < version.count; i++)
        buffer_format(&out, "%s%0*u", i ? "." : "", i && is_driver ? 2 : 1, version.part[i]);
    return version.count ? buffer_finish(&out) : NULL;
}

int version_compare(struct version left, struct version right)
{
    for (unsigned i = 0; i < VERSION_PARTS; i++)
        if (left.part[i] != right.part[i])
            return left.part[i] < right.part[i] ? -1 : 1;
    return 0;
}

bool version_agrees(struct version left, struct version right)
{
    return version_compare(version_cut(left, right.count), version_cut(right, left.count)) == 0;
}

static int read_operator(const char **cursor)
{
    static const struct {
        const char *sign;
        int admits;
    } operators[] = {{">=", ABOVE | EQUAL}, {"<=", BELOW | EQUAL}, {"!=", BELOW | ABOVE},
                     {"==", EQUAL},         {">", ABOVE},          {"<", BELOW}};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (text_starts(*cursor, operators[i].sign)) {
            *cursor += strlen(operators[i].sign);
            return operators[i].admits;
        }
    return EQUAL;
}

/* Returns false if the range is malformed. */
static bool evaluate(const char *at, struct version version, bool *admitted)
{
    bool all_hold = true;
    for (*admitted = false;;) {
        at += strspn(at, " ");
        int admits = read_operator(&at);
        at += strspn(at, " ");
        struct version bound = read_version(&at);
        if (!bound.count)
            return false;
        int order = version_compare(version_cut(version, bound.count), bound);
        all_hold = all_hold && (admits & (order < 0 ? BELOW : order > 0 ? ABOVE : EQUAL));
        at += strspn(at, " ");
        if (*at == ',') {
            at++;
            continue;
        }
        *admitted = *admitted || all_hold;
        if (!text_starts(at, "||"))
            return !*at;
        at += 2;
        all_hold = true;
    }
}

/* If anything meets a range, then 0, one of its bounds or the successor of one does. */
bool range_is_valid(const char *range)
{
    bool admitted;
    if (!evaluate(range, (struct version){0}, &admitted))
        return false;
    for (const char *at = range; !admitted && *(at += strcspn(at, "0123456789"));) {
        struct version bound = read_version(&at);
        admitted = range_admits(range, bound);
        bound.part[bound.count - 1]++;
        admitted = admitted || range_admits(range, bound);
    }
    return admitted;
}

bool range_admits(const char *range, struct version version)
{
    bool admitted;
    return !range || (version.count && evaluate(range, version, &admitted) && admitted);
}
