#include "explain/diagnosis.h"

#include "audit/audit.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "checks/remedies.h"

#include <string.h>

const char *const outcome_names[] = {"unrecognised", "harmless",   "found",
                                     "unconfirmed",  "not-layout", "unknown"};

bool diagnosis_needs_scan(const struct log_analysis *analysis)
{
    return !analysis->foreign &&
           (log_analysis_has(analysis, ROLE_FATAL) || log_analysis_has(analysis, ROLE_CONSEQUENCE));
}

static void add_cause(struct diagnosis *diagnosis, struct cause cause)
{
    finding_settle(cause.finding);
    LIST_EACH(const struct cause, other, &diagnosis->causes)
        if (other->finding == cause.finding)
            return;
    list_add_copy(&diagnosis->causes, &cause);
}

static const char *id_of(const struct signature *signature)
{
    return text_or(signature->id, text_or(list_first(&signature->findings), FINDING_KNOWN_ISSUE));
}

/* What the line means by itself. Nothing confirms it, so it is at most a warning. */
static struct finding *finding_of_log_match(const struct log_analysis *analysis,
                                            const struct log_match *match)
{
    const struct signature *signature = match->signature;
    struct finding *finding = NEW(struct finding);
    finding->id = id_of(signature);
    finding->severity = signature->role >= ROLE_HARMLESS ? SEVERITY_INFO : SEVERITY_WARNING;
    finding->evidence = EVIDENCE_ASSUMED;
    finding->message = match->meaning;
    finding_add_subject(finding, signature->record.name);
    finding_add_remedy(finding, remedy_from_knowledge(log_match_text(match, signature->remedy),
                                                      &signature->commands, NULL, NULL));
    if (analysis->foreign && signature->role < ROLE_HARMLESS && !signature->with.count)
        finding->message = text_format("%s %s", match->meaning, analysis->foreign->meaning);
    return finding;
}

/* A load of the line's library that succeeds today, by a consumer that may have written it. */
static const struct load *sound_load(const struct log_analysis *analysis,
                                     const struct log_match *match, const struct model *model,
                                     const struct process **user)
{
    LIST_EACH(const struct process, process, &model->processes) {
        if (process->consumer->kind >= CONSUMER_DIRECTORY ||
            !could_be_author(analysis, match, process->consumer))
            continue;
        struct load_list loads = process_loads(*user = process);
        LIST_EACH(const struct load, load, &loads)
            if (load->object && text_equal(path_name(load->name), match->span.library))
                return load;
    }
    return NULL;
}

static void note_found(struct finding *finding, const char *who, const struct load *load)
{
    finding_add_detail(finding,
                       (struct detail){path_name(load->name), load_version(load), load->file->path,
                                       text_format("what %s gets here now", who)});
    finding->remedies.count = 0;
    finding_add_remedy(
        finding,
        remedy_by_hand(
            "run it again; if it still fails, run `cudaudit explain` from the same shell or service, with --for and the program or its environment"));
}

static struct finding *report_nowhere(struct check_context *check, const struct load *load)
{
    struct string_list names = {0};
    list_add(&names, load->name);
    struct finding *finding =
        finding_add(check->model, check->consumer, FINDING_LIBRARY_MISSING, SEVERITY_ERROR,
                    "the program needs %s, which is not installed for it", load->name);
    const struct library_file *present = other_major(check, load->name);
    finding_add_detail(finding, (struct detail){.name = load->name, .why = "named by the log"});
    finding_add_subject(finding, subject_of_name(load->name));
    finding_add_remedy(finding, remedy_install(check, &names, NULL, NULL));
    if (!present)
        return finding;
    finding_add_detail(finding, (struct detail){present->elf->soname, present->version_text,
                                                present->file->path,
                                                "another major, which cannot stand in"});
    finding_add_remedy(finding, remedy_by_hand("use a build of the program made for %s",
                                               library_label(check->knowledge, present)));
    return finding;
}

/* The program that wrote the log may be one that no scan discovers, so ask for the name as any
 * program would. Returns the fault, or NULL after telling `guess` where the library is found. */
static struct finding *look_for_library(const struct log_analysis *analysis,
                                        const struct log_match *match, struct model *model,
                                        struct finding *guess)
{
    const struct process *user = NULL;
    const struct load *sound = sound_load(analysis, match, model, &user);
    if (sound) {
        note_found(guess, consumer_label(user->consumer), sound);
        return NULL;
    }
    const struct environment_list *environments = &model->inventory->environments;
    struct process *process = audit_plain_process(
        model, !model->whole_system && environments->count == 1 ? list_first(environments) : NULL,
        false);
    process->consumer->kind = CONSUMER_PROGRAM;
    process->consumer->name = "the program";
    struct request args = {.name = match->span.library, .stage = STAGE_USE};
    struct load *load = process_dlopen(process, &args)->load;
    if (load->file)
        note_found(guess, "any program", load);
    if (load->failure != FAILURE_NOT_FOUND)
        return NULL;
    struct check_context check = check_context_of(model, process);
    struct finding *finding = report_misplaced(&check, load, SEVERITY_ERROR);
    finding = finding ? finding : report_nowhere(&check, load);
    finding->consumer = NULL;
    finding->environment = process->consumer->environment ? finding->environment : NULL;
    return finding;
}

static bool is_failed_load(const struct model *model, const struct log_match *match)
{
    const struct library *library =
        knowledge_library_of_file(model->inventory->knowledge, match->span.library);
    return library && !library->driver &&
           text_equal(id_of(match->signature), FINDING_LIBRARY_MISSING);
}

/* A lesser finding does not displace the advice for a fault that lies outside the layout. */
static bool settles(const struct log_match *match, const struct finding *finding)
{
    return match->signature->blame == BLAME_LAYOUT || finding->severity == SEVERITY_ERROR ||
           finding_is(finding, id_of(match->signature)) ||
           finding_is(finding, FINDING_GPU_MEMORY_LOW);
}

static void add_causes_of(struct diagnosis *diagnosis, const struct log_match *match,
                          struct model *model)
{
    const struct log_analysis *analysis = diagnosis->analysis;
    struct finding_list suspects =
        model ? suspects_of(analysis, match, model) : (struct finding_list){0};
    struct finding *guess = finding_of_log_match(analysis, match);
    const struct finding *sought = model && !suspects.count && is_failed_load(model, match)
                                       ? look_for_library(analysis, match, model, guess)
                                       : NULL;
    if (sought)
        list_add(&suspects, sought);
    bool follows = match->signature->role == ROLE_CONSEQUENCE && diagnosis->causes.count;
    if (!follows && (!suspects.count || !settles(match, list_first(&suspects))))
        add_cause(diagnosis, (struct cause){guess, match, false});
    LIST_EACH(struct finding, finding, &suspects)
        if (!follows || finding->severity == SEVERITY_ERROR)
            add_cause(diagnosis, (struct cause){finding, match, true});
}

static int rank_of(const struct cause *cause)
{
    if (cause->on_machine && cause->finding->severity == SEVERITY_ERROR)
        return 0;
    return cause->on_machine && settles(cause->match, cause->finding) ? 1 : 2;
}

static int compare_causes(const void *left, const void *right)
{
    return rank_of(left) - rank_of(right);
}

static enum diagnosis_outcome outcome_of(const struct diagnosis *diagnosis)
{
    const struct cause *first = list_first(&diagnosis->causes);
    if (!first)
        return log_analysis_has(diagnosis->analysis, ROLE_HARMLESS) &&
                       !diagnosis->analysis->failed_otherwise
                   ? OUTCOME_HARMLESS
                   : OUTCOME_UNRECOGNISED;
    enum blame blame = first->match->signature->blame;
    bool is_outside = finding_is(first->finding, FINDING_KNOWN_ISSUE) ||
                      finding_is(first->finding, FINDING_GPU_MEMORY_LOW);
    bool is_mere_hint = first->on_machine && first->finding->severity == SEVERITY_INFO;
    if (blame == BLAME_ELSEWHERE ? is_outside || !first->on_machine : is_outside && is_mere_hint)
        return OUTCOME_ELSEWHERE;
    if (first->on_machine)
        return OUTCOME_FOUND;
    return blame == BLAME_UNKNOWN ? OUTCOME_UNKNOWN : OUTCOME_UNCONFIRMED;
}

static const char *conclusion_of(const struct diagnosis *diagnosis, const struct model *model)
{
    static const char *const conclusions[] = {
        [OUTCOME_UNRECOGNISED] =
            "The log is not recognised: it holds no CUDA error that cudaudit knows. cudaudit scan checks the installation itself.",
        [OUTCOME_HARMLESS] = "The log shows no failure, only warnings that are harmless.",
        [OUTCOME_FOUND] = "The cause is on this machine.",
        [OUTCOME_UNCONFIRMED] =
            "The log points at the installation, but the scan shows no fault that would print it. It may be from another machine, another environment or an earlier state.",
        [OUTCOME_ELSEWHERE] = "The layout of the libraries is not at fault.",
        [OUTCOME_UNKNOWN] =
            "The cause is not known, and nothing points at the layout of the libraries.",
    };
    const char *text = conclusions[diagnosis->outcome];
    const struct log_match *foreign = diagnosis->analysis->foreign;
    if (foreign && diagnosis->outcome == OUTCOME_UNCONFIRMED)
        text = "The log points at the installation.";
    if (foreign && diagnosis->outcome > OUTCOME_HARMLESS)
        return text_format("%s %s", text, foreign->meaning);
    if (model && diagnosis->outcome != OUTCOME_FOUND &&
        findings_at_least(&model->findings, SEVERITY_ERROR).count)
        return text_format("%s cudaudit scan has errors to show that do not explain this log.",
                           text);
    return text;
}

struct diagnosis diagnose(const struct log_analysis *analysis, struct model *model)
{
    struct diagnosis diagnosis = {.analysis = analysis};
    LIST_EACH(const struct log_match, match, &analysis->matches)
        if (match->signature->role < ROLE_HARMLESS)
            add_causes_of(&diagnosis, match, model);
    list_sort(&diagnosis.causes, compare_causes);
    diagnosis.outcome = outcome_of(&diagnosis);
    diagnosis.conclusion = conclusion_of(&diagnosis, model);
    LIST_EACH(const struct log_match, match, &analysis->matches)
        if (match->signature->role == ROLE_HARMLESS)
            add_cause(&diagnosis,
                      (struct cause){finding_of_log_match(analysis, match), match, false});
    return diagnosis;
}
