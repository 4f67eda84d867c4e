#include "fix/journal.h"

#include "base/encoding.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "fix/journal_format.h"
#include "fix/store.h"
#include "tree/beneath.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { LARGEST_JOURNAL = 64 << 20 };

const char *const journal_state_names[] = {"applying", "applied",     "undoing",
                                           "undone",   "rolled-back", NULL};

static const char *name_of(unsigned id)
{
    return text_format("fix-%u.json", id);
}

/* A container's /proc/PID/root reads as "/", which is another directory. */
static const char *real_path(const char *path)
{
    char resolved[PATH_MAX];
    struct stat given, found;
    bool is_same = realpath(path, resolved) && stat(path, &given) == 0 &&
                   stat(resolved, &found) == 0 && given.st_dev == found.st_dev &&
                   given.st_ino == found.st_ino;
    return is_same ? text_copy(resolved) : path;
}

/* Journals that lie inside their root go wherever it goes. Others must name it, since one state
 * directory may serve several. */
static const char *root_label(const struct ledger *ledger)
{
    const char *root = real_path(text_or(ledger->root, "/"));
    return path_within(real_path(ledger->path), root) ? "" : root;
}

static const char *read_text(const struct ledger *ledger, const char *name, struct buffer *text)
{
    struct stat status;
    AUTO_CLOSE int fd =
        openat(ledger->directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0 || fstat(fd, &status) < 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "not a regular file";
    /* Whoever can write a journal could have `undo` make any link. */
    if ((status.st_uid != geteuid() && status.st_uid != 0) || (status.st_mode & 022))
        return "another user can change this journal, so it is not trusted";
    int error = buffer_read(text, fd, LARGEST_JOURNAL);
    encoding_normalise(text);
    return error ? strerror(error) : NULL;
}

static const char *read_journal(struct ledger *ledger, unsigned id)
{
    BUFFER(text);
    struct journal *journal = NEW(struct journal);
    const char *label = NULL, *cause = read_text(ledger, name_of(id), &text);
    if (cause || (cause = journal_parse(buffer_text(&text), journal, &label)))
        return text_format("%s: %s", path_join(ledger->path, name_of(id)), cause);
    journal->id = id;
    journal->site.root = ledger->root;
    ledger->last_id = MAX_OF(ledger->last_id, id);
    if (text_equal(label, root_label(ledger)))
        list_add(&ledger->journals, journal);
    return NULL;
}

static int compare_journals(const void *left, const void *right)
{
    return (int)((const struct journal *)left)->id - (int)((const struct journal *)right)->id;
}

const char *ledger_read(struct ledger *ledger)
{
    struct dirent **entries;
    ledger->journals = (struct list){0};
    if (ledger->directory < 0)
        return NULL;
    int count = scandirat(ledger->directory, ".", &entries, NULL, alphasort);
    if (count < 0)
        return text_format("%s: %s", ledger->path, strerror(errno));
    const char *first_trouble = NULL;
    for (int i = 0; i < count; i++) {
        const char *id = pattern_find("^fix-([1-9][0-9]{0,8})\\.json$", entries[i]->d_name);
        const char *trouble = id ? read_journal(ledger, (unsigned)strtoul(id, NULL, 10)) : NULL;
        first_trouble = text_or(first_trouble, trouble);
        free(entries[i]);
    }
    free(entries);
    list_sort(&ledger->journals, compare_journals);
    return first_trouble;
}

const char *ledger_lock(const struct ledger *ledger)
{
    if (flock(ledger->directory, LOCK_EX | LOCK_NB) == 0)
        return NULL;
    return text_format("%s: %s", ledger->path,
                       errno == EWOULDBLOCK ? "locked: another fix or undo is running"
                                            : strerror(errno));
}

const char *journal_write(const struct ledger *ledger, struct journal *journal,
                          enum journal_state state)
{
    const char *name = name_of(journal->id);
    journal->state = state;
    int error = store_replace(ledger->directory, name, journal_text(journal, root_label(ledger)));
    return error ? text_format("%s: %s", path_join(ledger->path, name), strerror(error)) : NULL;
}

struct journal *journal_new(struct ledger *ledger, struct list targets, struct list changes)
{
    char stamp[32];
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(stamp, sizeof(stamp), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now.tv_sec, &parts));
    struct journal *journal = NEW(struct journal);
    unsigned id = ++ledger->last_id;
    *journal = (struct journal){
        .id = id,
        .time = text_copy(stamp),
        .site = {ledger->root, text_format("%u-%08lx", id, (unsigned long)now.tv_nsec)},
        .targets = targets,
        .changes = changes};
    list_add(&ledger->journals, journal);
    return journal;
}

bool journal_is_interrupted(const struct journal *journal)
{
    return journal->state == JOURNAL_APPLYING || journal->state == JOURNAL_UNDOING;
}
