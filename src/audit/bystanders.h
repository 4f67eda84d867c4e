/* Whether a remedy for one environment would break a consumer elsewhere. Each environment is
 * audited by itself, on threads. */
#pragma once

#include "audit/simulate.h"

struct bystanders;

/* The model's consumers that are not broken already. It is freed with the current arena. */
struct bystanders *bystanders_of(const struct model *model, const struct simulator *simulator);
/* The message of the first error that one of them would get, or NULL. `overlay` lies over the
 * simulator's tree, and `options` are its options after the remedy. */
const char *bystanders_first_breakage(struct bystanders *bystanders, const struct overlay *overlay,
                                      const struct audit_options *options);
