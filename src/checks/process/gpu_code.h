/* Shared by the checks of the driver's age and of device code. */
#pragma once

#include "checks/remedies.h"

/* The files whose device code may be the one that runs, the likeliest first. A package chooses
 * among its variants by rules of its own, so all of them count, loaded or not. */
struct file_list files_with_code(const struct check_context *check);
const struct toolkit *toolkit_for_ptx(const struct knowledge *knowledge, struct version isa);
/* Offers `driver` if it serves the GPUs, and another build if the consumer's is at fault. */
void advise_upgrade_or_rebuild(const struct check_context *check, struct finding *finding,
                               struct version driver, bool is_due_to_build);
