#include "cli/journal_dir.h"

#include "base/text.h"
#include "fix/transaction.h"
#include "report/fix.h"

static bool wants_list;

static const char *ask_for_list(struct invocation *invocation, const char *value)
{
    (void)invocation, (void)value;
    wants_list = true;
    return NULL;
}

static const char *accept_yes(struct invocation *invocation, const char *value)
{
    (void)invocation, (void)value;
    return NULL;
}

static bool wants_json(const struct invocation *invocation)
{
    return text_equal(invocation->format, "json");
}

static enum status list_fixes(const struct invocation *invocation)
{
    struct journal_dir dir;
    const char *trouble = cli_open_journal_dir(invocation, JOURNAL_DIR_READ, &dir);
    if (wants_json(invocation))
        show_journals_json(stdout, &dir.journals);
    else if (dir.journals.count)
        show_journals(&(struct page){stdout, invocation->report.use_colour}, &dir.journals);
    else if (!trouble)
        puts("No fix is on record.");
    return trouble ? cli_trouble("%s", trouble) : STATUS_CLEAN;
}

/* The one of that ID; given NULL, the last that is in effect. */
static struct journal *chosen_fix(const struct journal_dir *dir, const char *id)
{
    struct journal *chosen = NULL;
    LIST_EACH(struct journal, journal, &dir->journals)
        if (id ? text_equal(id, text_format("%u", journal->id)) : journal->state == JOURNAL_APPLIED)
            chosen = journal;
    return chosen;
}

static const char *undo(const struct journal_dir *dir, struct journal *journal)
{
    struct string_list conflicts = transaction_conflicts(dir, journal);
    LIST_EACH(const char, conflict, &conflicts)
        cli_remark(conflict);
    if (conflicts.count)
        return text_format("fix %u was not undone, and nothing was changed", journal->id);
    return cli_revert(dir, journal);
}

static void tell(const struct invocation *invocation, const struct journal_list *undone)
{
    if (wants_json(invocation)) {
        show_journals_json(stdout, undone);
        return;
    }
    LIST_EACH(const struct journal, journal, undone)
        show_undone(&(struct page){stdout, invocation->report.use_colour}, journal);
    if (!undone->count)
        puts("Nothing to undo.");
}

static enum status run_undo(struct invocation *invocation)
{
    if (invocation->operands.count > !wants_list)
        return cli_usage_mistake(invocation, "undo takes one ID, or --list");
    if (wants_list)
        return list_fixes(invocation);
    struct journal_dir dir;
    struct journal_list undone = {0};
    const char *id = list_first(&invocation->operands);
    const char *trouble = cli_open_journal_dir(invocation, JOURNAL_DIR_LOCK, &dir);
    if (!trouble && id && !chosen_fix(&dir, id))
        trouble = text_format("no fix has the ID %s; see cudaudit undo --list", id);
    if (trouble || (trouble = cli_recover(&dir, &undone)))
        return cli_trouble("%s", trouble);
    /* An interrupted fix was the last one. */
    struct journal *journal = id || !undone.count ? chosen_fix(&dir, id) : NULL;
    if (journal && journal->state == JOURNAL_APPLIED) {
        if ((trouble = undo(&dir, journal)))
            return cli_trouble("%s", trouble);
        list_add(&undone, journal);
    }
    tell(invocation, &undone);
    return STATUS_CLEAN;
}

static const struct option_spec undo_options[] = {
    {"list", NULL, "list the fixes on record", ask_for_list},
    {"yes", NULL, "accepted as fix accepts it; undo never asks", accept_yes},
    {0},
};

static const struct command undo_command = {
    .name = "undo",
    .position = 4,
    .operands = "[ID]",
    .summary = "Revert the last fix, or the one with that ID.",
    .formats = "text|json",
    .options = undo_options,
    .run = run_undo,
};
REGISTER_COMMAND(undo_command)
