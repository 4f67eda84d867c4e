#include "cli/cli.h"

static enum status run_scan(struct invocation *invocation)
{
    const char *error;
    invocation->audit.targets = invocation->operands;
    const struct model *model =
        audit_run(invocation->tree, invocation->knowledge, &invocation->audit, &error);
    return model ? cli_report(invocation, model) : cli_trouble("%s", error);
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
