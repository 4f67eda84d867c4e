/* Files that differ only by a variant's mark, such as cu12 and cu13, of which a package opens one.
 */
#pragma once

#include "inventory/consumer.h"

/* One list for each set of the consumer's entry files, the likeliest variant first. A file that has
 * no other variant is a set by itself. */
struct row_list variant_sets(struct inventory *inventory, const struct consumer *consumer);
