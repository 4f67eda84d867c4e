#include "cli/journal_dir.h"

#include "base/progress.h"
#include "base/text.h"
#include "fix/transaction.h"
#include "fix/verify.h"
#include "report/fix.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static struct {
    bool symlinks, ldconfig, risky, dry_run, yes;
} flags;

#define FLAG_SETTER(member)                                                                        \
    static const char *set_##member(struct invocation *invocation, const char *value)              \
    {                                                                                              \
        (void)invocation, (void)value;                                                             \
        flags.member = true;                                                                       \
        return NULL;                                                                               \
    }
FLAG_SETTER(symlinks)
FLAG_SETTER(ldconfig)
FLAG_SETTER(risky)
FLAG_SETTER(dry_run)
FLAG_SETTER(yes)

struct session {
    const struct invocation *invocation;
    struct page page; /* stderr where stdout is JSON */
    bool is_json;
    struct journal_dir dir;
    struct planner planner;
    struct plan *plan;
};

static bool may_change(void)
{
    return !flags.dry_run && (flags.yes || isatty(STDIN_FILENO));
}

static const char *open_journal_dir(struct session *session)
{
    struct journal_list recovered = {0};
    struct journal_dir *dir = &session->dir;
    const char *trouble = cli_open_journal_dir(
        session->invocation, may_change() ? JOURNAL_DIR_LOCK : JOURNAL_DIR_READ, dir);
    if (may_change()) {
        if (!trouble)
            trouble = cli_recover(dir, NULL, &recovered);
        cli_remark_unfinished(session->invocation, &recovered);
        return trouble;
    }
    if (trouble)
        cli_remark(trouble);
    cli_remark_interrupted(session->invocation, dir);
    return NULL;
}

static bool is_confirmed(const struct session *session)
{
    char answer[16];
    if (flags.yes)
        return true;
    fflush(stdout);
    fprintf(stderr, "Make %s? [y/N] ", count_of_changes(&session->plan->changes));
    if (!fgets(answer, sizeof(answer), stdin))
        return false;
    return strcasecmp(text_trim(answer), "y") == 0 || strcasecmp(text_trim(answer), "yes") == 0;
}

static void show_outcome(const struct session *session, const struct audit_summary *remaining,
                         const char *summary)
{
    const struct invocation *invocation = session->invocation;
    bool is_brief = !session->plan->changes.count && !invocation->report.verbose;
    if (!is_brief)
        show_remaining(&session->page, session->plan, remaining);
    page_paragraph(&session->page, 0, COLOUR_NONE, "", summary);
    if (is_brief)
        show_remaining_briefly(
            &session->page, session->plan,
            own_command_line("scan", &invocation->operands, &invocation->audit.repeated));
}

static enum status finish(const struct session *session, const struct journal *journal,
                          const struct audit_summary *audit, const char *summary)
{
    if (session->is_json) {
        show_fix_json(stdout, session->plan, journal, audit);
        cli_remark(summary);
    } else {
        show_outcome(session, journal ? audit : &session->plan->after, summary);
    }
    if (journal)
        page_line(&session->page, 0, COLOUR_NONE,
                  "To take it back:", cli_undo_command(session->invocation, journal));
    return cli_status(session->invocation, &audit->findings);
}

/* The state directory is made only once there is something to record. */
static const char *create_journal_dir(struct session *session)
{
    if (session->dir.directory >= 0)
        return NULL;
    const char *trouble =
        cli_open_journal_dir(session->invocation, JOURNAL_DIR_CREATE, &session->dir);
    if (!trouble && session->dir.journals.count)
        return "another fix ran while this one was planned";
    return trouble;
}

static enum status roll_back(struct session *session, struct journal *journal, const char *cause)
{
    if (journal->state == JOURNAL_ROLLED_BACK)
        return cli_trouble("%s; nothing was changed", cause);
    cli_remark(cause);
    const char *trouble = cli_revert(&session->dir, journal);
    if (trouble)
        cli_remark(trouble);
    struct journal_list tried = {0};
    list_add(&tried, journal);
    if (!cli_remark_unfinished(session->invocation, &tried))
        cli_remark("the fix was rolled back");
    return STATUS_TROUBLE;
}

/* The journal on disk may now say either. Either is true of the changes as they stand, but
 * "applied" would not be of a rollback that stopped halfway. */
static enum status give_up_unrecorded(struct session *session, struct journal *journal,
                                      const char *cause)
{
    if (!journal_write(&session->dir, journal, JOURNAL_APPLYING))
        return roll_back(session, journal, cause);
    return cli_trouble("%s; the changes are made. To take them back: %s", cause,
                       cli_undo_command(session->invocation, journal));
}

static const char *success(const struct journal *journal, const struct audit_summary *audit)
{
    bool ran_live = false;
    LIST_EACH(const struct consumer_verdict, consumer, &audit->consumers)
        ran_live = ran_live || consumer->ran_live;
    return text_format("Fix %u made %s, verified %s.", journal->id,
                       count_of_changes(&journal->changes),
                       ran_live ? "with the real loader" : "from the files");
}

static enum status carry_out(struct session *session)
{
    const struct invocation *invocation = session->invocation;
    const char *trouble = create_journal_dir(session);
    struct audit_summary before, after;
    if (trouble || (trouble = verify_audit(&session->planner, invocation->tree, &before)))
        return cli_trouble("%s; nothing was changed", trouble);
    struct journal *journal =
        journal_new(&session->dir, invocation->operands, session->plan->changes);
    if ((trouble = transaction_apply(&session->dir, journal)))
        return roll_back(session, journal, trouble);
    trouble = verify_plan(&session->planner, session->plan, invocation->tree, &before, &after);
    if (trouble)
        return roll_back(session, journal,
                         text_format("the result is not the predicted one: %s", trouble));
    if ((trouble = transaction_commit(&session->dir, journal)))
        return give_up_unrecorded(session, journal, trouble);
    progress_clear();
    return finish(session, journal, &after, success(journal, &after));
}

static const char *nothing_to_do(const struct audit_summary *present)
{
    if (findings_at_least(&present->findings, SEVERITY_WARNING).count)
        return "Nothing to do: fix has no repair for what is wrong.";
    return present->consumers.count ? "Nothing to do: no fault was found."
                                    : "Nothing to do: nothing that uses CUDA was found.";
}

static enum status decide(struct session *session)
{
    const struct audit_summary *present = &session->plan->before;
    progress_clear();
    if (!session->plan->changes.count)
        return finish(session, NULL, present, nothing_to_do(present));
    if (!session->is_json || (may_change() && !flags.yes))
        show_plan(&session->page, session->plan);
    if (flags.dry_run)
        return finish(session, NULL, present, "Nothing was changed: this is a dry run.");
    if (!may_change())
        return finish(session, NULL, present,
                      "Nothing was changed: there is no terminal to ask on, and no --yes.");
    if (fflush(stdout) != 0)
        return cli_trouble("cannot show the plan: %s; nothing was changed", strerror(errno));
    return is_confirmed(session) ? carry_out(session)
                                 : finish(session, NULL, present, "Nothing was changed.");
}

static enum status run_fix(struct invocation *invocation)
{
    if (!flags.symlinks)
        return cli_usage_mistake(invocation, "fix needs --symlinks");
    if (invocation->pid && !invocation->operands.count)
        return cli_usage_mistake(invocation, "with --pid, name the target to repair");
    /* Its root and variables count, but no repair changes what it has already mapped. */
    invocation->audit.running = NULL;
    bool is_json = text_equal(invocation->format, "json");
    struct session session = {
        invocation, {is_json ? stderr : stdout, invocation->report.use_colour}, is_json};
    const char *trouble = open_journal_dir(&session);
    invocation->audit.targets = invocation->operands;
    invocation->audit.own_links = journals_own_links(&session.dir.journals);
    session.planner = (struct planner){
        .simulator = {tree_reopen(invocation->tree), invocation->knowledge, invocation->audit},
        .root = invocation->root,
        .risky = flags.risky,
        .ldconfig = flags.ldconfig};
    if (trouble || (trouble = fixups_load(&session.planner.fixups)) ||
        !(session.plan = plan_make(&session.planner, &trouble)))
        return cli_trouble("%s", trouble);
    return decide(&session);
}

static const struct option_spec fix_options[] = {
    {"symlinks", NULL, "repair symbolic links (required)", set_symlinks},
    {"ldconfig", NULL, "may also add a file to ld.so.conf.d and refresh the cache", set_ldconfig},
    {"risky", NULL, "admit repairs that may break something that now runs", set_risky},
    {"dry-run", NULL, "only show the plan", set_dry_run},
    {"yes", NULL, "do not ask", set_yes},
    {0},
};

static const struct command fix_command = {
    .name = "fix",
    .position = 3,
    .operands = "--symlinks [TARGET...]",
    .summary = "Plan repairs by links, prove them on a model, ask, apply and verify.",
    .formats = "text|json",
    .options = fix_options,
    .run = run_fix,
};
REGISTER_COMMAND(fix_command)
