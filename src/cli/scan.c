#include "cli/journal_dir.h"

#include "fix/stale_links.h"
#include "fix/suggest_command.h"

/* A journal that cannot be read is no reason to withhold the audit. */
static void add_what_fix_knows(const struct invocation *invocation, struct model *model)
{
    struct journal_dir dir;
    const char *trouble = cli_open_journal_dir(invocation, JOURNAL_DIR_READ, &dir);
    if (trouble && dir.directory >= 0)
        inventory_note(model->inventory, dir.path, "stale links may be overlooked: %s", trouble);
    cli_remark_interrupted(&dir);
    stale_links_report(model, &dir.journals);
    audit_settle(model, &invocation->audit);
    offer_repairs(model, &invocation->operands, &dir.journals);
}

static enum status run_scan(struct invocation *invocation)
{
    const char *error;
    invocation->audit.targets = invocation->operands;
    struct model *model =
        audit_run(invocation->tree, invocation->knowledge, &invocation->audit, &error);
    if (!model)
        return cli_trouble("%s", error);
    add_what_fix_knows(invocation, model);
    return cli_report(invocation, model);
}

static const struct command scan_command = {
    .name = "scan",
    .position = 1,
    .operands = "[TARGET...]",
    .summary =
        "Audit environments, toolkits, applications or ELF files; with no target, all it can find.",
    .run = run_scan,
};
REGISTER_COMMAND(scan_command)
