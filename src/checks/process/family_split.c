/* Parts that must come from one release: cuDNN's, and cublas with cublasLt. */
#include "checks/remedies.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

/* The members of one family and major in a process. */
struct family_set {
    const struct family *family;
    struct object *front; /* or the first part, if the front is not loaded */
    struct object_list parts;
    struct object_list mismatched;   /* the parts that are not of the front's release */
    const struct unresolved *symbol; /* that one member lacks and another needs */
    enum severity severity;
};

static bool is_member(const struct family_set *set, const struct object *object)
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

static bool is_beside_mismatched_part(const struct family_set *set, const struct object *part)
{
    LIST_EACH(const struct object, mismatched_part, &set->mismatched)
        if (mismatched_part->file->parent == part->file->parent &&
            part->file->parent != set->front->file->parent)
            return true;
    return false;
}

/* A wheel that bundles the front alone, under a name of its own, is meant to get later parts. */
static bool front_accepts_later_parts(const struct family_set *set, const struct object *part)
{
    const struct library_file *front = set->front->library;
    const char *proper = text_format("lib%s.so", front->library->record.name);
    return !text_starts(front->file->name, proper) && part->file->parent != front->file->parent &&
           version_compare(part->library->version, front->version) >= 0;
}

/* If the front library has no known version, a part in its directory is the reference. */
static const struct object *reference_of(const struct family_set *set)
{
    const struct object *first = list_first(&set->parts);
    const struct object *reference = front_accepts_later_parts(set, first) ? first : set->front;
    LIST_EACH(const struct object, part, &set->parts)
        if (!reference->library->version.count && part->file->parent == set->front->file->parent)
            reference = part;
    LIST_EACH(const struct object, part, &set->parts)
        if (!reference->library->version.count)
            reference = part;
    return reference;
}

static void find_mismatched_parts(struct family_set *set)
{
    const struct object *reference = reference_of(set);
    LIST_EACH(const struct object, part, &set->parts)
        if (releases_differ(part, reference))
            list_add(&set->mismatched, part);
    LIST_EACH(const struct object, part, &set->parts)
        if (!part->library->version.count && is_beside_mismatched_part(set, part))
            list_add_once(&set->mismatched, part);
}

static void worsen(struct family_set *set, enum severity severity)
{
    set->severity = MIN_OF(set->severity, severity);
}

static bool framework_tolerates(const struct consumer *consumer, const char *name)
{
    return consumer->framework && list_has_text(&consumer->framework->tolerates, name);
}

/* The severity of a mismatched part. Some work still runs with a tolerated one, so it is a warning
 * until a real call fails. */
static enum severity misfit_severity(const struct check_context *check,
                                     const struct family_set *set, const struct object *part)
{
    const char *name = part->library->library->record.name;
    const struct request *request = part->load->request;
    enum severity severity = load_severity(check, part->load);
    bool holds_functions = request->step && request->step->entry;
    /* The front library may abort if such a part does not load. */
    if (request->failed && holds_functions)
        return severity;
    /* The version checks leave out the parts that another part opens. */
    bool passes_unchecked = !request->failed && request->step && !holds_functions &&
                            list_has(&set->parts, request->requester);
    if (passes_unchecked || list_has_text(&set->family->tolerates, name) ||
        framework_tolerates(check->consumer, name))
        return MAX_OF(severity, SEVERITY_WARNING);
    return severity;
}

static void find_broken_symbols(struct check_context *check, struct family_set *set)
{
    LIST_EACH(const struct request, request, &check->process->requests)
        LIST_EACH(const struct unresolved, symbol, &request->unresolved) {
            struct object *provider = symbol->provider ? symbol->provider->object : NULL;
            if (request->undone || !is_member(set, symbol->importer) ||
                list_has(&check->explained_symbols, symbol))
                continue;
            bool is_family_fault = provider ? is_member(set, provider) : set->mismatched.count > 0;
            if (!is_family_fault)
                continue;
            list_add(&check->explained_symbols, symbol);
            worsen(set, misfit_severity(check, set, symbol->importer));
            set->symbol = set->symbol ? set->symbol : symbol;
        }
    if (!set->symbol || set->mismatched.count)
        return;
    /* No version differs, so only the missing symbol shows the mismatch. Blame the provider if the
     * front library imports from it or a variable chose it; otherwise blame the importer. */
    struct object *importer = set->symbol->importer, *provider = set->symbol->provider->object;
    bool provider_is_odd = importer == set->front || load_is_by_variable(provider->load);
    list_add(&set->mismatched, provider_is_odd ? provider : importer);
}

/* The parts of a strict family check each other, though not their front library. */
static void judge_mixed_parts(struct check_context *check, struct family_set *set)
{
    const struct object *first = list_first(&set->parts);
    LIST_EACH(const struct object, part, &set->parts)
        if (set->family->strict && releases_differ(part, first))
            worsen(set, misfit_severity(check, set, part));
}

static const char *release_of(const struct object *object)
{
    return text_or(object->library->version_text, "an unknown release");
}

static const char *split_message(const struct check_context *check, const struct family_set *set)
{
    const struct object *mismatched_part = list_first(&set->mismatched),
                        *reference = reference_of(set);
    const char *what = set->mismatched.count > 1 ? text_format("%zu parts", set->mismatched.count)
                                                 : object_name(mismatched_part);
    const char *with =
        set->mismatched.count == set->parts.count ? object_name(set->front) : "the rest";
    if (version_agrees(mismatched_part->library->version, reference->library->version) &&
        !version_agrees(mismatched_part->library->cuda, reference->library->cuda))
        return text_format("%s will get %s built for CUDA %u with %s built for CUDA %u",
                           subject_of(check->consumer), what,
                           mismatched_part->library->cuda.part[0], with,
                           reference->library->cuda.part[0]);
    return text_format("%s will get a mixed %s: %s from %s, %s from %s",
                       subject_of(check->consumer), set->family->title, what,
                       text_or(mismatched_part->library->version_text, "another release"), with,
                       releases_differ(mismatched_part, reference) ? release_of(reference)
                                                                   : "their own");
}

static struct remedy *split_remedy(const struct check_context *check, const struct family_set *set)
{
    struct inventory *inventory = check->model->inventory;
    const struct object *mismatched_part = list_first(&set->mismatched);
    if (load_is_by_variable(set->front->load) && intended_copy(check, set->front->load))
        mismatched_part = set->front;
    if (intended_copy(check, mismatched_part->load))
        return remedy_wrong_copy(check, mismatched_part->load, NULL);
    const struct package *owner = set->front->library->package;
    if (owner)
        return remedy_reinstall(inventory, owner);
    return remedy_by_hand("put all of %s in %s from one release", set->family->title,
                          text_shell_word(path_parent(set->front->load->opened_as)));
}

static void list_members(const struct check_context *check, const struct family_set *set,
                         struct finding *finding)
{
    LIST_EACH(const struct object, part, &set->mismatched)
        finding_add_load(finding, check->process, part->load);
    finding_add_load(finding, check->process, set->front->load);
    if (set->symbol && set->symbol->name) {
        list_add_once(&finding->loads, set->symbol->importer->load);
        finding_add_name(finding, set->symbol->name);
        finding_add_detail(finding,
                           (struct detail){.why = text_format("%s: undefined symbol: %s",
                                                              object_name(set->symbol->importer),
                                                              set->symbol->name)});
    }
}

static void judge_set(struct check_context *check, struct family_set *set)
{
    find_mismatched_parts(set);
    find_broken_symbols(check, set);
    if (!set->mismatched.count)
        return;
    judge_mixed_parts(check, set);
    const struct library *library = set->front->library->library;
    const struct object *reporter = process_reporter(check->process, library);
    struct violation violation =
        rule_violated(check->consumer, library, reporter->library->version);
    if (violation.rule && !violation.rule->record.unverified)
        worsen(set, SEVERITY_ERROR);
    struct finding *finding = finding_add(check->model, check->consumer, FINDING_FAMILY_SPLIT,
                                          set->severity, "%s", split_message(check, set));
    if (violation.rule)
        finding->message = text_format("%s; it needs %s", finding->message, violation.needs);
    list_members(check, set, finding);
    finding_add_remedy(finding, split_remedy(check, set));
    list_add_once(&check->explained, set->front);
    LIST_EACH(const struct object, part, &set->parts)
        explain_object(check, part);
}

static bool belongs(const struct check_context *check, const struct object *object,
                    const struct family *family)
{
    return object->library &&
           knowledge_family(check->knowledge, object->library->library) == family &&
           !list_has(&check->explained, object);
}

static unsigned major_of(const struct object *object)
{
    return soname_version(object->elf->soname).part[0];
}

/* A process may hold two majors side by side, and each is a set of its own. */
static void judge_family(struct check_context *check, const struct family *family)
{
    struct object_list seen = {0};
    LIST_EACH(struct object, first, &check->objects) {
        if (!belongs(check, first, family) || list_has(&seen, first))
            continue;
        struct family_set set = {.family = family, .front = first, .severity = SEVERITY_WARNING};
        LIST_EACH(struct object, object, &check->objects) {
            if (!belongs(check, object, family) || major_of(object) != major_of(first))
                continue;
            list_add(&seen, object);
            list_add(&set.parts, object);
            if (text_equal(object->library->library->record.name, family->front))
                set.front = object;
        }
        list_remove(&set.parts, set.front);
        if (set.parts.count)
            judge_set(check, &set);
    }
}

void check_families(struct check_context *check)
{
    LIST_EACH(const struct family, family, &check->knowledge->families)
        judge_family(check, family);
}
