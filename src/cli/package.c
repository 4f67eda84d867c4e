#include "cli/cli.h"

#include "base/progress.h"
#include "base/text.h"
#include "package/output.h"

#include <unistd.h>

static bool over_system;
static const char *into;

static const char *set_installed(struct invocation *invocation, const char *value)
{
    (void)invocation;
    over_system = true;
    into = value ? value : into;
    return !value || *value ? NULL : "needs an environment";
}

/* A package to be laid over a root usually lies outside it, but may lie inside. */
static const char *locate(const struct invocation *invocation, const char *operand)
{
    const struct file *inside = invocation->root && access(operand, F_OK) != 0
                                    ? tree_find(invocation->tree, operand)
                                    : NULL;
    return inside ? text_format("%s%s", invocation->root, inside->path) : operand;
}

static const char *read_parcels(const struct invocation *invocation, struct list *parcels)
{
    struct list seen = {0};
    LIST_EACH(const char, operand, &invocation->operands) {
        const char *error = NULL;
        if (!list_add_text_once(&seen, operand))
            continue;
        const struct parcel *parcel = parcel_read(locate(invocation, operand), operand, &error);
        if (!parcel)
            return text_format("%s: %s", operand, error);
        list_add(parcels, parcel);
    }
    return NULL;
}

/* The caller's own variables say nothing of the machines that a package is for. */
static struct variables variables_set_by_options(const struct invocation *invocation)
{
    struct variables variables = {0};
    LIST_EACH(const char, edit, &invocation->variable_edits) {
        const char *name = text_split(edit, "=").items[0];
        const char *value = variables_get(&invocation->audit.variables, name);
        if (value)
            variables_set(&variables, name, value, "--setenv");
    }
    return variables;
}

static enum status run_package(struct invocation *invocation)
{
    if (!invocation->operands.count)
        return cli_usage_mistake(invocation, "no package given");
    struct review review = {.knowledge = invocation->knowledge, .options = invocation->audit};
    review.options.live = LIVE_NONE;
    if (!over_system)
        review.options.variables = variables_set_by_options(invocation);
    const char *error = read_parcels(invocation, &review.parcels);
    if (!error)
        error =
            over_system ? review_installed(&review, invocation->tree, into) : review_alone(&review);
    if (error)
        return cli_trouble("%s", error);
    progress_clear();
    if (text_equal(invocation->format, "text"))
        review_text(stdout, &review, &invocation->report);
    else if (text_equal(invocation->format, "json"))
        review_json(stdout, &review);
    else
        return cli_report(invocation, review.model);
    return cli_status(invocation, review.model);
}

static const struct option_spec package_options[] = {
    {"installed", NULL, "lay them over this system, and report what would change", set_installed},
    {"into", "ENVIRONMENT", "the same, with wheels and conda packages going there", set_installed},
    {0},
};

static const struct command package_command = {
    .name = "package",
    .position = 5,
    .operands = "FILE...",
    .summary = "Audit packages, archives or staging directories as one set, without installing.",
    .options = package_options,
    .run = run_package,
};
REGISTER_COMMAND(package_command)
