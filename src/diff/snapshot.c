#include "diff/snapshot.h"

#include "base/decode.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

DECLARE_LIST(json_list, json_t);

const char *const item_kind_names[] = {"driver", "gpu", "consumer", "verdict", "library", "load"};

static const char *shared(const struct snapshot *snapshot, const char *text)
{
    const char *known = text ? map_get(snapshot->pool, text) : NULL;
    if (text && !known) {
        known = text_copy(text);
        map_put(snapshot->pool, known, known);
    }
    return known;
}

__attribute__((format(printf, 2, 3))) static const char *
shared_format(const struct snapshot *snapshot, const char *format, ...)
{
    BUFFER(text);
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    return shared(snapshot, buffer_text(&text));
}

static const char *text_at(const struct snapshot *snapshot, const json_t *object, const char *key)
{
    return shared(snapshot, json_string_value(json_object_get(object, key)));
}

static struct json_list items_at(const json_t *object, const char *key)
{
    struct json_list items = {0};
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        list_add(&items, json_array_get(array, i));
    return items;
}

static struct string_list texts_at(const struct snapshot *snapshot, const json_t *object,
                                   const char *key)
{
    struct string_list texts = {0};
    struct json_list items = items_at(object, key);
    LIST_EACH(const json_t, item, &items)
        if (json_is_string(item))
            list_add(&texts, shared(snapshot, json_string_value(item)));
    return texts;
}

static const char *directory_of(const struct snapshot *snapshot, const char *path)
{
    return shared_format(snapshot, "%.*s", MAX_OF((int)(path_name(path) - path) - 1, 1), path);
}

static const char *stem_of(const struct snapshot *snapshot, const char *name)
{
    const char *suffix = strstr(name, ".so");
    return suffix ? shared_format(snapshot, "%.*s", (int)(suffix - name), name)
                  : shared(snapshot, name);
}

static void add_item(struct snapshot *snapshot, struct snapshot_item item)
{
    item.name = shared(snapshot, item.name);
    item.value = shared(snapshot, item.value);
    item.compare_key = item.compare_key ? item.compare_key : item.value;
    if (item.value)
        list_add_copy(&snapshot->items, &item);
}

static void read_gpus(struct snapshot *snapshot, const json_t *host)
{
    struct string_list gpus = {0};
    struct json_list cards = items_at(host, "gpus");
    LIST_EACH(const json_t, gpu, &cards)
        list_add(&gpus, shared_format(snapshot, "%s (%s)",
                                      text_or(text_at(snapshot, gpu, "name"), "unknown model"),
                                      text_or(text_at(snapshot, gpu, "compute_capability"), "?")));
    list_sort_texts(&gpus);
    for (size_t first = 0, end = 0; first < gpus.count; first = end) {
        const char *gpu = gpus.items[first];
        while (end < gpus.count && gpus.items[end] == gpu)
            end++;
        if (end - first > 1)
            gpu = shared_format(snapshot, "%zu x %s", end - first, gpu);
        add_item(snapshot, (struct snapshot_item){ITEM_GPU, .value = gpu});
    }
}

static void read_host(struct snapshot *snapshot, const json_t *host)
{
    const json_t *driver = json_object_get(host, "driver");
    add_item(snapshot,
             (struct snapshot_item){ITEM_DRIVER, .name = "kernel module",
                                    .value = text_at(snapshot, driver, "kernel_version")});
    add_item(snapshot,
             (struct snapshot_item){ITEM_DRIVER, .name = "library",
                                    .value = text_at(snapshot, driver, "library_version")});
    read_gpus(snapshot, host);
}

static void read_library(struct snapshot *snapshot, const json_t *library)
{
    const char *path = text_at(snapshot, library, "path");
    const char *version = json_is_true(json_object_get(library, "stub"))
                              ? "stub"
                              : text_or(text_at(snapshot, library, "version"), path_name(path));
    add_item(snapshot,
             (struct snapshot_item){ITEM_LIBRARY, directory_of(snapshot, path),
                                    .name = stem_of(snapshot, path_name(path)), .value = version});
}

static void read_load(struct snapshot *snapshot, struct snapshot_item item, const json_t *load)
{
    const char *name = text_or(text_at(snapshot, load, "name"), "?"),
               *path = text_at(snapshot, load, "path"),
               *version = text_at(snapshot, load, "version");
    item.kind = ITEM_LOAD;
    item.name = stem_of(snapshot, name);
    if (path) {
        item.value = version ? shared_format(snapshot, "%s (%s)", path, version) : path;
        item.compare_key =
            shared_format(snapshot, "%s %s", directory_of(snapshot, path), text_or(version, ""));
    } else {
        item.value = shared_format(snapshot, "%s fails to load", name);
        item.compare_key = shared(snapshot, "fails");
    }
    add_item(snapshot, item);
}

static void read_consumer(struct snapshot *snapshot, const json_t *consumer)
{
    struct snapshot_item item = {ITEM_CONSUMER, text_at(snapshot, consumer, "environment"),
                                 text_at(snapshot, consumer, "name"),
                                 .value =
                                     text_or(text_at(snapshot, consumer, "version"), "present")};
    add_item(snapshot, item);
    item.kind = ITEM_VERDICT;
    item.value = text_at(snapshot, consumer, "verdict");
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

/* The commands are kept as they were printed. */
static void read_remedies(struct snapshot *snapshot, struct finding *finding, const json_t *item)
{
    struct json_list remedies = items_at(item, "remedies");
    LIST_EACH(const json_t, entry, &remedies) {
        struct remedy *remedy = NEW(struct remedy);
        remedy->summary = text_or(text_at(snapshot, entry, "summary"), "");
        remedy->checked = json_is_true(json_object_get(entry, "checked"));
        struct string_list commands = texts_at(snapshot, entry, "commands");
        LIST_EACH(const char, command, &commands)
            remedy_then(remedy, action_shell_line(command));
        list_add(&finding->remedies, remedy);
    }
    if (!remedies.count && text_at(snapshot, item, "remedy"))
        list_add(&finding->remedies, remedy_by_hand("%s", text_at(snapshot, item, "remedy")));
}

/* NULL if it has no id or no known severity. */
static struct finding *read_finding(struct snapshot *snapshot, const json_t *item)
{
    int severity = index_of(severity_names, SEVERITY_INFO + 1, text_at(snapshot, item, "severity"));
    int live = index_of(live_names, LIVE_CONTRADICTED + 1, text_at(snapshot, item, "live"));
    int evidence =
        index_of(evidence_names, EVIDENCE_ASSUMED + 1, text_at(snapshot, item, "evidence"));
    if (severity < 0 || !text_at(snapshot, item, "id"))
        return NULL;
    struct finding *finding = NEW(struct finding);
    *finding =
        (struct finding){.id = text_at(snapshot, item, "id"),
                         .severity = (enum severity)severity,
                         .evidence = evidence < 0 ? EVIDENCE_PROVED : (enum evidence)evidence,
                         .consumer_name = text_at(snapshot, item, "consumer"),
                         .environment = text_at(snapshot, item, "environment"),
                         .culprit = text_at(snapshot, item, "culprit"),
                         .subjects = texts_at(snapshot, item, "subjects"),
                         .message = text_or(text_at(snapshot, item, "message"), ""),
                         .paths = texts_at(snapshot, item, "paths"),
                         .live = live < 0 ? LIVE_NOT_RUN : (enum live)live,
                         .live_note = text_at(snapshot, item, "live_note")};
    struct json_list details = items_at(item, "details"), effects = items_at(item, "effects");
    LIST_EACH(const json_t, row, &details) {
        struct detail detail = {text_at(snapshot, row, "name"), text_at(snapshot, row, "version"),
                                text_at(snapshot, row, "path"), text_at(snapshot, row, "why")};
        list_add_copy(&finding->details, &detail);
    }
    LIST_EACH(const json_t, entry, &effects) {
        struct finding *effect = read_finding(snapshot, entry);
        if (!effect)
            return NULL;
        effect->caused_by = finding;
        list_add(&finding->effects, effect);
    }
    read_remedies(snapshot, finding, item);
    snapshot->audit.lacks_subjects = snapshot->audit.lacks_subjects || !finding->subjects.count;
    finding_settle(finding);
    return finding;
}

/* A report tells a shared cause once. Audits are compared consumer by consumer. */
static void add_for_other_consumers(struct snapshot *snapshot, const struct finding *first,
                                    const json_t *item)
{
    struct json_list affected = items_at(item, "affected");
    for (size_t i = 1; first->culprit && i < affected.count; i++) {
        struct finding other = *first;
        other.consumer_name = text_or(text_at(snapshot, affected.items[i], "consumer"), "?");
        other.environment = text_at(snapshot, affected.items[i], "environment");
        other.message = text_or(text_at(snapshot, affected.items[i], "message"), first->message);
        finding_settle(&other);
        list_add_copy(&snapshot->audit.findings, &other);
    }
}

static bool read_findings(struct snapshot *snapshot, const json_t *report, const char *key,
                          bool ignored)
{
    struct json_list items = items_at(report, key);
    LIST_EACH(const json_t, item, &items) {
        struct finding *finding = read_finding(snapshot, item);
        if (!finding)
            return false;
        finding->ignored = ignored;
        list_add(&snapshot->audit.findings, finding);
        add_for_other_consumers(snapshot, finding, item);
    }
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
static void settle_items(struct snapshot *snapshot)
{
    struct snapshot_item_list *items = &snapshot->items;
    struct snapshot_item *kept = NULL;
    size_t count = 0;
    list_sort(items, compare_with_values);
    LIST_EACH(struct snapshot_item, item, items) {
        if (!kept || snapshot_item_compare(kept, item) != 0) {
            items->items[count++] = kept = item;
        } else if (kept->value != item->value) {
            kept->value = shared_format(snapshot, "%s, %s", kept->value, item->value);
            kept->compare_key =
                shared_format(snapshot, "%s, %s", kept->compare_key, item->compare_key);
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
        if (!json_is_string(json_object_get(library, "path")))
            return "has a library without a path";
    struct json_list consumers = items_at(report, "consumers");
    LIST_EACH(const json_t, consumer, &consumers)
        if (!json_is_string(json_object_get(consumer, "name")))
            return "has a consumer without a name";
    return NULL;
}

struct snapshot *snapshot_of_json(const json_t *report, struct map *pool, const char **error)
{
    if ((*error = check_outline(report)))
        return NULL;
    struct snapshot *snapshot = NEW(struct snapshot);
    snapshot->pool = pool;
    snapshot->targets = texts_at(snapshot, report, "targets");
    read_host(snapshot, json_object_get(report, "host"));
    struct json_list libraries = items_at(report, "libraries");
    LIST_EACH(const json_t, library, &libraries)
        read_library(snapshot, library);
    struct json_list consumers = items_at(report, "consumers");
    LIST_EACH(const json_t, consumer, &consumers)
        read_consumer(snapshot, consumer);
    settle_items(snapshot);
    bool sound = read_findings(snapshot, report, "findings", false) &&
                 read_findings(snapshot, report, "ignored", true);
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

struct snapshot *snapshot_parse(struct buffer *content, struct map *pool, const char **error)
{
    json_error_t failure;
    decode_text(content, TEXT_DOCUMENT);
    json_t *report = json_loadb(buffer_text(content), content->length, 0, &failure);
    if (!report) {
        *error = syntax_error(content, &failure);
        return NULL;
    }
    struct snapshot *snapshot = snapshot_of_json(report, pool, error);
    json_decref(report);
    return snapshot;
}
