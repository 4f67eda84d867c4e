/* Untrusted binary data: one overflow-safe range check, and little-endian reads. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct bytes {
    const uint8_t *start;
    size_t size;
};

static inline bool bytes_hold(struct bytes bytes, uint64_t offset, uint64_t size)
{
    return offset <= bytes.size && size <= bytes.size - offset;
}

/* As much of the range as exists. */
static inline struct bytes bytes_part(struct bytes bytes, uint64_t offset, uint64_t size)
{
    if (offset >= bytes.size)
        return (struct bytes){NULL, 0};
    uint64_t rest = bytes.size - offset;
    return (struct bytes){bytes.start + offset, (size_t)(size < rest ? size : rest)};
}

/* An integer of `size` bytes, or 0 if it lies outside. */
static inline uint64_t bytes_number(struct bytes bytes, uint64_t offset, size_t size)
{
    uint64_t value = 0;
    if (bytes.start && bytes_hold(bytes, offset, size))
        __builtin_memcpy(&value, bytes.start + offset, size);
    return value;
}

static inline uint16_t bytes_u16(struct bytes bytes, uint64_t offset)
{
    return (uint16_t)bytes_number(bytes, offset, 2);
}

static inline uint32_t bytes_u32(struct bytes bytes, uint64_t offset)
{
    return (uint32_t)bytes_number(bytes, offset, 4);
}

static inline uint64_t bytes_u64(struct bytes bytes, uint64_t offset)
{
    return bytes_number(bytes, offset, 8);
}

/* NULL unless the string ends within the data. */
static inline const char *bytes_string(struct bytes bytes, uint64_t offset)
{
    if (offset >= bytes.size || !__builtin_memchr(bytes.start + offset, 0, bytes.size - offset))
        return NULL;
    return (const char *)bytes.start + offset;
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "CUDA runs on little-endian hosts only");
