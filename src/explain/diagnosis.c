#include "explain/diagnosis.h"

#include "audit/audit.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "checks/remedy.h"
#include "report/report.h"

#include <string.h>

const char *const outcome_names[] = {"unrecognised", "harmless",   "found",
                                     "unconfirmed",  "not-layout", "unknown"};

bool diagnosis_needs_scan(const struct reading *reading)
{
    return !reading->foreign &&
           (reading_has(reading, ROLE_FATAL) || reading_has(reading, ROLE_CONSEQUENCE));
}

static void add_cause(struct diagnosis *diagnosis, struct cause cause)
{
    LIST_EACH(const struct cause, other, &diagnosis->causes)
        if (other->finding == cause.finding)
            return;
    list_add(&diagnosis->causes, memory_copy(&cause, sizeof(cause)));
}

static const char *id_of(const struct signature *signature)
{
    return text_or(signature->id, text_or(list_first(&signature->findings), "known-issue"));
}

/* What the line means by itself. Nothing confirms it, so it is at most a warning. */
static struct finding *finding_of_clue(const struct reading *reading, const struct clue *clue)
{
    const struct signature *signature = clue->signature;
    struct finding *finding = NEW(struct finding);
    finding->id = id_of(signature);
    finding->severity = signature->role >= ROLE_HARMLESS ? SEVERITY_INFO : SEVERITY_WARNING;
    finding->message = clue->meaning;
    finding->remedy = clue_text(clue, signature->remedy);
    if (reading->foreign && signature->role < ROLE_HARMLESS && !signature->with.count)
        finding->message = text_format("%s %s", clue->meaning, reading->foreign->meaning);
    return finding;
}

/* A load of the line's library that succeeds today, by a consumer that may have written it. */
static const struct load *sound_load(const struct reading *reading, const struct clue *clue,
                                     const struct model *model, const struct image **user)
{
    LIST_EACH(const struct image, image, &model->images) {
        if (image->consumer->kind >= CONSUMER_DIRECTORY ||
            !could_be_author(reading, clue, image->consumer))
            continue;
        struct list loads = image_loads(*user = image);
        LIST_EACH(const struct load, load, &loads)
            if (load->object && text_equal(path_name(load->name), clue->match.library))
                return load;
    }
    return NULL;
}

static void note_found(struct finding *finding, const char *who, const struct load *load)
{
    finding_add_detail(finding,
                       (struct detail){path_name(load->name), load_version(load), load->file->path,
                                       text_format("what %s gets here now", who)});
    finding->remedy =
        "run it again; if it still fails, run cudaudit explain from the same shell or service, with --for and the program or its environment";
}

static struct finding *report_nowhere(struct examination *exam, const struct load *load)
{
    struct list names = {0};
    list_add(&names, load->name);
    struct finding *finding =
        finding_add(exam->model, exam->consumer, "library-missing", SEVERITY_ERROR,
                    "the program needs %s, which is not installed for it", load->name);
    const struct library_file *present = other_major(exam, load->name);
    finding_add_detail(finding, (struct detail){.name = load->name, .why = "named by the log"});
    finding->remedy = remedy_install(exam, &names, NULL, NULL);
    if (!present)
        return finding;
    finding_add_detail(finding, (struct detail){present->elf->soname, present->version_text,
                                                present->file->path,
                                                "another major, which cannot stand in"});
    finding->remedy = text_format("%s; or use a build of the program made for %s", finding->remedy,
                                  library_label(exam->knowledge, present));
    return finding;
}

/* The program that wrote the log may be one that no scan discovers, so ask for the name as any
 * program would. Returns the fault, or NULL after telling `guess` where the library is found. */
static struct finding *look_for_library(const struct reading *reading, const struct clue *clue,
                                        struct model *model, struct finding *guess)
{
    const struct image *user = NULL;
    const struct load *sound = sound_load(reading, clue, model, &user);
    if (sound) {
        note_found(guess, consumer_label(user->consumer), sound);
        return NULL;
    }
    const struct list *environments = &model->inventory->environments;
    struct image *image = audit_plain_image(
        model, !model->whole_system && environments->count == 1 ? list_first(environments) : NULL,
        false);
    image->consumer->kind = CONSUMER_PROGRAM;
    image->consumer->name = "the program";
    struct request wish = {.name = clue->match.library, .stage = STAGE_USE};
    struct load *load = image_open(image, &wish)->load;
    if (load->file)
        note_found(guess, "any program", load);
    if (load->failure != FAILURE_NOT_FOUND)
        return NULL;
    struct examination exam = examination_of(model, image);
    struct finding *finding = report_misplaced(&exam, load, SEVERITY_ERROR);
    finding = finding ? finding : report_nowhere(&exam, load);
    finding->consumer = NULL;
    finding->environment = image->consumer->environment ? finding->environment : NULL;
    return finding;
}

static bool is_failed_load(const struct model *model, const struct clue *clue)
{
    const struct library *library =
        knowledge_library_of_file(model->inventory->knowledge, clue->match.library);
    return library && !library->driver && text_equal(id_of(clue->signature), "library-missing");
}

/* A lesser finding does not displace the advice for a fault that lies outside the layout. */
static bool settles(const struct clue *clue, const struct finding *finding)
{
    return clue->signature->blame == BLAME_LAYOUT || finding->severity == SEVERITY_ERROR ||
           text_equal(finding->id, id_of(clue->signature)) ||
           text_equal(finding->id, "gpu-memory-low");
}

static void add_causes_of(struct diagnosis *diagnosis, const struct clue *clue, struct model *model)
{
    const struct reading *reading = diagnosis->reading;
    struct list suspects = model ? suspects_of(reading, clue, model) : (struct list){0};
    struct finding *guess = finding_of_clue(reading, clue);
    const struct finding *sought = model && !suspects.count && is_failed_load(model, clue)
                                       ? look_for_library(reading, clue, model, guess)
                                       : NULL;
    if (sought)
        list_add(&suspects, sought);
    bool follows = clue->signature->role == ROLE_CONSEQUENCE && diagnosis->causes.count;
    if (!follows && (!suspects.count || !settles(clue, list_first(&suspects))))
        add_cause(diagnosis, (struct cause){guess, clue, false});
    LIST_EACH(const struct finding, finding, &suspects)
        if (!follows || finding->severity == SEVERITY_ERROR)
            add_cause(diagnosis, (struct cause){finding, clue, true});
}

static int rank_of(const struct cause *cause)
{
    if (cause->on_machine && cause->finding->severity == SEVERITY_ERROR)
        return 0;
    return cause->on_machine && settles(cause->clue, cause->finding) ? 1 : 2;
}

static int compare_causes(const void *left, const void *right)
{
    return rank_of(left) - rank_of(right);
}

static enum outcome outcome_of(const struct diagnosis *diagnosis)
{
    const struct cause *first = list_first(&diagnosis->causes);
    if (!first)
        return reading_has(diagnosis->reading, ROLE_HARMLESS) &&
                       !diagnosis->reading->failed_otherwise
                   ? OUTCOME_HARMLESS
                   : OUTCOME_UNRECOGNISED;
    enum blame blame = first->clue->signature->blame;
    bool is_outside = text_equal(first->finding->id, "known-issue") ||
                      text_equal(first->finding->id, "gpu-memory-low");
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
    const struct clue *foreign = diagnosis->reading->foreign;
    if (foreign && diagnosis->outcome == OUTCOME_UNCONFIRMED)
        text = "The log points at the installation.";
    if (foreign && diagnosis->outcome > OUTCOME_HARMLESS)
        return text_format("%s %s", text, foreign->meaning);
    if (model && diagnosis->outcome != OUTCOME_FOUND && report_count(model, SEVERITY_ERROR))
        return text_format("%s cudaudit scan has errors to show that do not explain this log.",
                           text);
    return text;
}

struct diagnosis diagnose(const struct reading *reading, struct model *model)
{
    struct diagnosis diagnosis = {.reading = reading};
    LIST_EACH(const struct clue, clue, &reading->clues)
        if (clue->signature->role < ROLE_HARMLESS)
            add_causes_of(&diagnosis, clue, model);
    list_sort(&diagnosis.causes, compare_causes);
    diagnosis.outcome = outcome_of(&diagnosis);
    diagnosis.conclusion = conclusion_of(&diagnosis, model);
    LIST_EACH(const struct clue, clue, &reading->clues)
        if (clue->signature->role == ROLE_HARMLESS)
            add_cause(&diagnosis, (struct cause){finding_of_clue(reading, clue), clue, false});
    return diagnosis;
}
