/* One entry for each parser. CUDAUDIT_FUZZ_TARGET names the one that LLVMFuzzerTestOneInput feeds.
 */
#pragma once

#include "audit/audit.h"
#include "tree/overlay.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

const struct knowledge *fuzz_knowledge(void);
FILE *fuzz_nowhere(void);
/* A descriptor of a file in memory. */
int fuzz_file_with(struct bytes input);
/* The input's first byte picks the file that the rest replaces. Returns its path. */
const char *fuzz_put_files(struct overlay *overlay, const struct pair *files, size_t count,
                           struct bytes input);
/* A conda environment with torch, a venv and a driver; one file is the input's, as above. */
struct overlay *fuzz_installation(struct bytes input);
/* Audits the whole overlay, and writes the report in each format to nowhere. */
void fuzz_audit(struct overlay *overlay);
void fuzz_audit_with(struct tree *tree, const struct audit_options *options);

void fuzz_image(struct bytes input);
void fuzz_layer(struct bytes input);
void fuzz_block(struct bytes input);
void fuzz_elf(struct bytes input);
void fuzz_fatbin(struct bytes input);
void fuzz_cache(struct bytes input);
void fuzz_metadata(struct bytes input);
void fuzz_records(struct bytes input);
void fuzz_launcher(struct bytes input);
void fuzz_yaml(struct bytes input);
void fuzz_config(struct bytes input);
void fuzz_apt(struct bytes input);
void fuzz_log(struct bytes input);
void fuzz_report(struct bytes input);
void fuzz_journal(struct bytes input);
void fuzz_archive(struct bytes input);
void fuzz_lock(struct bytes input);
void fuzz_watch(struct bytes input);
