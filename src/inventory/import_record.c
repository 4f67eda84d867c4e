#include "inventory/import_record.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "elf/elf.h"

#include <string.h>

static bool is_same_name(struct tree *tree, const char *left, const char *right)
{
    if (!strchr(left, '/') || !strchr(right, '/'))
        return text_equal(left, path_name(right));
    struct file *file = tree_find(tree, left);
    return file && file_same(file, tree_find(tree, right));
}

const struct import_attempt *import_attempt_on(const struct import_record *record,
                                               struct tree *tree, const char *name)
{
    const struct import_attempt *latest = NULL;
    if (record && name)
        LIST_EACH(const struct import_attempt, attempt, &record->attempts)
            if (is_same_name(tree, attempt->name, name))
                latest = attempt;
    return latest;
}

bool import_lacked_driver_for(const struct import_record *record, struct tree *tree,
                              const char *path)
{
    if (record && path)
        LIST_EACH(const char, name, &record->stopped_by_driver)
            if (strchr(name, '/') && is_same_name(tree, name, path))
                return true;
    return false;
}

struct file *import_mapped_as(const struct import_record *record, const char *soname)
{
    if (record)
        LIST_EACH(struct file, file, &record->mapped)
            if (text_equal(elf_of(file)->soname, soname))
                return file;
    return NULL;
}

bool import_mapped(const struct import_record *record, const struct file *file)
{
    return record && files_include(&record->mapped, file);
}

bool import_died_of(const struct import_record *record, const struct import_attempt *attempt)
{
    return attempt && record->error &&
           (strstr(record->error, path_name(attempt->name)) ||
            strstr(record->error, path_name(attempt->last_name)));
}

const struct import_record *import_record_within(const struct import_record *record,
                                                 struct tree *tree, const char *prefix)
{
    struct import_record *copy = memory_copy(record, sizeof(*record));
    copy->mapped = (struct file_list){0};
    LIST_EACH(struct file, file, &record->mapped) {
        if (!path_within(file->path, prefix))
            continue;
        /* The record's own tree may be another thread's. */
        struct file *own = tree_find(tree, file->path);
        list_add(&copy->mapped, file_same(own, file) ? own : file);
    }
    return copy;
}
