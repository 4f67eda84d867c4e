/* A string under construction, on the heap until `buffer_finish` or the end of its scope. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

struct buffer {
    char *bytes; /* NUL-terminated once anything was added */
    size_t length;
    size_t capacity;
};

#define BUFFER(name) __attribute__((cleanup(buffer_release))) struct buffer name = {0}

void buffer_add_bytes(struct buffer *buffer, const void *bytes, size_t length);
void buffer_add(struct buffer *buffer, const char *text);
void buffer_add_char(struct buffer *buffer, char character);
void buffer_format(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void buffer_vformat(struct buffer *buffer, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
/* Reads `fd` to its end or up to `limit` bytes in all. Returns 0 or an errno value. */
int buffer_read(struct buffer *buffer, int fd, size_t limit);
/* Makes room for that many bytes, so that they are read with one call. */
void buffer_expect(struct buffer *buffer, size_t more);
/* The content, valid until the buffer changes. */
const char *buffer_text(const struct buffer *buffer);
/* Moves the content to the current arena and empties the buffer. */
char *buffer_finish(struct buffer *buffer) __attribute__((returns_nonnull));
void buffer_release(struct buffer *buffer);
