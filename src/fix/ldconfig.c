#include "fix/ldconfig.h"

#include "base/child.h"
#include "base/memory.h"
#include "base/text.h"

#include <string.h>
#include <unistd.h>

enum { TIME_LIMIT_MS = 600000 };

/* Never from PATH, which need not be root's own. */
static const char *program(void)
{
    static const char *const places[] = {"/sbin/ldconfig", "/usr/sbin/ldconfig",
                                         "/usr/bin/ldconfig"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (access(places[i], X_OK) == 0)
            return places[i];
    return places[0];
}

static const char *failure_cause(const struct child *child)
{
    if (child->start_error)
        return strerror(child->start_error);
    if (child->timed_out)
        return "it did not finish";
    return text_trim(text_or(child->output, ""));
}

const char *ldconfig_write(const char *root, const char *path)
{
    struct child child = {.label = "ldconfig",
                          .program = program(),
                          .arguments = text_words("ldconfig -X -i -C", " "),
                          .environment = text_words("PATH=/usr/sbin:/usr/bin:/sbin:/bin", " "),
                          .time_limit_ms = TIME_LIMIT_MS};
    list_add(&child.arguments, path);
    if (root) {
        list_add(&child.arguments, "-r");
        list_add(&child.arguments, root);
    }
    child_run(&child);
    if (child_succeeded(&child))
        return NULL;
    return text_format("%s failed: %s", child.program, failure_cause(&child));
}
