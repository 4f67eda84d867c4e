/* The report for people: the gravest findings first, then the verdicts, then the lesser ones. */
#include "report/report.h"

#include "base/memory.h"
#include "base/text.h"
#include "report/finding_text.h"
#include "report/image.h"
#include "report/matrix.h"
#include "report/page.h"
#include "report/parts.h"

#include <string.h>

/* So that a healthy machine's report fits one screen. */
enum { MOST_HEALTHY_ROWS = 12, MOST_NOTES = 4 };

/* Where they do not all fit, a healthy package that is only another's dependency has no row. */
static bool is_minor(const struct consumer_row_list *consumers, const struct consumer_row *consumer)
{
    return consumers->count > MOST_HEALTHY_ROWS && row_is_mere_dependency(consumer);
}

static const char *verdict_cell(const struct model *model, enum verdict verdict)
{
    if (verdict == VERDICT_OK && !model->host->gpus.count)
        return text_format("%s (no GPU)", verdict_names[verdict]);
    return verdict_names[verdict];
}

static void put_consumers(const struct page *page, const struct model *model,
                          const struct consumer_row_list *consumers)
{
    struct row_list rows = {0};
    size_t healthy = 0, left_out = 0;
    *page_row(&rows) = text_words("ENVIRONMENT CONSUMER CUDA cuDNN cuBLAS VERDICT", " ");
    LIST_EACH(const struct consumer_row, consumer, consumers) {
        if (consumer->verdict == VERDICT_OK && !page->verbose &&
            (is_minor(consumers, consumer) || ++healthy > MOST_HEALTHY_ROWS)) {
            left_out++;
            continue;
        }
        struct string_list *row = page_row(&rows);
        list_add(row, consumer->location);
        list_add(row, consumer->label);
        list_add(row, row_cuda_cell(consumer));
        list_add(row, consumer->cudnn);
        list_add(row, consumer->cublas);
        list_add(row, verdict_cell(model, consumer->verdict));
    }
    if (!consumers->count)
        fputs("Nothing that uses CUDA was found.\n", page->out);
    else
        page_table(page, &rows, verdict_colour);
    if (left_out)
        fprintf(page->out, "and %zu more that are ok (--verbose lists them)\n", left_out);
}

static void put_libraries(const struct page *page, const struct model *model,
                          const struct report_parts *parts)
{
    struct row_list rows = {0};
    *page_row(&rows) = text_words("LIBRARY VERSION EVIDENCE PACKAGE", " ");
    if (parts) {
        LIST_EACH(const struct stored_library, library, &parts->libraries)
            *page_row(&rows) = report_parts_read(parts, library->stored);
    } else {
        struct library_file_list libraries = report_libraries(model);
        LIST_EACH(const struct library_file, library, &libraries)
            *page_row(&rows) = report_library_cells(library);
    }
    fputc('\n', page->out);
    page_table(page, &rows, NULL);
}

static bool offers(const struct finding *finding, const struct remedy *remedy)
{
    LIST_EACH(const struct remedy, other, &finding->remedies)
        if (remedy_equal(other, remedy))
            return true;
    return false;
}

static bool offers_all_of(const struct finding *finding, const struct finding *other)
{
    LIST_EACH(const struct remedy, remedy, &other->remedies)
        if (!offers(finding, remedy))
            return false;
    return other->remedies.count > 0;
}

static struct map group_by_environment(const struct finding_list *findings)
{
    struct map groups = {0};
    LIST_EACH(const struct finding, finding, findings) {
        const char *environment = text_or(finding->environment, "");
        struct finding_list *group = map_get(&groups, environment);
        if (!group)
            map_put(&groups, environment, group = NEW(struct finding_list));
        list_add(group, finding);
    }
    return groups;
}

/* A lost file shows in each consumer, in its links and in its package's record. */
static bool follows_from_earlier(const struct map *by_environment, const struct finding *finding)
{
    const struct finding_list *findings =
        map_get(by_environment, text_or(finding->environment, ""));
    LIST_EACH(const struct finding, earlier, findings) {
        if (earlier == finding)
            break;
        bool is_alike = finding_is(earlier, finding->id) &&
                        text_equal(list_first(&earlier->paths), list_first(&finding->paths));
        if (!earlier->ignored && (!finding->consumer || is_alike) &&
            offers_all_of(earlier, finding))
            return true;
    }
    return false;
}

static void put_finding(const struct page *page, const struct map *by_environment,
                        const struct finding *finding)
{
    if (!page->verbose && !finding->alike.count && follows_from_earlier(by_environment, finding))
        page_message(page, 0, severity_colour(finding->severity),
                     text_format("%s[%s]:", severity_names[finding->severity], finding->id),
                     finding, text_format("%s; the same fix as above", finding->message));
    else
        page_finding(page, finding);
}

/* What stands above the table: the errors, or the warnings if there are none. */
static enum severity leading_severity(const struct finding_list *merged)
{
    return findings_at_least(merged, SEVERITY_ERROR).count ? SEVERITY_ERROR : SEVERITY_WARNING;
}

static void put_leading_findings(const struct page *page, const struct finding_list *merged,
                                 const struct map *by_environment)
{
    enum severity leading = leading_severity(merged);
    LIST_EACH(const struct finding, finding, merged) {
        if (finding->ignored || finding->severity != leading)
            continue;
        put_finding(page, by_environment, finding);
        fputc('\n', page->out);
    }
}

static void put_lesser_findings(const struct page *page, const struct finding_list *merged,
                                const struct map *by_environment)
{
    enum severity leading = leading_severity(merged);
    bool in_short_list = false;
    LIST_EACH(const struct finding, finding, merged) {
        if (finding->ignored || finding->severity == leading)
            continue;
        bool is_short = finding->severity == SEVERITY_INFO && finding->live != LIVE_CONTRADICTED &&
                        !finding_is(finding, FINDING_KNOWN_ISSUE) && !page->verbose;
        if (!is_short || !in_short_list)
            fputc('\n', page->out);
        in_short_list = is_short;
        if (is_short)
            page_message(page, 0, COLOUR_DIM, text_format("info[%s]:", finding->id), finding,
                         finding_headline(finding));
        else
            put_finding(page, by_environment, finding);
    }
}

static void put_ignored(const struct page *page, const struct model *model,
                        const struct waiver_list *waivers)
{
    struct finding_list merged = findings_merge(&model->findings);
    LIST_EACH(const struct finding, finding, &merged) {
        const struct waiver *waiver = waiver_for(waivers, finding);
        if (!waiver || !waiver->reason)
            continue;
        fputc('\n', page->out);
        page_message(page, 0, COLOUR_DIM, text_format("ignored[%s]:", finding->id), finding,
                     finding_headline(finding));
        page_paragraph(
            page, 2, COLOUR_DIM,
            waiver->until ? text_format("until %s:", waiver->until) : "because:", waiver->reason);
    }
}

static void put_notes(const struct page *page, const struct note_list *notes, bool verbose)
{
    size_t shown = 0;
    if (notes->count)
        fputc('\n', page->out);
    LIST_EACH(const struct note, note, notes)
        if (verbose || shown++ < MOST_NOTES)
            page_note(page, note);
    if (shown > MOST_NOTES)
        fprintf(page->out, "and %zu more notes (--verbose lists them)\n", shown - MOST_NOTES);
}

static const char *how_it_was_checked(const struct model *model,
                                      const struct consumer_row_list *consumers)
{
    size_t live = 0, only_loaded = 0;
    LIST_EACH(const struct consumer_row, consumer, consumers) {
        live += consumer->live != NULL;
        only_loaded += text_equal(consumer->live, "load");
    }
    if (!live)
        return "judged from the files alone";
    if (live == only_loaded || !model->host->gpus.count || model->host->gpus_given)
        return text_format("%zu of %zu loaded, none tried on a GPU", live, consumers->count);
    return text_format("%zu of %zu checked live", live, consumers->count);
}

void report_text(FILE *out, const struct model *model, const struct report_options *options)
{
    struct page page = {out, options->use_colour, options->verbose};
    struct finding_list merged = findings_merge(&model->findings);
    struct consumer_row_list consumers = report_rows(model, options);
    struct map by_environment = group_by_environment(&merged);
    put_leading_findings(&page, &merged, &by_environment);
    page_image(&page, model);
    page_paragraph(&page, 0, COLOUR_NONE, "", report_host_line(model));
    fputc('\n', out);
    put_consumers(&page, model, &consumers);
    if (options->matrix)
        matrix_text(&page, options->matrix);
    if (options->verbose)
        put_libraries(&page, model, options->parts);
    put_lesser_findings(&page, &merged, &by_environment);
    if (options->verbose)
        put_ignored(&page, model, &options->waivers);
    put_notes(&page, &model->inventory->notes, options->verbose);
    fprintf(out, "\n%s; %s.\n", report_summary(model), how_it_was_checked(model, &consumers));
}
REGISTER_FORMAT("text", report_text)
