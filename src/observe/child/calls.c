/* The calls that need no GPU: version getters, and cuDNN's checks of its own parts. */
#include "observe/child/calls.h"

#include "observe/child/child.h"

void call_check(const struct operation *operation)
{
    status_call check = (status_call)function_of(operation->object, operation->name);
    int status = check ? check() : 0;
    say(!check   ? SAYS_SKIPPED
        : status ? SAYS_FAILED
                 : SAYS_DONE,
        operation, "%s() returned %d", operation->name, status);
}

void read_version(const struct operation *operation)
{
    any_function getter = function_of(operation->object, operation->name);
    int major = 0, minor = 0, patch = 0;
    if (getter && has_flag(operation, FLAG_RETURNS))
        say(SAYS_DONE, operation, "%u", (unsigned)((returning_getter)getter)());
    else if (getter && has_flag(operation, FLAG_STORES) && ((storing_getter)getter)(&major) == 0)
        say(SAYS_DONE, operation, "%d", major);
    else if (getter && has_flag(operation, FLAG_PAIR) && ((pair_getter)getter)(&major, &minor) == 0)
        say(SAYS_DONE, operation, "%d.%d", major, minor);
    else if (getter && has_flag(operation, FLAG_PROPERTY) &&
             ((property_getter)getter)(PROPERTY_MAJOR, &major) == 0 &&
             ((property_getter)getter)(PROPERTY_MINOR, &minor) == 0 &&
             ((property_getter)getter)(PROPERTY_PATCH, &patch) == 0)
        say(SAYS_DONE, operation, "%d.%d.%d", major, minor, patch);
    else
        say(SAYS_SKIPPED, operation, "no answer");
}
