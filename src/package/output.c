#include "package/output.h"

#include "base/text.h"
#include "report/json.h"
#include "report/page.h"

static const char *verdict_of(const struct consumer *consumer, enum verdict verdict)
{
    return consumer ? verdict_names[verdict] : NULL;
}

static void put_parcel(const struct page *page, const struct parcel *parcel)
{
    const char *label = parcel_label(parcel), *format = parcel_format_names[parcel->format];
    page_paragraph(page, 0, TINT_BOLD,
                   parcel->version ? text_format("%s %s", label, parcel->version) : label,
                   parcel->architecture ? text_format("(%s, %s)", format, parcel->architecture)
                                        : text_format("(%s)", format));
    if (parcel->gpu_targets.count)
        page_paragraph(page, 2, TINT_NONE, "GPU code:", text_join(&parcel->gpu_targets, " "));
}

static enum tint change_tint(const char *name)
{
    return text_equal(name, "breaks")                                  ? TINT_RED
           : text_equal(name, "worsens")                               ? TINT_YELLOW
           : text_equal(name, "heals") || text_equal(name, "improves") ? TINT_GREEN
                                                                       : TINT_NONE;
}

static void put_changes(const struct page *page, const struct review *review, bool verbose)
{
    struct list rows = {0};
    size_t unchanged = 0;
    *page_row(&rows) = text_words("ENVIRONMENT CONSUMER NOW AFTER CHANGE", " ");
    LIST_EACH(const struct change, change, &review->changes) {
        const struct consumer *consumer = change->after ? change->after : change->before;
        if (text_equal(change_name(change), "none") && !verbose) {
            unchanged++;
            continue;
        }
        struct list *row = page_row(&rows);
        list_add(row, consumer->location);
        list_add(row, consumer_label(consumer));
        list_add(row, text_or(verdict_of(change->before, change->verdict_before), "-"));
        list_add(row, text_or(verdict_of(change->after, change->verdict_after), "-"));
        list_add(row, change_name(change));
    }
    fputc('\n', page->out);
    if (rows.count > 1)
        page_table(page, &rows, change_tint);
    fprintf(page->out,
            "Verdicts that stay as they are: %zu. Findings that are there already: %zu.\n",
            unchanged, review->preexisting.count);
}

void review_text(FILE *out, const struct review *review, const struct report_options *options)
{
    struct page page = {out, options->colour};
    LIST_EACH(const struct parcel, parcel, &review->parcels)
        put_parcel(&page, parcel);
    if (review->before)
        put_changes(&page, review, options->verbose);
    LIST_EACH(const struct finding, finding, &review->model->findings) {
        if (finding->ignored)
            continue;
        fputc('\n', out);
        page_finding(&page, finding);
    }
    if (review->model->inventory->notes.count)
        fputc('\n', out);
    LIST_EACH(const struct note, note, &review->model->inventory->notes)
        page_paragraph(&page, 0, TINT_DIM,
                       "note:", text_format("%s: %s", note->path, note->message));
    fprintf(out, "\n%s; %s.\n", report_summary(review->model),
            review->before ? "nothing was installed" : "judged from the packages alone");
}

static json_t *json_of_relations(const struct list *relations)
{
    struct list texts = {0};
    LIST_EACH(const struct relation, relation, relations)
        if (relation->tie != TIE_CONSTRAINT && list_last(&texts) != relation->text)
            list_add(&texts, relation->text);
    return json_of_texts(&texts);
}

static json_t *json_of_parcel(const struct parcel *parcel)
{
    return json_pack(
        "{s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "file", json_of_text(parcel->source), "format",
        parcel_format_names[parcel->format], "name", json_of_text(parcel->name), "version",
        json_of_text(parcel->version), "architecture", json_of_text(parcel->architecture),
        "depends", json_of_relations(&parcel->depends), "provides",
        json_of_relations(&parcel->provides), "gpu_targets", json_of_texts(&parcel->gpu_targets));
}

static json_t *json_of_change(const struct change *change)
{
    const struct consumer *consumer = change->after ? change->after : change->before;
    return json_pack("{s:o, s:o, s:o, s:o, s:s}", "consumer", json_of_text(consumer->name),
                     "environment", json_of_text(consumer->location), "before",
                     json_of_text(verdict_of(change->before, change->verdict_before)), "after",
                     json_of_text(verdict_of(change->after, change->verdict_after)), "change",
                     change_name(change));
}

static void add_comparison(json_t *report, const struct review *review)
{
    json_t *changes = json_array(), *preexisting = json_array();
    /* The changes start with the model's consumers, and their verdicts count the old findings. */
    for (size_t i = 0; i < review->changes.count; i++) {
        const struct change *change = review->changes.items[i];
        json_array_append_new(changes, json_of_change(change));
        if (change->after)
            json_object_set_new(json_array_get(json_object_get(report, "consumers"), i), "verdict",
                                json_string(verdict_names[change->verdict_after]));
    }
    LIST_EACH(const struct finding, finding, &review->preexisting)
        json_array_append_new(preexisting, json_of_finding(finding));
    json_object_set_new(report, "changes", changes);
    json_object_set_new(report, "preexisting", preexisting);
}

void review_json(FILE *out, const struct review *review)
{
    json_t *report = json_of_report(review->model), *packages = json_array();
    LIST_EACH(const struct parcel, parcel, &review->parcels)
        json_array_append_new(packages, json_of_parcel(parcel));
    json_object_set_new(report, "packages", packages);
    if (review->before)
        add_comparison(report, review);
    json_write(out, report);
}
