#include "fix/suggest_command.h"

#include "base/text.h"
#include "fix/repair.h"

/* Removing a dangling link cannot make a consumer load, so it is not offered for one. */
static bool is_worth_offering(const struct fixup *fixup, const struct finding *finding)
{
    return fixup->needs != CONSENT_RISKY &&
           (fixup->operation != OPERATION_REMOVE_DANGLING || !finding->consumer);
}

static const struct fixup *fixup_for(const struct fix_context *context,
                                     const struct fixup_list *fixups, const struct finding *finding)
{
    LIST_EACH(const struct fixup, fixup, fixups) {
        if (!is_worth_offering(fixup, finding))
            continue;
        struct repair_list repairs = repairs_propose(context, fixup, finding);
        LIST_EACH(const struct repair, repair, &repairs)
            if (!repair->obstacle || repair->settles)
                return repair->settles ? NULL : fixup;
    }
    return NULL;
}

static struct remedy *remedy_for(const struct fixup *fixup, const struct finding *finding,
                                 const struct string_list *targets)
{
    bool is_bare = finding->consumer && finding->consumer->kind >= CONSUMER_DIRECTORY;
    struct string_list own = list_of_text(is_bare ? NULL : finding->environment);
    /* Some findings are made only when everything is scanned. */
    if (own.count && (finding->consumer || targets->count))
        targets = &own;
    struct action action = action_run("cudaudit", "fix", "--symlinks");
    if (fixup->needs == CONSENT_LDCONFIG)
        list_add(&action.arguments, "--ldconfig");
    LIST_EACH(const char, target, targets)
        list_add(&action.arguments, *target == '-' ? text_format("./%s", target) : target);
    struct remedy *remedy = remedy_of(action);
    remedy->summary = fixup->title;
    return remedy;
}

void suggest_fix_commands(struct model *model, const struct string_list *targets)
{
    struct fixup_list fixups = {0};
    if (!model->findings.count || fixups_load(&fixups))
        return;
    struct fix_context context = {model, targets, .skips_large_reads = true};
    LIST_EACH(struct finding, finding, &model->findings) {
        const struct fixup *fixup = fixup_for(&context, &fixups, finding);
        if (fixup)
            finding_add_best_remedy(finding, remedy_for(fixup, finding, targets));
    }
}
