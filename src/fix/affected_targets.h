/* Finds the consumers outside the named targets that a change could affect. */
#pragma once

#include "audit/simulate.h"
#include "fix/file_change.h"

/* From the path of each directory that the consumers' loads go through, to a string_list of the
 * consumers' locations. */
struct directory_users {
    struct map by_directory;
};

/* In the current arena. */
struct directory_users directory_users_of(const struct simulation *simulation);

/* Whether the changes reach a consumer that `model` lacks. If so, sets `*targets` to those that
 * hold such consumers, which for a change to the whole system are `all`. */
bool other_users_of(const struct directory_users *users, const struct model *model,
                    const struct file_change_list *changes, const struct string_list *all,
                    struct string_list *targets);

/* The targets, the whole system, and whatever else lies near enough to the changes to use them. */
struct string_list wide_targets(const struct string_list *targets, const struct model *model,
                                const struct file_change_list *changes);
/* For those targets, with nothing ignored. */
struct simulator wide_simulator(const struct simulator *simulator, struct string_list targets);
