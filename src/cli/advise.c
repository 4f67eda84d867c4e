#include "cli/cli.h"

#include "base/memory.h"
#include "base/pattern.h"
#include "base/text.h"
#include "report/advice.h"

#include <string.h>
#include <strings.h>

static bool has_builds(const struct framework *framework)
{
    LIST_EACH(const struct release, release, &framework->releases)
        if (release->builds.count)
            return true;
    return false;
}

/* By its import name, its title or the name of one of its packages. */
static const struct framework *framework_called(const struct knowledge *knowledge, const char *name)
{
    LIST_EACH(const struct framework, framework, &knowledge->frameworks)
        if (strcasecmp(framework->record.name, name) == 0 ||
            strcasecmp(text_or(framework->title, ""), name) == 0)
            return framework;
    LIST_EACH(const struct framework, framework, &knowledge->frameworks)
        if (text_matches_any(distribution_name(name), &framework->distributions))
            return framework;
    return NULL;
}

/* An add-on's release that lists no builds has those of the host's release that it goes with. */
static const struct framework *with_host_builds(const struct knowledge *knowledge,
                                                const struct framework *framework)
{
    const struct framework *host =
        framework ? record_find(&knowledge->frameworks, framework->host) : NULL;
    if (!host)
        return framework;
    struct framework *copy = memory_copy(framework, sizeof(*framework));
    copy->releases = (struct list){0};
    LIST_EACH(const struct release, release, &framework->releases) {
        struct release *own = memory_copy(release, sizeof(*release));
        LIST_EACH(const struct release, hosts, &host->releases)
            if (!own->builds.count && own->host && range_admits(own->host, release_oldest(hosts))) {
                own->builds = hosts->builds;
                own->record.unverified = own->record.unverified || hosts->record.unverified;
            }
        list_add(&copy->releases, own);
    }
    return copy;
}

static void add_build(struct counsel *counsel, struct advice advice)
{
    list_add(&counsel->builds, memory_copy(&advice, sizeof(advice)));
}

static void list_release(const struct consultation *consultation, struct counsel *counsel,
                         const struct release *release, const char *cuda_tag)
{
    LIST_EACH(const struct build, build, &release->builds) {
        struct advice advice = advice_on(consultation->knowledge, counsel->framework, release,
                                         build, &consultation->machine);
        if (cuda_tag && !text_equal(cuda_tag, text_replace(version_text(build->cuda), ".", "")))
            continue;
        if (cuda_tag)
            counsel->best = advice.fit == FIT_NONE ? (struct advice){0} : advice;
        if (build != counsel->best.build && (counsel->version || advice.fit != FIT_NONE))
            add_build(counsel, advice);
    }
}

/* An unverified release, which is shown as such, is better advice than none. */
static struct advice best_of(const struct consultation *consultation,
                             const struct framework *framework, const struct release *only)
{
    struct advice best =
        advice_best(consultation->knowledge, framework, only, &consultation->machine);
    LIST_EACH(const struct release, release, &framework->releases)
        if (!only && !best.build)
            best = advice_best(consultation->knowledge, framework, release, &consultation->machine);
    return best;
}

/* `cuda_tag` is the 126 of torch==2.7+cu126, or NULL. */
static struct counsel *add_counsel(struct consultation *consultation, struct counsel wish,
                                   bool every_build, const char *cuda_tag)
{
    struct counsel *counsel = memory_copy(&wish, sizeof(wish));
    list_add(&consultation->counsels, counsel);
    if (consultation->obstacle)
        return counsel;
    if (!cuda_tag && (!wish.version || wish.release))
        counsel->best = best_of(consultation, wish.framework, wish.release);
    const struct release *release = wish.version ? wish.release : counsel->best.release;
    if (release && every_build)
        list_release(consultation, counsel, release, cuda_tag);
    struct list others = counsel->builds;
    counsel->builds = (struct list){0};
    if (counsel->best.build)
        add_build(counsel, counsel->best);
    else
        counsel->other = best_of(consultation, wish.framework, NULL);
    list_add_all(&counsel->builds, &others);
    return counsel;
}

/* Returns NULL, or the usage mistake. */
static const char *add_wish(struct consultation *consultation, const char *operand)
{
    enum { NAME = 1, VERSION = 5, CUDA_TAG = 9 };
    struct list parts = pattern_groups(
        "^([A-Za-z][-A-Za-z0-9_. ]*[A-Za-z0-9])(\\[[^]]*\\])? *((==?) *([Rr]?[0-9]+(\\.[0-9]+)*[a-z0-9]*)(\\.\\*)?(\\+cu([0-9]+))?)?$",
        operand);
    if (!parts.count)
        return text_format("advise takes FRAMEWORK or FRAMEWORK==VERSION, not \"%s\"", operand);
    const struct knowledge *knowledge = consultation->knowledge;
    struct counsel wish = {
        .framework = with_host_builds(knowledge, framework_called(knowledge, parts.items[NAME]))};
    struct list names = {0};
    LIST_EACH(const struct framework, framework, &knowledge->frameworks)
        if (has_builds(with_host_builds(knowledge, framework)))
            list_add(&names, framework->record.name);
    if (!wish.framework || !has_builds(wish.framework))
        return text_format("no builds are known of \"%s\", only of %s",
                           (const char *)parts.items[NAME], text_enumerate(&names, names.count));
    const char *version = parts.items[VERSION], *tag = parts.items[CUDA_TAG];
    if (*version) {
        wish.version = version;
        wish.release = advice_release(wish.framework, &wish.version);
    }
    add_counsel(consultation, wish, true, *tag ? tag : NULL);
    return NULL;
}

static void read_machine(const struct invocation *invocation, struct consultation *consultation)
{
    struct inventory *inventory =
        inventory_new(invocation->tree, invocation->knowledge, &invocation->audit.variables, false);
    const struct host *host =
        host_read(inventory, invocation->audit.driver, &invocation->audit.gpus);
    consultation->driver_text = host->kernel_version;
    consultation->machine.driver = version_parse(host->kernel_version);
    consultation->machine.gpus = host_visible_capabilities(host, &invocation->audit.variables);
    consultation->obstacle = advice_obstacle(invocation->knowledge, &consultation->machine);
}

static enum status run_advise(struct invocation *invocation)
{
    struct consultation consultation = {.knowledge = invocation->knowledge};
    read_machine(invocation, &consultation);
    LIST_EACH(const char, operand, &invocation->operands) {
        const char *mistake = add_wish(&consultation, operand);
        if (mistake)
            return cli_usage_mistake(invocation, mistake);
    }
    LIST_EACH(const struct framework, framework, &invocation->knowledge->frameworks)
        if (!invocation->operands.count && has_builds(framework) && !framework->host &&
            !framework->application)
            add_counsel(&consultation, (struct counsel){.framework = framework}, false, NULL);
    struct page page = {stdout, invocation->report.colour};
    if (text_equal(invocation->format, "json"))
        consultation_json(stdout, &consultation);
    else
        consultation_text(&page, &consultation);
    size_t fitting = 0;
    LIST_EACH(const struct counsel, counsel, &consultation.counsels)
        fitting += counsel->best.build != NULL;
    return fitting >= MAX_OF(invocation->operands.count, (size_t)1) ? STATUS_CLEAN
                                                                    : STATUS_FINDINGS;
}

static const struct command advise_command = {
    .name = "advise",
    .position = 7,
    .operands = "[FRAMEWORK[==VERSION]]",
    .summary = "Show the builds that fit this driver and GPU, or what a framework needs.",
    .formats = "text|json",
    .run = run_advise,
};
REGISTER_COMMAND(advise_command)
