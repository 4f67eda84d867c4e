#include "fix/transaction.h"

#include "base/text.h"

const char *transaction_apply(const struct journal_dir *dir, struct journal *journal)
{
    const char *trouble = journal_write(dir, journal, JOURNAL_APPLYING);
    if (trouble)
        journal->state = JOURNAL_ROLLED_BACK;
    for (size_t i = 0; !trouble && i < journal->changes.count; i++)
        trouble = change_apply(&journal->root, journal->changes.items[i]);
    return trouble;
}

/* Every package installation rewrites the cache, so that is no conflict: it is written anew once
 * the rest is back. */
static const char *revert_changes(const struct journal *journal, struct string_list *left)
{
    const struct file_change *rewritten_cache = NULL;
    for (size_t i = journal->changes.count; i-- > 0;) {
        const struct file_change *change = journal->changes.items[i];
        const char *conflict = change_conflict(&journal->root, change);
        if (conflict && change->is_cache)
            rewritten_cache = change;
        else if (conflict)
            list_add(left, conflict);
        const char *trouble = change_revert(&journal->root, change);
        if (trouble)
            return trouble;
    }
    return rewritten_cache ? change_refresh(&journal->root, rewritten_cache) : NULL;
}

const char *transaction_revert(const struct journal_dir *dir, struct journal *journal,
                               struct string_list *left)
{
    const char *trouble =
        journal->state == JOURNAL_APPLIED ? journal_write(dir, journal, JOURNAL_UNDOING) : NULL;
    if (trouble || (trouble = revert_changes(journal, left)))
        return trouble;
    return journal_write(dir, journal,
                         journal->state == JOURNAL_UNDOING ? JOURNAL_UNDONE : JOURNAL_ROLLED_BACK);
}

static const struct journal *later_fix_of(const struct journal_dir *dir,
                                          const struct journal *journal, const char *path)
{
    LIST_EACH(const struct journal, later, &dir->journals)
        LIST_EACH(const struct file_change, change, &later->changes)
            if (later->id > journal->id && later->state == JOURNAL_APPLIED &&
                text_equal(change->path, path))
                return later;
    return NULL;
}

struct string_list transaction_conflicts(const struct journal_dir *dir,
                                         const struct journal *journal)
{
    struct string_list conflicts = {0};
    LIST_EACH(const struct file_change, change, &journal->changes) {
        if (change->is_cache)
            continue;
        const struct journal *later = later_fix_of(dir, journal, change->path);
        const char *conflict = later ? text_format("%s: changed since by fix %u; undo that first",
                                                   change->path, later->id)
                                     : change_conflict(&journal->root, change);
        if (conflict)
            list_add(&conflicts, conflict);
    }
    return conflicts;
}
