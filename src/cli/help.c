#include "cli/cli.h"

#include "base/text.h"

enum { OPTION_COLUMN = 32, COMMAND_COLUMN = 9 };

static void print_options(FILE *out, const struct option_spec *options,
                          const struct command *command)
{
    for (; options && options->name; options++) {
        const char *usage = text_format("--%s %s", options->name, text_or(options->argument, ""));
        bool lists_formats = command && text_equal(options->name, "format");
        fprintf(out, "  %-*s %s\n", OPTION_COLUMN, usage,
                lists_formats ? text_replace(command_formats(command), "|", ", ") : options->help);
    }
}

void help_print(FILE *out, const struct command *command)
{
    if (command) {
        fprintf(out, "Usage: cudaudit %s [OPTION...] %s\n%s\n", command->name, command->operands,
                command->summary);
    } else {
        fputs(
            "Usage: cudaudit COMMAND [OPTION...] [ARGUMENT...]\nAudits and repairs CUDA installations.\n\nCommands:\n",
            out);
        LIST_EACH(const struct command, each, commands())
            fprintf(out, "  %-*s %s\n", COMMAND_COLUMN, each->name, each->summary);
    }
    fputs("\nOptions:\n", out);
    print_options(out, command ? command->options : NULL, command);
    print_options(out, shared_options, command);
    fputs(
        "\nExit status: 0 nothing at or above --fail-on, 1 such findings, 2 could not do the job.\n",
        out);
}
