#include "cli/journal_dir.h"

#include "audit/matrix.h"
#include "base/pattern.h"
#include "base/text.h"
#include "cli/scan_parts.h"
#include "lock/scan.h"
#include "report/waivers.h"

/* docs/site.md states this. */
enum { MOST_ENVIRONMENTS_AT_ONCE = 64 };

static struct model *scan_once(struct invocation *invocation, const char **error)
{
    struct model *model =
        audit_run(invocation->tree, invocation->knowledge, &invocation->audit, error);
    if (!model)
        return NULL;
    cli_choose_remedies(invocation, model);
    invocation->report.matrix =
        matrix_build(model, invocation->tree, &invocation->audit, &invocation->drivers, error);
    return *error ? NULL : model;
}

/* The outline that takes a lock file's place has no owner of its own. */
static void take_owners_from(struct tree *tree, const struct invocation *invocation)
{
    struct inventory *inventory =
        inventory_new(tree, invocation->knowledge, &invocation->audit.variables, false);
    LIST_EACH(struct matrix_row, row, &invocation->report.matrix->rows)
        row->owner = inventory_owner_of(inventory, row->environment);
}

static enum status run_scan(struct invocation *invocation)
{
    const char *error;
    struct journal_dir dir = {.directory = -1};
    const char *unreadable =
        invocation->image ? NULL : cli_open_journal_dir(invocation, JOURNAL_DIR_READ, &dir);
    cli_remark_interrupted(invocation, &dir);
    invocation->audit.own_links = journals_own_links(&dir.journals);
    invocation->audit.targets = invocation->operands;
    struct tree *without_outlines = invocation->tree;
    struct lock_scan locks = {invocation->tree};
    if ((error =
             locks_lay_over(&locks, invocation->knowledge, &invocation->lock, &invocation->audit)))
        return cli_trouble("%s", error);
    invocation->tree = locks.tree;
    if (tree_is_on_disk(invocation->tree) && !invocation->audit.running &&
        !invocation->audit.container)
        invocation->audit.most_environments = MOST_ENVIRONMENTS_AT_ONCE;
    struct model *model = scan_once(invocation, &error);
    if (model && model->inventory->deferred.count)
        error = scan_deferred(invocation, model, scan_once);
    if (!model || error)
        return cli_trouble("%s", error);
    /* A journal that cannot be read is no reason to withhold the audit. */
    if (unreadable && dir.directory >= 0)
        inventory_note(model->inventory, dir.path, "stale links may be overlooked: %s", unreadable);
    if (locks.choices.count && invocation->report.matrix)
        take_owners_from(without_outlines, invocation);
    if (!locks.choices.count)
        locks_note_unscanned(model->inventory, &invocation->audit);
    waivers_add_notes(&invocation->audit.ignored, model);
    return cli_report(invocation, model);
}

static const char *add_extra(struct invocation *invocation, const char *value)
{
    struct string_list names = text_words(value, ",");
    list_add_all(&invocation->lock.extras, &names);
    return names.count ? NULL : "takes a name";
}

static const char *set_python(struct invocation *invocation, const char *value)
{
    invocation->lock.python = value;
    return pattern_find("^3\\.[0-9][0-9]?(\\.[0-9][0-9]?)?$", value) && version_is_plain(value)
               ? NULL
               : "takes a version, such as 3.12";
}

static const char *set_arch(struct invocation *invocation, const char *value)
{
    invocation->lock.arch = value;
    return NULL;
}

static const struct option_spec scan_options[] = {
    {"extra", "NAME", "of a lock file: the extra, group or pixi environment to judge", add_extra},
    {"python", "VERSION", "of a lock file: the Python that it is installed for", set_python},
    {"arch", "x86_64|aarch64", "of a lock file: the processor that it is installed for", set_arch},
    {0},
};

static const struct command scan_command = {
    .name = "scan",
    .position = 1,
    .operands = "[TARGET...]",
    .summary =
        "Audit environments, toolkits, programs or lock files; with no target, all it can find.",
    .options = scan_options,
    .run = run_scan,
};
REGISTER_COMMAND(scan_command)
