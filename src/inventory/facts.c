#include "inventory/facts.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "knowledge/advice.h"

#include <string.h>

/* Only the start of a file is searched: a conda record may have many megabytes. */
enum { FACT_REACH = 64 * 1024 };

/* Plain text that every match of the pattern starts with. It may be empty. */
static const char *literal_prefix(const char *pattern)
{
    if (strchr(pattern, '|'))
        return "";
    if (*pattern == '^')
        pattern++;
    size_t length = strcspn(pattern, "\\.[](){}*+?$");
    /* These operators make the character before them optional. */
    if (length && pattern[length] && strchr("*?{", pattern[length]))
        length--;
    return text_slice(pattern, length);
}

/* The regex engine is slow on long texts, so it starts at the first line that could match. */
static const char *match_in(const char *pattern, const char *text)
{
    const char *start = strstr(text, literal_prefix(pattern));
    if (!start)
        return NULL;
    while (start > text && start[-1] != '\n')
        start--;
    return pattern_find(pattern, start);
}

struct file_match {
    const char *text; /* or NULL */
    bool is_in_empty_file;
};

/* NULL if the file cannot be read. Each simulation asks again, and a regex is slow to start. */
static const struct file_match *match_in_file(const char *pattern, struct file *file)
{
    if (!file)
        return NULL;
    struct content_cache *cache = file->tree->contents;
    const char *key = text_concat(file_identity(file), pattern);
    const struct file_match *known = cache_get(cache, key);
    if (known)
        return known;
    BUFFER(content);
    if (file_read_as(file, TEXT_SOURCE, FACT_REACH, &content) != 0)
        return NULL;
    const char *text = match_in(pattern, buffer_text(&content));
    IN_ARENA(cache_arena(cache));
    struct file_match match = {text_copy_or_null(text), !content.length};
    return cache_put(cache, key, memory_copy(&match, sizeof(match)));
}

static const char *read_fact_from(struct inventory *inventory, struct consumer *consumer,
                                  const struct fact *fact, const char *path)
{
    struct pair_list values = pairs_copy(&consumer->facts);
    const char *digits = strpbrk(path_name(path), "0123456789");
    pairs_set(&values, "number_in_name", version_text(version_parse(digits)));
    if (!fact->pattern)
        return pairs_expand(&values, fact->value);
    const struct file_match *found = match_in_file(fact->pattern, tree_find(inventory->tree, path));
    if (!found && tree_find_entry(inventory->tree, path)) {
        inventory_text(inventory, path); /* notes the cause */
        consumer->unknown = text_format("%s cannot be read", path);
    }
    const char *match = found ? found->text : NULL;
    if (found && !match && !found->is_in_empty_file && text_equal(fact->gives, "version") &&
        strcasestr(path_name(path), "version"))
        inventory_note(inventory, path, "it holds no version");
    pairs_set(&values, "match", match);
    return match && fact->value ? pairs_expand(&values, fact->value) : match;
}

static bool refines(const char *value, const char *old)
{
    struct version before = version_parse(old), after = version_parse(value);
    return before.count == 1 && after.count > 1 && version_agrees(before, after);
}

void consumer_read_fact(struct inventory *inventory, struct consumer *consumer,
                        const struct fact *fact)
{
    const char *old = pairs_get(&consumer->facts, fact->gives);
    if (old && version_parse(old).count != 1)
        return;
    struct string_list paths = consumer_files(inventory, consumer, &fact->file);
    /* The last match is the newest, where names hold a version. */
    const char *value =
        paths.count ? read_fact_from(inventory, consumer, fact, list_last(&paths)) : NULL;
    if (!value || (old && !refines(value, old)))
        return;
    pairs_set(&consumer->facts, fact->gives, value);
    if (text_equal(fact->gives, "cuda"))
        facts_set_cuda(&consumer->facts, version_cut(version_parse(value), 2));
}
