/* Shared by the files of src/elf. */
#pragma once

#include "elf/elf.h"

#include <libelf.h>

/* Returns 0 or an errno value. */
int elf_map(struct elf *elf);
/* Lets the kernel read ahead in these mapped bytes, and returns them. Others come page by page. */
struct bytes elf_in_bulk(struct bytes bytes);
/* Where a range of addresses lies in the file, cut at the end of its segment. */
struct extent elf_extent_at(const struct elf *elf, uint64_t address, uint64_t size);
/* A libelf handle on the mapped file, or NULL. The caller ends it. */
Elf *elf_open_handle(struct elf *elf);
/* Reads the version tables, given their addresses (0 if absent). False if they are corrupt. */
bool elf_read_versions(struct elf *elf, uint64_t definitions, uint64_t needs);
