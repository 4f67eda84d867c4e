/* Ways to read a version out of a library's bytes without running it. Decoding code is a
 * heuristic, so a value counts only if it is the one plausible candidate. `major`, where it is
 * not 0, is the major that the soname promises. */
#pragma once

#include "base/version.h"
#include "elf/elf.h"

enum number_encoding {
    ENCODING_DECIMAL, /* 8907 is 8.9.7, and 91002 is 9.10.2 */
    ENCODING_PACKED,  /* 0x091300 is 9.19.0 */
    ENCODING_CUDA,    /* 12090 is 12.9 */
};

/* Unknown if the number is no plausible version. */
struct version evidence_decode(uint32_t number, enum number_encoding encoding, unsigned major);

/* An exported 4-byte object. */
struct version evidence_from_data(struct elf *elf, const char *symbol,
                                  enum number_encoding encoding, unsigned major);
/* The constant that a function returns or stores, itself or in a direct callee. A callee may also
 * compare it, packed, with another library's. */
struct version evidence_from_getter(struct elf *elf, const char *symbol,
                                    enum number_encoding encoding, unsigned major);
/* A function that stores the major and the minor through its two arguments. */
struct version evidence_from_pair(struct elf *elf, const char *symbol, unsigned major);
/* The arguments with which the library formats "name.major.minor.patch". */
struct version evidence_from_name_format(struct elf *elf, unsigned major);
/* The highest export that fits "prefix_#_#". */
struct version evidence_from_exports(struct elf *elf, const char *prefix, unsigned major);
/* A string within the first `limit` bytes of the constants. In `shape`, each # stands for one part
 * of the version, and each * that no space follows for any digits and dots. */
struct version evidence_from_string(struct elf *elf, const char *shape, size_t limit);
/* The same in the device code, as far as that is not compressed. */
struct version evidence_from_device_code(struct elf *elf, const char *shape, size_t limit);

bool evidence_mentions(struct elf *elf, const char *text, size_t limit);
/* Whether the function does nothing but return `value`. */
bool evidence_only_returns(struct elf *elf, const char *symbol, uint16_t value);
