/* What the distributions of an environment require of each other, by their Requires-Dist. */
#pragma once

#include "inventory/environment.h"
#include "inventory/relations.h"

/* One that applies on this platform, with the extras that other distributions ask for. */
struct requirement {
    struct package *from;
    const char *name;
    const char *text;          /* without its marker */
    struct package *installed; /* or NULL */
};
DECLARE_LIST(requirement_list, struct requirement);

struct requirements {
    struct requirement_list all;
    /* Those of extras that no distribution asks for, on what is installed all the same. */
    struct requirement_list of_other_extras;
    struct map by_name; /* a requirement_list for each required name */
};

/* Read once. */
const struct requirements *environment_requirements(struct inventory *inventory,
                                                    struct environment *environment);
/* Those that other distributions have on this one. With none, it was installed for its own sake. */
struct requirement_list requirements_on(const struct requirements *requirements,
                                        const struct package *package);
/* A version that cannot be compared counts as fitting. */
bool requirement_is_met(const struct requirement *requirement);
/* Whether a distribution requires a wheel of the library that is not installed. */
bool environment_lacks_wheel_of(struct inventory *inventory, struct environment *environment,
                                const struct library *library);
