#include "cli/cli.h"

static struct command_list registered;

static int compare_commands(const void *left, const void *right)
{
    return ((const struct command *)left)->position - ((const struct command *)right)->position;
}

void command_register(const struct command *command)
{
    list_add(&registered, command);
    list_sort(&registered, compare_commands);
}

const struct command_list *commands(void)
{
    return &registered;
}
