#include "report/why.h"

#include "base/path.h"
#include "base/text.h"
#include "report/json.h"
#include "report/page.h"

#include <string.h>

enum { DEEPEST_INDENT = 24, MOST_SYMBOLS = 3 };

const char *why_result(const struct load *load)
{
    if (load->assumed)
        return "taken as present";
    if (!load->file)
        return load->request->need == NEED_REQUIRED ? "not found" : "not found (optional)";
    const char *path = load_version(load)
                           ? text_format("%s (%s)", load->file->path, load_version(load))
                           : load->file->path;
    if (load->failure == FAILURE_NONE)
        return path;
    return text_format("%s, which %s", path, text_or(load->reason, "asks for an executable stack"));
}

struct string_list why_unresolved(const struct load *load)
{
    struct string_list names = {0};
    LIST_EACH(const struct unresolved, symbol, &load->request->unresolved)
        if (!symbol->excused && (symbol->importer == load->object || symbol->provider == load))
            list_add(&names,
                     symbol->name ? symbol->name : text_format("version %s", symbol->version));
    return names;
}

/* With the names that the same step tried in vain before: cuDNN's fully versioned ones. */
static struct attempt_list load_attempts(const struct process *process, const struct load *load)
{
    struct attempt_list attempts = {0};
    const struct request *own = load->request;
    LIST_EACH(const struct request, request, &process->requests) {
        if (request == own)
            break;
        if (load == own->load && own->step && own->step->dlopen.count &&
            request->step == own->step && request->requester == own->requester &&
            !text_equal(request->name, own->name))
            list_add_all(&attempts, &request->load->tried);
    }
    list_add_all(&attempts, &load->tried);
    return attempts;
}

static void put_load(const struct page *page, size_t indent, const struct load *load,
                     const char *result)
{
    struct string_list unresolved = why_unresolved(load);
    bool fails = load->failure != FAILURE_NONE;
    page_line(page, indent, fails ? COLOUR_RED : COLOUR_BOLD, path_name(load->name),
              text_format("=> %s", result));
    if (unresolved.count)
        page_paragraph(page, indent + 2, COLOUR_RED,
                       "undefined:", text_enumerate(&unresolved, MOST_SYMBOLS));
}

static void put_branch(const struct page *page, const struct process *process,
                       const struct load *load, size_t indent)
{
    bool was_there = load->via == VIA_LOADED ||
                     (load->object && load->failure == FAILURE_NONE && !load_is_first(load));
    if (was_there && !why_unresolved(load).count)
        return;
    const char *result = load->via ? text_format("%s [%s]", why_result(load), via_name(load->via))
                                   : why_result(load);
    put_load(page, indent, load, result);
    if (load_is_first(load))
        LIST_EACH(const struct load, inner, &load->request->loads)
            if (inner->requester == load->object && inner != load)
                put_branch(page, process, inner, indent < DEEPEST_INDENT ? indent + 2 : indent);
}

static void put_tree(const struct page *page, const struct why_answer *answer)
{
    const struct object *opener = answer->process->program;
    LIST_EACH(const struct load, load, &answer->loads) {
        const struct request *request = load->request;
        if (request->load ? load != request->load : load->requester != answer->process->program)
            continue;
        if (load->via != VIA_LOADED && load->requester != opener) {
            opener = load->requester;
            page_paragraph(page, 2, COLOUR_DIM, "opened by", object_name(opener));
        }
        put_branch(page, answer->process, load, opener == answer->process->program ? 2 : 4);
    }
}

static void put_attempt(const struct page *page, const struct attempt *attempt)
{
    enum { INDENT = 4, LABEL_WIDTH = 15 };
    page_line(page, INDENT, COLOUR_DIM, text_format("%-*s", LABEL_WIDTH, via_name(attempt->via)),
              text_format("%s: %s", attempt->path, attempt->outcome));
}

static void put_search(const struct page *page, const struct process *process,
                       const struct load *load)
{
    put_load(page, 2, load, why_result(load));
    const char *asker = load->requester->file ? load->requester->file->path : "the program";
    page_line(page, 4, COLOUR_NONE, load == load->request->load ? "opened by" : "needed by", asker);
    if (load->file)
        page_line(page, 4, COLOUR_NONE, "rule:", load_reason(process, load));
    struct attempt_list attempts = load_attempts(process, load);
    LIST_EACH(const struct attempt, attempt, &attempts)
        put_attempt(page, attempt);
}

void why_text(FILE *out, const struct why_answer_list *answers,
              const struct report_options *options)
{
    struct page page = {out, options->use_colour};
    LIST_EACH(const struct why_answer, answer, answers) {
        const struct consumer *consumer = answer->process->consumer;
        if (answer != list_first(answers))
            fputc('\n', out);
        page_line(&page, 0, COLOUR_NONE, "",
                  text_format("%s (%s)", consumer_label(consumer), consumer->location));
        if (answer->is_whole_tree)
            put_tree(&page, answer);
        else
            LIST_EACH(const struct load, load, &answer->loads)
                put_search(&page, answer->process, load);
    }
}

static json_t *json_of_search(const struct process *process, const struct load *load)
{
    json_t *item = json_of_load(load), *tried = json_array();
    struct attempt_list attempts = load_attempts(process, load);
    struct string_list unresolved = why_unresolved(load);
    LIST_EACH(const struct attempt, attempt, &attempts)
        json_array_append_new(tried, json_pack("{s:o,s:s,s:o}", "path", json_of_text(attempt->path),
                                               "via", via_name(attempt->via), "outcome",
                                               json_of_text(attempt->outcome)));
    json_object_set_new(item, "tried", tried);
    json_object_set_new(item, "undefined", json_of_texts(&unresolved));
    json_object_set_new(item, "consumer", json_of_text(process->consumer->name));
    return item;
}

void why_json(FILE *out, const struct why_answer_list *answers,
              const struct report_options *options)
{
    json_t *loads = json_array();
    (void)options;
    LIST_EACH(const struct why_answer, answer, answers)
        LIST_EACH(const struct load, load, &answer->loads)
            if (load->via != VIA_LOADED || !answer->is_whole_tree)
                json_array_append_new(loads, json_of_search(answer->process, load));
    json_write(out, json_pack("{s:i,s:o}", "schema", REPORT_SCHEMA, "loads", loads));
}
