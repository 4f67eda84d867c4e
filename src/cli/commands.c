#include "cli/cli.h"

extern const struct command scan_command;
extern const struct command why_command;

const struct command *const commands[] = {
    &scan_command,
    &why_command,
    NULL,
};
