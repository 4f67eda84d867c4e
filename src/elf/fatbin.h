/* The device code in a file, from the headers of its .nv_fatbin section. */
#pragma once

#include "base/version.h"
#include "elf/elf.h"

struct device_target {
    bool is_ptx;
    unsigned architecture; /* 86, 100, 121 */
    char suffix;           /* 'a' for one architecture, 'f' for one family, or 0 */
    struct version isa;    /* of PTX: the oldest found */
    size_t entries;
    size_t containers; /* that hold this target */
};
DECLARE_LIST(device_target_list, struct device_target);

struct device_code {
    struct device_target_list targets; /* cubins, then PTX, each by architecture */
    size_t containers;
    bool damaged; /* the walk stopped early, so targets may be missing */
};

/* Walks every header once per file. Never NULL; a file with no device code has no targets. */
const struct device_code *fatbin_of(struct elf *elf);
bool fatbin_present(struct elf *elf);
/* "sm_90a", "compute_120" */
const char *device_target_name(const struct device_target *target);
/* Whether only a few kernels are built for this target, so that it proves no support. */
bool device_target_is_stray(const struct device_code *code, const struct device_target *target);
