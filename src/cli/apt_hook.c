#include "cli/apt_hook.h"

#include "archive/apt_transaction.h"
#include "base/text.h"
#include "cli/hook_worker.h"
#include "report/package.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* docs/upgrades.md states the size. */
enum { LARGEST_INPUT = 16 << 20, MOST_OTHER_BYTES = 32 << 20 };

static bool bears_on_cuda(const struct knowledge *knowledge, const struct package_archive *package)
{
    return text_matches_any(package->name, knowledge_list(knowledge, LIST_CUDA_PACKAGES)) ||
           text_matches_any(package->name, knowledge_list(knowledge, LIST_PACKAGES_UNDER_CUDA));
}

static bool is_small(const struct knowledge *knowledge, const struct apt_transaction *transaction)
{
    uint64_t bytes = 0;
    struct stat status;
    LIST_EACH(const struct package_archive, package, &transaction->coming)
        if (!bears_on_cuda(knowledge, package) && stat(package->source, &status) == 0)
            bytes += (uint64_t)status.st_size;
    return bytes <= MOST_OTHER_BYTES;
}

/* Unpacking a whole distribution upgrade would outlast the time limit. A removal is left out along
 * with the rest, since what replaces it may be among them. */
static struct package_archive_list chosen(const struct knowledge *knowledge,
                                          const struct package_archive_list *packages, bool all)
{
    struct package_archive_list kept = {0};
    LIST_EACH(const struct package_archive, package, packages)
        if (all || bears_on_cuda(knowledge, package))
            list_add(&kept, package);
    return kept;
}

static const char *foresee(FILE *out, struct invocation *invocation)
{
    const struct knowledge *knowledge = invocation->knowledge;
    BUFFER(input);
    int failure = buffer_read(&input, STDIN_FILENO, LARGEST_INPUT);
    if (failure)
        return text_format("the transaction cannot be read: %s", strerror(failure));
    struct apt_transaction transaction = {0};
    const char *error = apt_transaction_parse(buffer_text(&input), &transaction);
    if (error)
        return error;
    bool all = is_small(knowledge, &transaction);
    struct package_archive_list coming = chosen(knowledge, &transaction.coming, all);

    hook_forget_caller(invocation);
    struct package_audit audit = {.check.knowledge = knowledge,
                                  .options = invocation->audit,
                                  .leaving = chosen(knowledge, &transaction.leaving, all)};
    audit.options.live = LIVE_NONE;
    audit.options.import = IMPORT_NEVER;
    audit.options.installer_adds_requirements = true;
    if (!coming.count && !audit.leaving.count)
        return NULL;
    LIST_EACH(const struct package_archive, package, &coming)
        if (!error)
            error = package_audit_add(&audit, package->source, package->source);
    if (!error)
        error = package_audit_installed(&audit, invocation->tree, NULL);
    if (!error)
        package_audit_brief(out, &audit);
    return error;
}

enum status apt_hook_run(struct invocation *invocation)
{
    return hook_supervise(
        invocation, foresee,
        text_format("%s afterwards", own_command_line("scan", NULL, &invocation->audit.repeated)));
}
