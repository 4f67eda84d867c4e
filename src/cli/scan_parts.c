#include "cli/scan_parts.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/workers.h"
#include "report/parts.h"

#include <errno.h>
#include <string.h>

/* One that went away since it was found must not cost the report of the others. */
static struct string_list still_there(struct tree *tree, const struct string_list *paths,
                                      struct note_list *notes)
{
    struct string_list there = {0};
    LIST_EACH(const char, path, paths) {
        int error;
        struct file *directory = tree_find_directory(tree, path);
        if (directory)
            file_list(directory, &error);
        else
            error = errno;
        struct note note = {path, text_format("cannot be read: %s", strerror(error))};
        if (error)
            list_add_copy(notes, &note);
        else
            list_add(&there, path);
    }
    return there;
}

struct deferred_scan {
    const struct invocation *invocation;
    const struct model *first;
    struct report_parts *parts;
    scan_work work;
    const char *error;
};

static struct string_list prefixes_of_part(const struct deferred_scan *scan, size_t index)
{
    const struct string_list *deferred = &scan->first->inventory->deferred;
    size_t size = scan->invocation->audit.most_environments;
    struct string_list prefixes = {0};
    for (size_t i = index * size; i < MIN_OF((index + 1) * size, deferred->count); i++)
        list_add(&prefixes, deferred->items[i]);
    return prefixes;
}

static bool scan_part(void *context, size_t index)
{
    struct deferred_scan *scan = context;
    struct invocation part = *scan->invocation;
    const char *error = NULL;
    struct note_list notes = {0};
    struct string_list prefixes = prefixes_of_part(scan, index);
    part.tree = tree_apart(part.tree);
    part.audit =
        audit_options_for_part(&part.audit, scan->first, still_there(part.tree, &prefixes, &notes));
    const struct model *model = part.audit.targets.count ? scan->work(&part, &error) : NULL;

    workers_await_turn();
    report_parts_add_notes(scan->parts, &notes);
    if (model)
        error = report_parts_add(scan->parts, model, part.report.matrix);
    elf_forget_files();
    IN_ARENA(scan->parts->arena);
    if (!scan->error)
        scan->error = text_copy_or_null(error);
    return !error;
}

const char *scan_deferred(struct invocation *invocation, struct model *model, scan_work work)
{
    struct report_parts *parts = NEW(struct report_parts);
    const char *error = report_parts_start(parts, invocation->format, invocation->report.verbose);
    if (!error)
        error = report_parts_add(parts, model, invocation->report.matrix);
    list_sort_texts(&model->inventory->deferred);
    size_t size = invocation->audit.most_environments;
    struct deferred_scan scan = {invocation, model, parts, work, error};
    /* Probes and imports run side by side already, and starting one changes the effective user. */
    bool runs_code = invocation->audit.live != LIVE_NONE ||
                     invocation->audit.import == IMPORT_AUTO ||
                     invocation->audit.import == IMPORT_ALWAYS;
    if (!error)
        workers_run((struct work){(model->inventory->deferred.count + size - 1) / size, scan_part,
                                  &scan, .is_serial = runs_code && invocation->tree->is_host});
    report_parts_finish(parts, model);
    invocation->report.parts = parts;
    invocation->report.matrix = parts->matrix;
    return scan.error;
}
