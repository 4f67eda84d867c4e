#include "report/fix.h"

#include "base/path.h"
#include "base/text.h"
#include "report/json.h"

const char *count_of_changes(const struct file_change_list *changes)
{
    return text_format("%zu change%s", changes->count, changes->count == 1 ? "" : "s");
}

static const char *action_of(const struct file_change *change)
{
    enum file_kind before = change->before.status.kind, after = change->after.status.kind;
    if (after == FILE_REGULAR)
        return change->is_cache ? "refresh" : "write";
    if (after == FILE_LINK)
        return before == FILE_LINK ? "repoint" : before == FILE_REGULAR ? "replace" : "link";
    return before == FILE_LINK ? "remove" : "set-aside";
}

static const char *change_text(const struct file_change *change)
{
    const char *text = text_shell_word(path_name(change->path));
    if (change->after.target)
        text = text_format("%s -> %s", text, text_shell_word(change->after.target));
    if (change->after.content) {
        struct string_list lines = text_words(change->after.content, "\n");
        text = text_format("%s, listing %s", text, text_shell_word(list_last(&lines)));
    }
    if (change->before.target)
        return text_format("%s (was -> %s)", text, text_shell_word(change->before.target));
    return entry_state_exists(&change->before) ? text_format("%s (the old file is kept)", text)
                                               : text;
}

static void show_repair(const struct page *page, size_t number, const struct repair *repair)
{
    const char *directory = NULL;
    page_paragraph(page, 0, COLOUR_BOLD, text_format("%zu.", number), repair->fixup->title);
    page_paragraph(page, 3, severity_colour(repair->finding->severity),
                   text_format("%s:", repair->finding->id), repair->finding->message);
    LIST_EACH(const struct file_change, change, &repair->changes) {
        if (!text_equal(directory, path_parent(change->path)))
            page_paragraph(page, 3, COLOUR_NONE, "in", directory = path_parent(change->path));
        page_paragraph(page, 5, COLOUR_GREEN, action_of(change), change_text(change));
    }
    fputc('\n', page->out);
}

static void add_verdicts(struct row_list *rows, const struct model *before,
                         const struct model *after, const struct model *shown)
{
    LIST_EACH(const struct process, process, &before->processes) {
        const struct consumer *old = process->consumer, *new = counterpart(after, old);
        enum verdict was = model_verdict(before, old), is = new ? model_verdict(after, new) : was;
        if (shown ? was == is || counterpart(shown, old) : was == is && !old->named)
            continue;
        struct string_list *row = page_row(rows);
        list_add(row, old->location);
        list_add(row, old->name);
        list_add(row, verdict_names[was]);
        list_add(row, verdict_names[is]);
    }
}

/* Each consumer that was named, and any other whose verdict changes. */
static void add_all_verdicts(struct row_list *rows, const struct plan *plan)
{
    add_verdicts(rows, plan->before->model, plan->after->model, NULL);
    if (plan->wide_after)
        add_verdicts(rows, plan->wide_before->model, plan->wide_after->model, plan->before->model);
}

void show_plan(const struct page *page, const struct plan *plan)
{
    struct row_list rows = {0};
    size_t number = 0;
    LIST_EACH(const struct repair, repair, &plan->repairs)
        show_repair(page, ++number, repair);
    *page_row(&rows) = text_words("ENVIRONMENT CONSUMER BEFORE AFTER", " ");
    add_all_verdicts(&rows, plan);
    if (rows.count > 1) {
        page_table(page, &rows, verdict_colour);
        fputc('\n', page->out);
    }
}

static bool is_same_finding(const struct finding *left, const struct finding *right)
{
    return text_equal(left->id, right->id) && text_equal(left->message, right->message) &&
           text_equal(left->environment, right->environment);
}

static struct string_list reasons_for(const struct plan *plan, const struct finding *finding)
{
    struct string_list reasons = {0};
    LIST_EACH(const struct withheld, withheld, &plan->withheld)
        if (is_same_finding(withheld->finding, finding))
            list_add_text_once(&reasons, withheld->reason);
    return reasons;
}

void show_remaining(const struct page *page, const struct plan *plan, const struct model *model)
{
    const char *heading = "What this fix does not mend:";
    LIST_EACH(const struct finding, finding, &model->findings) {
        if (finding->ignored || finding->severity == SEVERITY_INFO)
            continue;
        if (heading)
            fprintf(page->out, "%s\n\n", heading);
        heading = NULL;
        page_finding(page, finding);
        struct string_list reasons = reasons_for(plan, finding);
        LIST_EACH(const char, reason, &reasons)
            page_paragraph(page, 2, COLOUR_NONE, "not repaired:", reason);
        fputc('\n', page->out);
    }
}

static json_t *json_of_changes(const struct file_change_list *changes)
{
    json_t *array = json_array();
    LIST_EACH(const struct file_change, change, changes)
        json_array_append_new(array, json_pack("{ss so so so}", "action", action_of(change), "path",
                                               json_of_text(change->path), "target",
                                               json_of_text(change->after.target), "old_target",
                                               json_of_text(change->before.target)));
    return array;
}

static json_t *json_of_verdicts(const struct plan *plan)
{
    json_t *array = json_array();
    struct row_list rows = {0};
    add_all_verdicts(&rows, plan);
    LIST_EACH(const struct string_list, row, &rows)
        json_array_append_new(array,
                              json_pack("{so so ss ss}", "environment", json_of_text(row->items[0]),
                                        "consumer", json_of_text(row->items[1]), "before",
                                        row->items[2], "after", row->items[3]));
    return array;
}

void show_fix_json(FILE *out, const struct plan *plan, const struct journal *journal,
                   const struct model *model)
{
    json_t *repairs = json_array(), *findings = json_array();
    LIST_EACH(const struct repair, repair, &plan->repairs)
        json_array_append_new(repairs, json_pack("{ss ss so}", "fixup", repair->fixup->record.name,
                                                 "answers", repair->finding->id, "changes",
                                                 json_of_changes(&repair->changes)));
    LIST_EACH(const struct finding, finding, &model->findings) {
        struct string_list reasons = reasons_for(plan, finding);
        json_t *value = json_of_finding(finding);
        json_object_set_new(value, "not_repaired", json_of_texts(&reasons));
        if (finding->ignored)
            json_decref(value);
        else
            json_array_append_new(findings, value);
    }
    json_write(out,
               json_pack("{si sb so so so so}", "schema", REPORT_SCHEMA, "applied", journal != NULL,
                         "id", journal ? json_integer(journal->id) : json_null(), "repairs",
                         repairs, "verdicts", json_of_verdicts(plan), "findings", findings));
}

void show_journals(const struct page *page, const struct journal_list *journals)
{
    struct row_list rows = {0};
    *page_row(&rows) = text_words("ID TIME STATE CHANGES TARGETS", " ");
    LIST_EACH(const struct journal, journal, journals) {
        struct string_list *row = page_row(&rows);
        list_add(row, text_format("%u", journal->id));
        list_add(row, journal->time);
        list_add(row, journal_state_names[journal->state]);
        list_add(row, text_format("%zu", journal->changes.count));
        list_add(row, journal->targets.count ? text_join(&journal->targets, " ") : "(everything)");
    }
    page_table(page, &rows, NULL);
}

void show_journals_json(FILE *out, const struct journal_list *journals)
{
    json_t *fixes = json_array();
    LIST_EACH(const struct journal, journal, journals)
        json_array_append_new(fixes, json_pack("{si so ss so so}", "id", (int)journal->id, "time",
                                               json_of_text(journal->time), "state",
                                               journal_state_names[journal->state], "targets",
                                               json_of_texts(&journal->targets), "changes",
                                               json_of_changes(&journal->changes)));
    json_write(out, json_pack("{si so}", "schema", REPORT_SCHEMA, "fixes", fixes));
}

void show_undone(const struct page *page, const struct journal *journal)
{
    LIST_EACH(const struct file_change, change, &journal->changes)
        page_paragraph(page, 0, COLOUR_NONE,
                       entry_state_exists(&change->before) ? "restored" : "removed", change->path);
    fprintf(page->out, "Fix %u is undone.\n", journal->id);
}
