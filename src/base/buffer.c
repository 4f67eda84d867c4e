#include "base/buffer.h"

#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *reserve(struct buffer *buffer, size_t more)
{
    size_t needed = buffer->length + more + 1;
    if (needed > buffer->capacity || !buffer->bytes) {
        buffer->capacity = MAX_OF(needed, buffer->capacity * 2 + 128);
        buffer->bytes = memory_resize(buffer->bytes, buffer->capacity);
    }
    return buffer->bytes + buffer->length;
}

static void advance(struct buffer *buffer, size_t length)
{
    buffer->length += length;
    buffer->bytes[buffer->length] = '\0';
}

void buffer_add_bytes(struct buffer *buffer, const void *bytes, size_t length)
{
    char *end = reserve(buffer, length);
    if (length)
        memcpy(end, bytes, length);
    advance(buffer, length);
}

void buffer_add(struct buffer *buffer, const char *text)
{
    buffer_add_bytes(buffer, text, strlen(text));
}

void buffer_add_char(struct buffer *buffer, char character)
{
    buffer_add_bytes(buffer, &character, 1);
}

void buffer_vformat(struct buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char *end = reserve(buffer, 0);
    size_t room = buffer->capacity - buffer->length;
    int printed = vsnprintf(end, room, format, arguments);
    size_t length = printed > 0 ? (size_t)printed : 0;
    if (length >= room)
        vsnprintf(reserve(buffer, length), length + 1, format, again);
    va_end(again);
    advance(buffer, length);
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

void buffer_expect(struct buffer *buffer, size_t more)
{
    reserve(buffer, more + 1);
}

int buffer_read(struct buffer *buffer, int fd, size_t limit)
{
    buffer_add(buffer, "");
    while (buffer->length < limit) {
        size_t room = buffer->capacity - buffer->length - 1;
        size_t wanted = MIN_OF(limit - buffer->length, room ? room : (size_t)4096);
        ssize_t got = read(fd, reserve(buffer, wanted), wanted);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return errno;
        advance(buffer, got > 0 ? (size_t)got : 0);
    }
    return 0;
}

const char *buffer_text(const struct buffer *buffer)
{
    return buffer->bytes ? buffer->bytes : "";
}

char *buffer_finish(struct buffer *buffer)
{
    char *text = memory_copy(buffer_text(buffer), buffer->length + 1);
    buffer_release(buffer);
    return text;
}

void buffer_release(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
