#include "cli/ledger.h"

#include "fix/offer.h"
#include "fix/stale.h"

/* A journal that cannot be read is no reason to withhold the audit. */
static void add_what_fix_knows(const struct invocation *invocation, struct model *model)
{
    struct ledger ledger;
    const char *trouble = cli_open_ledger(invocation, LEDGER_READ, &ledger);
    if (trouble && ledger.directory >= 0)
        inventory_note(model->inventory, ledger.path, "stale links may be overlooked: %s", trouble);
    cli_remark_interrupted(&ledger);
    stale_links_report(model, &ledger.journals);
    audit_settle(model, &invocation->audit);
    offer_repairs(model, &invocation->operands, &ledger.journals);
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
