#include "cli/journal_dir.h"

#include "base/progress.h"
#include "base/text.h"
#include "cli/state.h"
#include "fix/transaction.h"

#include <errno.h>
#include <string.h>

const char *cli_open_journal_dir(const struct invocation *invocation, enum journal_dir_use use,
                                 struct journal_dir *dir)
{
    *dir = (struct journal_dir){.path = state_directory(invocation), .root = invocation->root};
    dir->directory = state_open(invocation, use == JOURNAL_DIR_CREATE);
    if (dir->directory < 0 && errno == ENOENT && use != JOURNAL_DIR_CREATE)
        return NULL;
    if (!dir->path)
        return "HOME is not set, so the journal has no place; give --state-dir";
    if (dir->directory < 0)
        return text_format("%s: %s; --state-dir gives the journal another place", dir->path,
                           strerror(errno));
    const char *trouble = use == JOURNAL_DIR_READ ? NULL : journal_dir_lock(dir);
    return trouble ? trouble : journal_dir_read(dir);
}

void cli_remark(const char *remark)
{
    progress_clear();
    fprintf(stderr, "cudaudit: %s\n", text_printable(remark));
}

const char *cli_revert(const struct journal_dir *dir, struct journal *journal)
{
    struct string_list left = {0};
    const char *trouble = transaction_revert(dir, journal, &left);
    LIST_EACH(const char, reason, &left)
        cli_remark(text_format("left alone: %s", reason));
    return trouble
               ? text_format("%s; once that is mended, cudaudit undo takes back the rest of fix %u",
                             trouble, journal->id)
               : NULL;
}

const char *cli_recover(const struct journal_dir *dir, struct journal_list *recovered)
{
    for (size_t i = dir->journals.count; i-- > 0;) {
        struct journal *journal = dir->journals.items[i];
        if (!journal_is_interrupted(journal))
            continue;
        const char *trouble = cli_revert(dir, journal);
        if (trouble)
            return trouble;
        cli_remark(text_format("fix %u was left half done, and is now taken back", journal->id));
        list_add(recovered, journal);
    }
    return NULL;
}

void cli_remark_interrupted(const struct journal_dir *dir)
{
    LIST_EACH(const struct journal, journal, &dir->journals)
        if (journal_is_interrupted(journal))
            cli_remark(text_format(
                "fix %u is running or was interrupted; cudaudit undo takes it back", journal->id));
}
