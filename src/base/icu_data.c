/* An empty data package for ICU, like the stub that ICU's own build makes. The converters for
 * UTF-8, UTF-16 and UTF-32 need no data, and the full package would add 30 MB to a static program.
 */
#include <unicode/udata.h>

struct icu_package {
    uint16_t header_size;
    uint8_t magic[2];
    UDataInfo info;
    uint8_t padding[8];
    uint32_t item_count;
    uint32_t reserved;
};

_Alignas(16) const struct icu_package U_ICUDATA_ENTRY_POINT = {
    .header_size = offsetof(struct icu_package, item_count),
    .magic = {0xda, 0x27},
    .info = {.size = sizeof(UDataInfo),
             .isBigEndian = U_IS_BIG_ENDIAN,
             .charsetFamily = U_CHARSET_FAMILY,
             .sizeofUChar = sizeof(UChar),
             .dataFormat = {'T', 'o', 'C', 'P'},
             .formatVersion = {1}},
};
