#include "fix/stale_links.h"

#include "base/path.h"
#include "base/text.h"
#include "fix/journal.h"
#include "fix/proposers.h"

static struct file *link_still_ours(struct tree *tree, const struct file_change *change)
{
    struct file *link = change->soname ? tree_find_entry(tree, change->path) : NULL;
    struct entry_state found = entry_state_of(link);
    return link && entry_state_matches(&change->after, &found) ? link : NULL;
}

static bool is_pin(const struct file_change *change)
{
    return soname_version(path_name(change->path)).count > soname_version(change->soname).count;
}

static bool is_stale(struct inventory *inventory, const struct file_change *change,
                     struct file *link)
{
    struct file *file = file_follow(link);
    if (!file_is(file, FILE_REGULAR) || !elf_is_sound(elf_of(file)))
        return entry_dangles(link);
    const struct library_file *library = library_file_of(inventory, link);
    if (is_pin(change) && library && !version_agrees(soname_version(link->name), library->version))
        return true;
    return !text_equal(elf_of(file)->soname, change->soname);
}

/* Some parts hold no version, so the pins of a directory go stale together. */
static void add_fellow_pins(struct tree *tree, const struct journal *journal,
                            const struct file *pin, struct file_list *stale)
{
    LIST_EACH(const struct file_change, change, &journal->changes) {
        const struct file *link = link_still_ours(tree, change);
        if (link && is_pin(change) && link->parent == pin->parent)
            list_add_once(stale, link);
    }
}

struct file_list stale_links(struct inventory *inventory, const struct journal_list *journals)
{
    struct file_list stale = {0};
    LIST_EACH(const struct journal, journal, journals)
        LIST_EACH(const struct file_change, change, &journal->changes) {
            struct file *link =
                journal->state == JOURNAL_APPLIED ? link_still_ours(inventory->tree, change) : NULL;
            if (!link || !is_stale(inventory, change, link))
                continue;
            list_add_once(&stale, link);
            if (is_pin(change) && file_follow(link))
                add_fellow_pins(inventory->tree, journal, link, &stale);
        }
    list_sort(&stale, file_compare);
    return stale;
}

static const char *environment_around(const struct model *model, const struct file *link)
{
    const char *nearest = NULL;
    LIST_EACH(const struct environment, environment, &model->inventory->environments)
        if (path_within(link->path, environment->prefix->path) &&
            (!nearest || path_within(environment->prefix->path, nearest)))
            nearest = environment->prefix->path;
    return nearest;
}

static bool is_audited(const struct model *model, const struct file *link)
{
    LIST_EACH(const struct library_directory, directory, &model->inventory->directories)
        if (directory->audited && directory->directory == link->parent)
            return true;
    LIST_EACH(const struct process, process, &model->processes) {
        if (path_within(link->path, process->consumer->location))
            return true;
        LIST_EACH(const struct library_directory, directory, &process->consumer->directories)
            if (directory->directory == link->parent)
                return true;
    }
    return model->whole_system;
}

static bool is_reported(const struct model *model, const struct file *link)
{
    LIST_EACH(const struct finding, finding, &model->findings)
        if ((text_equal(finding->id, "link-dangling") ||
             text_equal(finding->id, "soname-mismatch")) &&
            list_has_text(&finding->paths, link->path))
            return true;
    return false;
}

static const struct file *own_link_behind(struct tree *tree, const struct journal *journal,
                                          const struct finding *finding)
{
    const struct load *load = list_first(&finding->loads);
    const struct file *opened =
        load && load->opened_as ? tree_find_entry(tree, load->opened_as) : NULL;
    LIST_EACH(const struct file_change, change, &journal->changes)
        if (opened && link_still_ours(tree, change) == opened)
            return opened;
    return NULL;
}

/* A link can stay sound, and yet hold a consumer to a release that it has outgrown. */
static void blame_own_links(struct model *model, const struct journal *journal)
{
    LIST_EACH(struct finding, finding, &model->findings) {
        bool is_outgrown = text_equal(finding->id, "symbol-missing") ||
                           text_equal(finding->id, "version-incompatible");
        const struct file *link =
            is_outgrown ? own_link_behind(model->inventory->tree, journal, finding) : NULL;
        if (link)
            finding->remedy =
                text_format("cudaudit undo %u, which takes back the link %s, then fix again; or %s",
                            journal->id, link->path, finding->remedy);
    }
}

void stale_links_report(struct model *model, const struct journal_list *journals)
{
    LIST_EACH(const struct journal, journal, journals)
        if (journal->state == JOURNAL_APPLIED)
            blame_own_links(model, journal);
    struct file_list stale = stale_links(model->inventory, journals);
    struct map by_directory = {0};
    LIST_EACH(struct file, link, &stale) {
        if (!is_audited(model, link) || is_reported(model, link))
            continue;
        const char *directory = link->parent->path;
        struct finding *finding = map_get(&by_directory, directory);
        if (!finding) {
            finding = finding_add(
                model, NULL, file_follow(link) ? "soname-mismatch" : "link-dangling",
                SEVERITY_WARNING,
                "links that cudaudit fix made in %s are stale: what they led to has changed",
                directory);
            finding->environment = environment_around(model, link);
            finding->remedy = "rm";
            map_put(&by_directory, directory, finding);
        }
        finding_add_path(finding, link->path);
        finding->remedy = text_format("%s %s", finding->remedy, text_shell_word(link->path));
    }
}
