/* What packages need from outside their set, against what they declare. */
#include "package/review.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "package/supply.h"

#include <string.h>

/* A dependency on the package's very version is on another part of the same build. */
static bool depends_on_sibling(const struct parcel *parcel, const struct list *dependencies)
{
    LIST_EACH(const struct relation, relation, dependencies)
        if (relation->exact && text_equal(relation->exact, parcel->version))
            return true;
    return false;
}

static const char *end_of_chain(struct file *link)
{
    enum { MOST_LINKS = 40 };
    for (int i = 0; i < MOST_LINKS; i++) {
        struct file *next = file_find_entry(link->parent, link->target);
        if (!file_is(next, FILE_LINK))
            return path_name(link->target);
        link = next;
    }
    return NULL;
}

void needs_drop_outward_links(struct review *review, struct overlay *overlay)
{
    struct tree *tree = overlay_tree(overlay);
    struct list dropped = {0};
    LIST_EACH(const struct parcel, parcel, &review->parcels) {
        struct list dependencies = supply_dependencies(&review->parcels, parcel);
        LIST_EACH(struct member, member, &parcel->members) {
            struct file *link = member->target ? layout_entry(tree, member) : NULL;
            const char *name = link && !file_follow(link) ? end_of_chain(link) : NULL;
            if (!name)
                continue;
            enum supply supply =
                supply_offer(review->knowledge, &dependencies, name, (struct version){0}).supply;
            if (supply >= SUPPLY_LOOSE ||
                (supply == SUPPLY_NONE && depends_on_sibling(parcel, &dependencies)))
                list_add(&dropped, member);
        }
    }
    LIST_EACH(struct member, member, &dropped) {
        overlay_remove(overlay, member->path);
        member->path = NULL;
    }
}

static bool is_strict(const struct knowledge *knowledge, const struct library *library)
{
    const struct family *family = library ? knowledge_family(knowledge, library) : NULL;
    return family && family->strict;
}

/* Some packages are meant to leave parts out, such as cuDNN's for compiling at run time. */
static bool is_partial_by_design(const struct knowledge *knowledge, const struct parcel *parcel)
{
    LIST_EACH(const struct library, library, &knowledge->libraries)
        LIST_EACH(const struct step, step, &library->opens)
            if (step->unless_owner && text_matches(parcel_label(parcel), step->unless_owner))
                return true;
    return false;
}

/* The binary of a strict family whose other parts the set must therefore hold, or NULL. */
static struct file *part_that_commits(const struct review *review, const struct parcel *parcel,
                                      const struct library *library)
{
    const struct knowledge *knowledge = review->knowledge;
    if (!is_strict(knowledge, library) || is_partial_by_design(knowledge, parcel))
        return NULL;
    LIST_EACH(struct file, file, &parcel->binaries) {
        const struct library *own = knowledge_library_of_file(knowledge, file->name);
        if (!own || !text_equal(own->family, library->family) || strstr(file->path, "/stubs/"))
            continue;
        struct list dependencies = supply_dependencies(&review->parcels, parcel);
        const char *soname =
            text_format("lib%s.so.%u", library->record.name, soname_version(file->name).part[0]);
        struct offer offer = supply_offer(knowledge, &dependencies, soname, (struct version){0});
        return offer.supply >= SUPPLY_LOOSE ? NULL : file;
    }
    return NULL;
}

static bool must_be_shipped(const struct review *review, const struct library *library)
{
    LIST_EACH(const struct parcel, parcel, &review->parcels)
        if (part_that_commits(review, parcel, library))
            return true;
    return false;
}

/* Returns the CUDA libraries among what is shipped. */
static struct list find_shipped(struct review *review)
{
    struct list libraries = {0};
    LIST_EACH(const struct parcel, parcel, &review->parcels) {
        LIST_EACH(const struct member, member, &parcel->members) {
            if (!member->path || !strstr(member->path, ".so") || strstr(member->path, "/stubs/"))
                continue;
            const char *name = path_name(member->path);
            const struct library *library = knowledge_library_of_file(review->knowledge, name);
            map_put(&review->shipped, name, member);
            if (library)
                list_add_once(&libraries, library);
        }
        LIST_EACH(struct file, file, &parcel->binaries)
            if (elf_of(file)->soname && !strstr(file->path, "/stubs/"))
                map_put(&review->shipped, elf_of(file)->soname, file);
    }
    return libraries;
}

/* A copy that is shipped off the search path does no harm where a dependency brings another. */
static void assume_needed(struct review *review, const struct parcel *parcel)
{
    struct list dependencies = supply_dependencies(&review->parcels, parcel), names = {0};
    LIST_EACH(struct file, file, &parcel->binaries)
        LIST_EACH(const char, name, &elf_of(file)->needed)
            list_add_text_once(&names, name);
    LIST_EACH(const char, name, &names) {
        struct offer offer =
            supply_offer(review->knowledge, &dependencies, name, (struct version){0});
        if (offer.supply >= SUPPLY_LOOSE ||
            (!map_get(&review->shipped, name) &&
             !must_be_shipped(review, knowledge_library_of_file(review->knowledge, name))))
            list_add_text_once(&review->options.assumed, name);
    }
}

void needs_assume(struct review *review)
{
    struct list shipped = find_shipped(review);
    LIST_EACH(const struct library, library, &review->knowledge->libraries)
        if (!list_has(&shipped, library) && !must_be_shipped(review, library))
            list_add(&review->options.assumed, text_format("lib%s.so*", library->record.name));
    LIST_EACH(const struct parcel, parcel, &review->parcels)
        assume_needed(review, parcel);
}

struct ledger {
    struct review *review;
    const struct parcel *parcel;
    struct list dependencies;
    struct list names;                      /* those already judged */
    struct finding *findings[SUPPLY_HOLDS]; /* one for each kind of fault */
    struct list unmet[SUPPLY_HOLDS];
};

/* A wheel cannot depend on a system's CUDA. One that offers it as an extra, or is a framework known
 * to do so, leaves the choice to its user on purpose. */
static bool leaves_cuda_to_its_user(const struct ledger *ledger)
{
    const struct knowledge *knowledge = ledger->review->knowledge;
    if (ledger->parcel->format != FORMAT_WHEEL)
        return false;
    LIST_EACH(const struct framework, framework, &knowledge->frameworks)
        if (text_matches_any(ledger->parcel->name, &framework->distributions))
            return true;
    LIST_EACH(const struct relation, relation, &ledger->dependencies)
        if (relation->tie == TIE_OPTIONAL &&
            (text_matches_any(relation->name, knowledge_list(knowledge, "cuda-packages")) ||
             text_matches_any(relation->name, knowledge_list(knowledge, "toolkit-packages"))))
            return true;
    return false;
}

static void judge_need(struct ledger *ledger, struct file *file, const char *name, const char *verb,
                       enum severity severity)
{
    static const char *const faults[] = {
        [SUPPLY_NONE] = "which nothing shipped or declared provides",
        [SUPPLY_WRONG] = "but depends on a version that cannot provide that",
        [SUPPLY_LOOSE] = "but its dependency also admits other majors, which would break it"};
    struct review *review = ledger->review;
    const struct library *library = knowledge_library_of_file(review->knowledge, name);
    if (!library || library->driver || map_get(&review->shipped, name) ||
        must_be_shipped(review, library) || !list_add_text_once(&ledger->names, name))
        return;
    struct list paths = text_words(file->path, "");
    struct offer offer = supply_offer(review->knowledge, &ledger->dependencies, name,
                                      cuda_of_files(review->model->inventory, &paths));
    if (offer.supply == SUPPLY_HOLDS)
        return;
    if (offer.supply == SUPPLY_LOOSE || (!offer.relation && leaves_cuda_to_its_user(ledger)))
        severity = SEVERITY_WARNING;
    struct finding **finding = &ledger->findings[offer.supply];
    if (!*finding)
        *finding = review_finding(review, ledger->parcel, "dependency-undeclared", severity, "");
    list_add(&ledger->unmet[offer.supply], name);
    (*finding)->severity = MIN_OF((*finding)->severity, severity);
    (*finding)->message =
        text_format("%s needs %s, %s", parcel_label(ledger->parcel),
                    text_enumerate(&ledger->unmet[offer.supply], 3), faults[offer.supply]);
    (*finding)->remedy = offer.relation ? "bound the dependency to the major that the soname has"
                                        : "depend on the package that provides it, or ship it";
    const char *why = text_format("%s by %s", verb, file->name);
    if (offer.relation)
        why = text_format("%s; declared: %s", why, offer.relation->text);
    finding_add_detail(*finding, (struct detail){.name = name, .why = why});
    finding_add_path(*finding, file->path);
}

static void judge_opened(struct ledger *ledger, const struct image *image)
{
    struct list loads = image_loads(image);
    LIST_EACH(const struct load, load, &loads) {
        enum need need = load->request->need;
        if (load->assumed && need <= NEED_FRAGILE &&
            list_has(&ledger->parcel->binaries, load->requester->file))
            judge_need(ledger, load->requester->file, load->name, "opened",
                       need == NEED_REQUIRED ? SEVERITY_ERROR : SEVERITY_WARNING);
    }
}

/* The engine finds a missing part by following the front library, so it cannot miss that. */
static void check_front(struct review *review, const struct parcel *parcel,
                        const struct family *family)
{
    const struct file *part =
        part_that_commits(review, parcel, knowledge_library(review->knowledge, family->front));
    unsigned major = part ? soname_version(part->name).part[0] : 0;
    const char *soname = text_format("lib%s.so.%u", family->front, major);
    if (!major ||
        knowledge_library_of_file(review->knowledge, part->name) ==
            knowledge_library(review->knowledge, family->front) ||
        map_get(&review->shipped, soname) || strchr(part->name, '-'))
        return;
    struct finding *finding =
        review_finding(review, parcel, "library-missing", SEVERITY_ERROR,
                       text_format("ships parts of %s without %s", family->title, soname));
    finding_add_path(finding, part->path);
    finding->remedy = "ship it, or depend on the package that does";
}

void check_needs(struct review *review, const struct parcel *parcel)
{
    struct ledger ledger = {review, parcel, supply_dependencies(&review->parcels, parcel)};
    LIST_EACH(const struct family, family, &review->knowledge->families)
        check_front(review, parcel, family);
    if (!parcel_declares(parcel))
        return;
    LIST_EACH(struct file, file, &parcel->binaries)
        LIST_EACH(const char, name, &elf_of(file)->needed)
            judge_need(&ledger, file, name, "needed", SEVERITY_ERROR);
    LIST_EACH(const struct image, image, &review->model->images)
        judge_opened(&ledger, image);
}
