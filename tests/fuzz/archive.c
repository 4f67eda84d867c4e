#include "fuzz.h"

#include "base/text.h"
#include "report/package.h"

#include <unistd.h>

/* The package is audited alone or over a system, by its size. */
void fuzz_archive(struct bytes input)
{
    int fd = fuzz_file_with(input);
    struct package_audit audit = {.check.knowledge = fuzz_knowledge()};
    const char *error = package_audit_add(&audit, text_format("/proc/self/fd/%d", fd), "archive");
    close(fd);
    if (error)
        return;
    if (input.size % 2) {
        struct tree *system = overlay_tree(fuzz_installation((struct bytes){0}));
        error = package_audit_installed(&audit, system, "/opt/conda");
    } else {
        error = package_audit_alone(&audit);
    }
    if (error)
        return;
    package_audit_text(fuzz_nowhere(), &audit, &(struct report_options){.verbose = true});
    package_audit_json(fuzz_nowhere(), &audit);
}
