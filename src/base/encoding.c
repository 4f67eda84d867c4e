#include "base/encoding.h"

#include "base/memory.h"

#include <stdbool.h>
#include <string.h>

enum byte_order { NOT_UTF16, LITTLE_END_FIRST, BIG_END_FIRST };

static enum byte_order utf16_order(const unsigned char *bytes, size_t length)
{
    if (length >= 2 && bytes[0] == 0xff && bytes[1] == 0xfe)
        return LITTLE_END_FIRST;
    if (length >= 2 && bytes[0] == 0xfe && bytes[1] == 0xff)
        return BIG_END_FIRST;
    size_t units = MIN_OF(length, (size_t)256) / 2, zeros[2] = {0, 0};
    for (size_t i = 0; i < units * 2; i++)
        zeros[i % 2] += !bytes[i];
    if (zeros[1] > units / 2 && zeros[0] <= units / 8)
        return LITTLE_END_FIRST;
    return zeros[0] > units / 2 && zeros[1] <= units / 8 ? BIG_END_FIRST : NOT_UTF16;
}

static void add_utf8(struct buffer *out, unsigned code)
{
    static const unsigned lead[] = {0, 0xc0, 0xe0, 0xf0};
    int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    buffer_add_char(out, (char)(lead[trailing] | code >> (6 * trailing)));
    while (trailing--)
        buffer_add_char(out, (char)(0x80 | (code >> (6 * trailing) & 0x3f)));
}

static unsigned unit_at(const unsigned char *at, enum byte_order order)
{
    return order == BIG_END_FIRST ? (unsigned)at[0] << 8 | at[1] : (unsigned)at[1] << 8 | at[0];
}

static void convert_utf16(struct buffer *content, enum byte_order order)
{
    struct buffer out = {0};
    const unsigned char *bytes = (const unsigned char *)content->bytes;
    buffer_add(&out, "");
    for (size_t at = 0; at + 2 <= content->length; at += 2) {
        unsigned code = unit_at(bytes + at, order);
        if (code >= 0xd800 && code < 0xdc00 && at + 4 <= content->length) {
            at += 2;
            code = 0x10000 + ((code & 0x3ff) << 10 | (unit_at(bytes + at, order) & 0x3ff));
        }
        add_utf8(&out, code);
    }
    buffer_release(content);
    *content = out;
}

void encoding_normalise(struct buffer *content)
{
    buffer_add(content, "");
    enum byte_order order = utf16_order((const unsigned char *)content->bytes, content->length);
    if (order != NOT_UTF16)
        convert_utf16(content, order);
    char *bytes = content->bytes;
    bool marked = strncmp(bytes, "\xef\xbb\xbf", 3) == 0;
    if (!marked && strlen(bytes) == content->length && !strchr(bytes, '\r'))
        return;
    size_t kept = 0;
    for (size_t at = marked ? 3 : 0; at < content->length; at++) {
        if (bytes[at] == '\r' && bytes[at + 1] != '\n')
            bytes[kept++] = '\n';
        else if (bytes[at] && bytes[at] != '\r')
            bytes[kept++] = bytes[at];
    }
    bytes[kept] = '\0';
    content->length = kept;
}
