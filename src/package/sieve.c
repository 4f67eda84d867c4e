#include "package/sieve.h"

#include "base/bytes.h"
#include "base/memory.h"

#include <string.h>

/* A smaller hole would cost more in system calls than it saves. */
enum { SMALLEST_HOLE = 16 << 10, SMALLEST_ENTRY_HEADER = 48, ENTRY_VERSION = 0x101 };

/* The magic number, the version and the size of the header. */
static const uint8_t CONTAINER_START[] = {0x50, 0xed, 0x55, 0xba, 1, 0, SIEVE_HEADER_SIZE, 0};

/* Whatever is not as expected ends the chain, and is kept. */
static void follow_header(struct sieve *sieve, uint64_t file_size)
{
    struct bytes header = {sieve->header, SIEVE_HEADER_SIZE};
    uint64_t at = sieve->header_at, size = bytes_u64(header, 8), header_size = bytes_u32(header, 4);
    sieve->header_at = 0;
    if (at >= sieve->container_end) {
        if (memcmp(header.start, CONTAINER_START, sizeof(CONTAINER_START)) != 0 ||
            !bytes_hold((struct bytes){NULL, file_size}, at + SIEVE_HEADER_SIZE, size))
            return;
        sieve->header_at = at + SIEVE_HEADER_SIZE;
        sieve->container_end = sieve->header_at + size;
    } else if (bytes_u16(header, 2) == ENTRY_VERSION && header_size >= SMALLEST_ENTRY_HEADER &&
               bytes_hold((struct bytes){NULL, sieve->container_end}, at + header_size, size)) {
        sieve->header_at = at + header_size + size;
        if (size >= SMALLEST_HOLE) {
            sieve->hole_start = at + header_size;
            sieve->hole_end = sieve->header_at;
        }
    } else {
        sieve->container_end = 0;
    }
}

/* Moves `*cursor` past the next header in the block. False if the block ends first. */
static bool take_header(struct sieve *sieve, struct bytes block, uint64_t offset, uint64_t *cursor)
{
    uint64_t end = offset + block.size;
    if (!sieve->header_at) {
        const uint8_t *found = memmem(block.start + (*cursor - offset), end - *cursor,
                                      CONTAINER_START, sizeof(CONTAINER_START));
        if (!found)
            return false;
        sieve->header_at = offset + (uint64_t)(found - block.start);
    }
    uint64_t header_end = sieve->header_at + SIEVE_HEADER_SIZE;
    for (uint64_t at = MAX_OF(sieve->header_at, offset); at < MIN_OF(header_end, end); at++)
        sieve->header[at - sieve->header_at] = block.start[at - offset];
    *cursor = MAX_OF(header_end, offset);
    return header_end <= end;
}

int sieve_write(struct sieve *sieve, const struct payload *payload, uint64_t offset,
                const uint8_t *block, size_t size)
{
    uint64_t end = offset + size, settled = offset, cursor = offset;
    for (;;) {
        if (sieve->hole_end > settled && sieve->hole_start < end) {
            uint64_t before = MAX_OF(sieve->hole_start, settled) - settled;
            int error = payload_write(payload, settled, block + (settled - offset), before);
            settled = sieve->hole_end;
            if (error || settled >= end)
                return error;
        }
        if (!take_header(sieve, (struct bytes){block, size}, offset, &cursor))
            return payload_write(payload, settled, block + (settled - offset), end - settled);
        follow_header(sieve, payload->size);
    }
}
