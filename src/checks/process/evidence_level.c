/* How much a consumer's findings prove, where no checked knowledge says how it loads. */
#include "checks/checks.h"

static bool rests_on_a_guess(const struct finding *finding)
{
    LIST_EACH(const struct load, load, &finding->loads)
        if (!load->request->is_assumed)
            return false;
    return finding->loads.count > 0;
}

/* Such a copy loads, so whether it is the one that is preloaded matters. */
static bool blames_a_guessed_copy(const struct finding *finding)
{
    const struct load *load = list_first(&finding->loads);
    return load && load->is_guess && load->failure == FAILURE_NONE;
}

/* These come from the knowledge's rules, and not from the files. */
static bool rests_on_a_rule(const struct finding *finding)
{
    return finding_is(finding, FINDING_VERSION_INCOMPATIBLE) ||
           finding_is(finding, FINDING_COMPANION_MISMATCH) ||
           finding_is(finding, FINDING_KNOWN_ISSUE);
}

/* A plug-in finds what its package loaded first, and a package that has loading code is trusted to
 * use it. A module of any other package is unlikely to get a library that is off its path. */
void check_guessed_preloads(struct check_context *check)
{
    struct inventory *inventory = check->model->inventory;
    LIST_EACH(struct load, load, &check->loads) {
        if (!load->is_guess || load->failure != FAILURE_NONE || load->request->is_assumed ||
            load->request->need > NEED_FRAGILE)
            continue;
        if (consumer_has_loading_code(inventory, check->consumer) ||
            consumer_is_mere_dependency(inventory, check->consumer))
            return;
        finding_assume(report_unreachable(
            check, load, SEVERITY_WARNING,
            "off the search path, so it works only if its Python code preloads that"));
    }
}

void weigh_evidence(struct check_context *check)
{
    const struct consumer *consumer = check->consumer;
    LIST_EACH(struct finding, finding, &check->model->findings) {
        if (finding->consumer != consumer)
            continue;
        if (rests_on_a_guess(finding) || blames_a_guessed_copy(finding) ||
            (consumer->is_newer_than_knowledge && rests_on_a_rule(finding)))
            finding_assume(finding);
        /* Its loading code may know of places outside the environment. */
        if (finding_is(finding, FINDING_LIBRARY_UNREACHABLE) &&
            consumer->kind == CONSUMER_PACKAGE && !consumer->import &&
            consumer_has_loading_code(check->model->inventory, consumer))
            finding_assume(finding);
        if (finding->severity == SEVERITY_ERROR &&
            consumer_is_mere_dependency(check->model->inventory, consumer))
            finding_assume(finding);
    }
}
