/* Parts that must come from one release: cuDNN's, and cublas with cublasLt. */
#include "checks/remedy.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

enum { MOST_LISTED_PARTS = 3 };

/* The members of one family and major in a process. */
struct set {
    const struct family *family;
    struct object *front; /* or the first part, if the front is not loaded */
    struct list parts;
    struct list strangers;           /* the parts that are not of the front's release */
    const struct unresolved *symbol; /* that one member lacks and another needs */
    enum severity severity;
};

static bool is_member(const struct set *set, const struct object *object)
{
    return object && (object == set->front || list_has(&set->parts, object));
}

/* A header may have been left behind by another release, and a package's name may misstate its
 * CUDA, so neither splits a directory. */
static bool releases_differ(const struct object *left, const struct object *right)
{
    const struct library_file *one = left->library, *other = right->library;
    if (one->file->parent != other->file->parent)
        return !version_agrees(one->version, other->version) ||
               !version_agrees(version_cut(one->cuda, 1), version_cut(other->cuda, 1));
    return !text_equal(one->version_source, "header") &&
           !text_equal(other->version_source, "header") &&
           !version_agrees(one->version, other->version);
}

static bool lies_with_a_stranger(const struct set *set, const struct object *part)
{
    LIST_EACH(const struct object, stranger, &set->strangers)
        if (stranger->file->parent == part->file->parent &&
            part->file->parent != set->front->file->parent)
            return true;
    return false;
}

/* A wheel that bundles the front alone, under a name of its own, is meant to get later parts. */
static bool front_invites(const struct set *set, const struct object *part)
{
    const struct library_file *front = set->front->library;
    const char *proper = text_format("lib%s.so", front->library->record.name);
    return !text_starts(front->file->name, proper) && part->file->parent != front->file->parent &&
           version_compare(part->library->version, front->version) >= 0;
}

/* Where the front does not give its version, the part that lies beside it speaks for it. */
static const struct object *reference_of(const struct set *set)
{
    const struct object *first = list_first(&set->parts);
    const struct object *reference = front_invites(set, first) ? first : set->front;
    LIST_EACH(const struct object, part, &set->parts)
        if (!reference->library->version.count && part->file->parent == set->front->file->parent)
            reference = part;
    LIST_EACH(const struct object, part, &set->parts)
        if (!reference->library->version.count)
            reference = part;
    return reference;
}

static void find_strangers(struct set *set)
{
    const struct object *reference = reference_of(set);
    LIST_EACH(const struct object, part, &set->parts)
        if (releases_differ(part, reference))
            list_add(&set->strangers, part);
    LIST_EACH(const struct object, part, &set->parts)
        if (!part->library->version.count && lies_with_a_stranger(set, part))
            list_add_once(&set->strangers, part);
}

static void worsen(struct set *set, enum severity severity)
{
    set->severity = MIN_OF(set->severity, severity);
}

static void find_broken_symbols(struct examination *exam, struct set *set)
{
    LIST_EACH(const struct request, request, &exam->image->requests)
        LIST_EACH(const struct unresolved, symbol, &request->unresolved) {
            struct object *provider = symbol->provider ? symbol->provider->object : NULL;
            if (request->undone || !is_member(set, symbol->importer) ||
                list_has(&exam->explained, symbol) ||
                !(provider ? is_member(set, provider) : set->strangers.count > 0))
                continue;
            list_add(&exam->explained, symbol);
            worsen(set, load_severity(exam, symbol->importer->load));
            set->symbol = set->symbol ? set->symbol : symbol;
        }
    if (!set->symbol || set->strangers.count)
        return;
    /* Only the symbols show it. The odd one is the one that a variable brought, or whose version
     * is not known. */
    struct object *importer = set->symbol->importer, *provider = set->symbol->provider->object;
    bool provider_is_odd = importer == set->front || remedy_drop_entry(exam->image, provider->load);
    list_add(&set->strangers, provider_is_odd ? provider : importer);
}

/* The parts of a strict family check each other, though not their front library. */
static void judge_mixed_parts(struct examination *exam, struct set *set)
{
    const struct object *first = list_first(&set->parts);
    LIST_EACH(const struct object, part, &set->parts)
        if (set->family->strict && releases_differ(part, first))
            worsen(set, load_severity(exam, part->load));
}

static const char *release_of(const struct object *object)
{
    return text_or(object->library->version_text, "an unknown release");
}

static const char *split_message(const struct examination *exam, const struct set *set)
{
    const struct object *stranger = list_first(&set->strangers), *reference = reference_of(set);
    const char *what = set->strangers.count > 1 ? text_format("%zu parts", set->strangers.count)
                                                : object_name(stranger);
    const char *with =
        set->strangers.count == set->parts.count ? object_name(set->front) : "the rest";
    if (version_agrees(stranger->library->version, reference->library->version) &&
        !version_agrees(stranger->library->cuda, reference->library->cuda))
        return text_format("%s will get %s built for CUDA %u with %s built for CUDA %u",
                           subject_of(exam->consumer), what, stranger->library->cuda.part[0], with,
                           reference->library->cuda.part[0]);
    return text_format("%s will get a mixed %s: %s from %s, %s from %s", subject_of(exam->consumer),
                       set->family->title, what,
                       text_or(stranger->library->version_text, "another release"), with,
                       releases_differ(stranger, reference) ? release_of(reference) : "their own");
}

static const char *split_remedy(const struct examination *exam, const struct set *set)
{
    struct inventory *inventory = exam->model->inventory;
    const struct object *stranger = list_first(&set->strangers);
    if (remedy_drop_entry(exam->image, set->front->load) && intended_copy(exam, set->front->load))
        stranger = set->front;
    if (intended_copy(exam, stranger->load))
        return remedy_wrong_copy(exam, stranger->load, NULL);
    const struct package *owner = set->front->library->package;
    if (owner)
        return remedy_reinstall(inventory, owner);
    return text_format("put all of %s in %s from one release", set->family->title,
                       path_parent(set->front->load->opened_as));
}

static void list_members(const struct examination *exam, const struct set *set,
                         struct finding *finding)
{
    size_t listed = 0;
    LIST_EACH(const struct object, stranger, &set->strangers) {
        finding_add_load(finding, exam->image, stranger->load);
        finding->details.count -= ++listed > MOST_LISTED_PARTS;
    }
    if (listed > MOST_LISTED_PARTS)
        finding_add_detail(
            finding,
            (struct detail){.why = text_format("and %zu more parts", listed - MOST_LISTED_PARTS)});
    finding_add_load(finding, exam->image, set->front->load);
    if (set->symbol && set->symbol->name) {
        list_add_once(&finding->loads, set->symbol->importer->load);
        finding_add_detail(finding,
                           (struct detail){.why = text_format("%s: undefined symbol: %s",
                                                              object_name(set->symbol->importer),
                                                              set->symbol->name)});
    }
}

static void judge_set(struct examination *exam, struct set *set)
{
    find_strangers(set);
    find_broken_symbols(exam, set);
    if (!set->strangers.count)
        return;
    judge_mixed_parts(exam, set);
    const struct library *library = set->front->library->library;
    const struct object *reporter = image_reporter(exam->image, library);
    struct violation violation = rule_violated(exam->consumer, library, reporter->library->version);
    if (violation.rule && !violation.rule->record.unverified)
        worsen(set, SEVERITY_ERROR);
    struct finding *finding = finding_add(exam->model, exam->consumer, "family-split",
                                          set->severity, "%s", split_message(exam, set));
    if (violation.rule)
        finding->message = text_format("%s; it needs %s", finding->message, violation.needs);
    list_members(exam, set, finding);
    finding->remedy = split_remedy(exam, set);
    list_add_once(&exam->explained, set->front);
    LIST_EACH(const struct object, part, &set->parts)
        explain_object(exam, part);
}

static bool belongs(const struct examination *exam, const struct object *object,
                    const struct family *family)
{
    return object->library &&
           knowledge_family(exam->knowledge, object->library->library) == family &&
           !list_has(&exam->explained, object);
}

static unsigned major_of(const struct object *object)
{
    return soname_version(object->elf->soname).part[0];
}

/* A process may hold two majors side by side, and each is a set of its own. */
static void judge_family(struct examination *exam, const struct family *family)
{
    struct list seen = {0};
    LIST_EACH(struct object, first, &exam->objects) {
        if (!belongs(exam, first, family) || list_has(&seen, first))
            continue;
        struct set set = {.family = family, .front = first, .severity = SEVERITY_WARNING};
        LIST_EACH(struct object, object, &exam->objects) {
            if (!belongs(exam, object, family) || major_of(object) != major_of(first))
                continue;
            list_add(&seen, object);
            list_add(&set.parts, object);
            if (text_equal(object->library->library->record.name, family->front))
                set.front = object;
        }
        list_remove(&set.parts, set.front);
        if (set.parts.count)
            judge_set(exam, &set);
    }
}

void check_families(struct examination *exam)
{
    LIST_EACH(const struct family, family, &exam->knowledge->families)
        judge_family(exam, family);
}
