#include "cli/ledger.h"

#include "base/progress.h"
#include "base/text.h"
#include "cli/state.h"
#include "fix/transaction.h"

#include <errno.h>
#include <string.h>

const char *cli_open_ledger(const struct invocation *invocation, enum ledger_use use,
                            struct ledger *ledger)
{
    *ledger = (struct ledger){.path = state_directory(invocation), .root = invocation->root};
    ledger->directory = state_open(invocation, use == LEDGER_CREATE);
    if (ledger->directory < 0 && errno == ENOENT && use != LEDGER_CREATE)
        return NULL;
    if (!ledger->path)
        return "HOME is not set, so the journal has no place; give --state-dir";
    if (ledger->directory < 0)
        return text_format("%s: %s; --state-dir gives the journal another place", ledger->path,
                           strerror(errno));
    const char *trouble = use == LEDGER_READ ? NULL : ledger_lock(ledger);
    return trouble ? trouble : ledger_read(ledger);
}

void cli_remark(const char *remark)
{
    progress_clear();
    fprintf(stderr, "cudaudit: %s\n", text_printable(remark));
}

const char *cli_revert(const struct ledger *ledger, struct journal *journal)
{
    struct list left = {0};
    const char *trouble = transaction_revert(ledger, journal, &left);
    LIST_EACH(const char, reason, &left)
        cli_remark(text_format("left alone: %s", reason));
    return trouble
               ? text_format("%s; once that is mended, cudaudit undo takes back the rest of fix %u",
                             trouble, journal->id)
               : NULL;
}

const char *cli_recover(const struct ledger *ledger, struct list *recovered)
{
    for (size_t i = ledger->journals.count; i-- > 0;) {
        struct journal *journal = ledger->journals.items[i];
        if (!journal_is_interrupted(journal))
            continue;
        const char *trouble = cli_revert(ledger, journal);
        if (trouble)
            return trouble;
        cli_remark(text_format("fix %u was left half done, and is now taken back", journal->id));
        list_add(recovered, journal);
    }
    return NULL;
}

void cli_remark_interrupted(const struct ledger *ledger)
{
    LIST_EACH(const struct journal, journal, &ledger->journals)
        if (journal_is_interrupted(journal))
            cli_remark(text_format(
                "fix %u is running or was interrupted; cudaudit undo takes it back", journal->id));
}
