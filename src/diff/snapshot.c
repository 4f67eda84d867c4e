#include "diff/snapshot.h"

#include "base/decode.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "report/json.h"

#include <string.h>

DECLARE_LIST(json_list, json_t);

const char *const item_kind_names[] = {"driver", "gpu", "consumer", "verdict", "library", "load"};

/* A fleet's reports repeat each other, so each text is kept once. */
static const char *shared(const char *text)
{
    static struct map texts;
    const char *known = text ? map_get(&texts, text) : NULL;
    if (text && !known) {
        known = text_copy(text);
        map_put(&texts, known, known);
    }
    return known;
}

__attribute__((format(printf, 1, 2))) static const char *shared_format(const char *format, ...)
{
    BUFFER(text);
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    return shared(buffer_text(&text));
}

static const char *text_at(const json_t *object, const char *key)
{
    return shared(json_string_value(json_object_get(object, key)));
}

static struct json_list items_at(const json_t *object, const char *key)
{
    struct json_list items = {0};
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        list_add(&items, json_array_get(array, i));
    return items;
}

static struct string_list texts_at(const json_t *object, const char *key)
{
    struct string_list texts = {0};
    struct json_list items = items_at(object, key);
    LIST_EACH(const json_t, item, &items)
        if (json_is_string(item))
            list_add(&texts, shared(json_string_value(item)));
    return texts;
}

static const char *directory_of(const char *path)
{
    return shared_format("%.*s", MAX_OF((int)(path_name(path) - path) - 1, 1), path);
}

static const char *stem_of(const char *name)
{
    const char *suffix = strstr(name, ".so");
    return suffix ? shared_format("%.*s", (int)(suffix - name), name) : shared(name);
}

static void add_item(struct snapshot *snapshot, struct snapshot_item item)
{
    item.name = shared(item.name);
    item.value = shared(item.value);
    item.compare_key = item.compare_key ? item.compare_key : item.value;
    if (item.value)
        list_add_copy(&snapshot->items, &item);
}

static void read_gpus(struct snapshot *snapshot, const json_t *host)
{
    struct string_list gpus = {0};
    struct json_list cards = items_at(host, "gpus");
    LIST_EACH(const json_t, gpu, &cards)
        list_add(&gpus, shared_format("%s (%s)", text_or(text_at(gpu, "name"), "unknown model"),
                                      text_or(text_at(gpu, "compute_capability"), "?")));
    list_sort_texts(&gpus);
    for (size_t first = 0, end = 0; first < gpus.count; first = end) {
        const char *gpu = gpus.items[first];
        while (end < gpus.count && gpus.items[end] == gpu)
            end++;
        if (end - first > 1)
            gpu = shared_format("%zu x %s", end - first, gpu);
        add_item(snapshot, (struct snapshot_item){ITEM_GPU, .value = gpu});
    }
}

static void read_host(struct snapshot *snapshot, const json_t *host)
{
    const json_t *driver = json_object_get(host, "driver");
    add_item(snapshot, (struct snapshot_item){ITEM_DRIVER, .name = "kernel module",
                                              .value = text_at(driver, "kernel_version")});
    add_item(snapshot, (struct snapshot_item){ITEM_DRIVER, .name = "library",
                                              .value = text_at(driver, "library_version")});
    read_gpus(snapshot, host);
}

static void read_library(struct snapshot *snapshot, const json_t *library)
{
    const char *path = text_at(library, "path");
    const char *version = json_is_true(json_object_get(library, "stub"))
                              ? "stub"
                              : text_or(text_at(library, "version"), path_name(path));
    add_item(snapshot, (struct snapshot_item){ITEM_LIBRARY, directory_of(path),
                                              .name = stem_of(path_name(path)), .value = version});
}

static void read_load(struct snapshot *snapshot, struct snapshot_item item, const json_t *load)
{
    const char *name = text_or(text_at(load, "name"), "?"), *path = text_at(load, "path"),
               *version = text_at(load, "version");
    item.kind = ITEM_LOAD;
    item.name = stem_of(name);
    if (path) {
        item.value = version ? shared_format("%s (%s)", path, version) : path;
        item.compare_key = shared_format("%s %s", directory_of(path), text_or(version, ""));
    } else {
        item.value = shared_format("%s fails to load", name);
        item.compare_key = shared("fails");
    }
    add_item(snapshot, item);
}

static void read_consumer(struct snapshot *snapshot, const json_t *consumer)
{
    struct snapshot_item item = {ITEM_CONSUMER, text_at(consumer, "environment"),
                                 text_at(consumer, "name"),
                                 .value = text_or(text_at(consumer, "version"), "present")};
    add_item(snapshot, item);
    item.kind = ITEM_VERDICT;
    item.value = text_at(consumer, "verdict");
    add_item(snapshot, item);
    struct json_list loads = items_at(consumer, "loads");
    LIST_EACH(const json_t, load, &loads)
        read_load(snapshot, item, load);
}

static int index_of(const char *const *names, int count, const char *name)
{
    while (count-- && !text_equal(names[count], name))
        continue;
    return count;
}

static bool read_finding(struct snapshot *snapshot, const json_t *item, bool ignored)
{
    int severity = index_of(severity_names, SEVERITY_INFO + 1, text_at(item, "severity"));
    int live = index_of(live_names, LIVE_CONTRADICTED + 1, text_at(item, "live"));
    if (severity < 0 || !text_at(item, "id"))
        return false;
    struct finding *finding = NEW(struct finding);
    *finding = (struct finding){.id = text_at(item, "id"),
                                .severity = (enum severity)severity,
                                .environment = text_at(item, "environment"),
                                .message = text_or(text_at(item, "message"), ""),
                                .paths = texts_at(item, "paths"),
                                .remedy = text_at(item, "remedy"),
                                .live = live < 0 ? LIVE_NOT_RUN : (enum live)live,
                                .live_note = text_at(item, "live_note"),
                                .ignored = ignored};
    struct consumer consumer = {.name = text_at(item, "consumer"),
                                .location = text_or(finding->environment, "/")};
    if (consumer.name)
        finding->consumer = memory_copy(&consumer, sizeof(consumer));
    struct json_list details = items_at(item, "details");
    LIST_EACH(const json_t, row, &details) {
        struct detail detail = {text_at(row, "name"), text_at(row, "version"), text_at(row, "path"),
                                text_at(row, "why")};
        list_add_copy(&finding->details, &detail);
    }
    list_add(&snapshot->findings, finding);
    return true;
}

static int compare_texts(const char *left, const char *right)
{
    return left == right ? 0 : !left ? -1 : !right ? 1 : strcmp(left, right);
}

int snapshot_item_compare(const void *left_item, const void *right_item)
{
    const struct snapshot_item *left = left_item, *right = right_item;
    int order = (int)left->kind - (int)right->kind;
    order = order ? order : compare_texts(left->place, right->place);
    order = order ? order : compare_texts(left->consumer, right->consumer);
    return order ? order : compare_texts(left->name, right->name);
}

static int compare_with_values(const void *left, const void *right)
{
    int order = snapshot_item_compare(left, right);
    return order ? order
                 : compare_texts(((const struct snapshot_item *)left)->value,
                                 ((const struct snapshot_item *)right)->value);
}

/* Aspects of one thing, such as two majors of a library side by side, become one. */
static void settle_items(struct snapshot_item_list *items)
{
    struct snapshot_item *kept = NULL;
    size_t count = 0;
    list_sort(items, compare_with_values);
    LIST_EACH(struct snapshot_item, item, items) {
        if (!kept || snapshot_item_compare(kept, item) != 0) {
            items->items[count++] = kept = item;
        } else if (kept->value != item->value) {
            kept->value = shared_format("%s, %s", kept->value, item->value);
            kept->compare_key = shared_format("%s, %s", kept->compare_key, item->compare_key);
        }
    }
    items->count = count;
}

static const char *check_outline(const json_t *report)
{
    static const char *const lists[] = {"libraries", "consumers", "findings"};
    json_int_t schema = json_integer_value(json_object_get(report, "schema"));
    if (schema > REPORT_SCHEMA)
        return text_format("has schema %lld, and this cudaudit reads up to %d; upgrade cudaudit",
                           (long long)schema, REPORT_SCHEMA);
    if (schema < 1)
        return "is not a report of cudaudit scan --json: it has no schema number";
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (!json_is_array(json_object_get(report, lists[i])))
            return text_format("is not a report of cudaudit scan --json: it has no list of %s",
                               lists[i]);
    struct json_list libraries = items_at(report, "libraries");
    LIST_EACH(const json_t, library, &libraries)
        if (!text_at(library, "path"))
            return "has a library without a path";
    struct json_list consumers = items_at(report, "consumers");
    LIST_EACH(const json_t, consumer, &consumers)
        if (!text_at(consumer, "name"))
            return "has a consumer without a name";
    return NULL;
}

struct snapshot *snapshot_of_json(const json_t *report, const char **error)
{
    if ((*error = check_outline(report)))
        return NULL;
    struct snapshot *snapshot = NEW(struct snapshot);
    snapshot->targets = texts_at(report, "targets");
    read_host(snapshot, json_object_get(report, "host"));
    struct json_list libraries = items_at(report, "libraries");
    LIST_EACH(const json_t, library, &libraries)
        read_library(snapshot, library);
    struct json_list consumers = items_at(report, "consumers");
    LIST_EACH(const json_t, consumer, &consumers)
        read_consumer(snapshot, consumer);
    settle_items(&snapshot->items);
    bool sound = true;
    struct json_list findings = items_at(report, "findings");
    LIST_EACH(const json_t, finding, &findings)
        sound = sound && read_finding(snapshot, finding, false);
    struct json_list ignored = items_at(report, "ignored");
    LIST_EACH(const json_t, finding, &ignored)
        sound = sound && read_finding(snapshot, finding, true);
    *error = sound ? NULL : "has a finding without an id or a known severity";
    return sound ? snapshot : NULL;
}

static const char *syntax_error(const struct buffer *content, const json_error_t *failure)
{
    if (strspn(buffer_text(content), " \t\n") == content->length)
        return "is empty";
    bool opens_well = buffer_text(content)[strspn(buffer_text(content), " \t\n")] == '{';
    if (opens_well && (size_t)failure->position >= content->length)
        return text_format("is cut short: the JSON ends in line %d", failure->line);
    return text_format("is not a report of cudaudit scan --json: line %d: %s", failure->line,
                       failure->text);
}

struct snapshot *snapshot_parse(struct buffer *content, const char **error)
{
    json_error_t failure;
    decode_text(content, TEXT_DOCUMENT);
    json_t *report = json_loadb(buffer_text(content), content->length, 0, &failure);
    if (!report) {
        *error = syntax_error(content, &failure);
        return NULL;
    }
    struct snapshot *snapshot = snapshot_of_json(report, error);
    json_decref(report);
    return snapshot;
}

struct snapshot *snapshot_of_model(const struct model *model)
{
    const char *error;
    json_t *report = json_of_report(model);
    struct snapshot *snapshot = snapshot_of_json(report, &error);
    json_decref(report);
    return snapshot;
}
