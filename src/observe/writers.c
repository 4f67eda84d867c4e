#include "observe/writers.h"

#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { ACCOUNT_NAME = 0, ACCOUNT_ID = 2, ACCOUNT_GROUP = 3, GROUP_MEMBERS = 3, LEAST_FIELDS = 4 };

static void add_writer(struct writers *writers, uid_t uid, const char *reason)
{
    LIST_EACH(const struct writer, known, &writers->found)
        if (known->uid == uid)
            return;
    struct writer writer = {uid, reason};
    list_add_copy(&writers->found, &writer);
}

static void add_user(struct writers *writers, uid_t uid, const struct file *file)
{
    if (uid != 0 && uid != geteuid())
        add_writer(writers, uid, text_format("user %u can change %s", uid, file->path));
}

static void add_several(struct writers *writers, const struct file *file)
{
    add_writer(writers, SEVERAL_USERS, text_format("other users can change %s", file->path));
}

void writers_add_unreadable(struct writers *writers, const char *path, int error)
{
    add_writer(
        writers, SEVERAL_USERS,
        text_format("it is not known who can change the code (%s: %s)", path, strerror(error)));
}

/* The local files only: a static program cannot ask a directory service. */
static struct row_list records_of(struct writers *writers, const char *path)
{
    struct row_list records = {0};
    const char *text = tree_text(writers->tree, path);
    if (!text)
        writers_add_unreadable(writers, path, errno);
    struct string_list lines = text_words(text, "\n");
    LIST_EACH(const char, line, &lines) {
        struct string_list fields = text_split(line, ":");
        if (fields.count >= LEAST_FIELDS)
            list_add_copy(&records, &fields);
    }
    return records;
}

static unsigned number_in(const struct string_list *record, size_t field)
{
    return (unsigned)strtoul(record->items[field], NULL, 10);
}

static void add_group(struct writers *writers, const struct file *file)
{
    const char *key = text_format("group %u", file->status.gid);
    if (map_get(&writers->seen, key))
        return;
    map_put(&writers->seen, key, key);
    struct row_list groups = records_of(writers, "/etc/group");
    struct row_list accounts = records_of(writers, "/etc/passwd");
    struct string_list members = {0}, names = {0};
    bool is_known = false;
    LIST_EACH(const struct string_list, group, &groups) {
        if (number_in(group, ACCOUNT_ID) != file->status.gid)
            continue;
        struct string_list listed = text_words(group->items[GROUP_MEMBERS], ",");
        list_add_all(&members, &listed);
        is_known = true;
    }
    LIST_EACH(const struct string_list, account, &accounts) {
        list_add(&names, account->items[ACCOUNT_NAME]);
        if (list_has_text(&members, account->items[ACCOUNT_NAME]) ||
            number_in(account, ACCOUNT_GROUP) == file->status.gid)
            add_user(writers, number_in(account, ACCOUNT_ID), file);
    }
    LIST_EACH(const char, member, &members)
        is_known = is_known && list_has_text(&names, member);
    if (!is_known)
        add_several(writers, file);
}

static bool may_have_access_list(const struct file *file)
{
    return getxattr(file->path, "system.posix_acl_access", NULL, 0) >= 0 ||
           (errno != ENODATA && errno != ENOTSUP);
}

/* With an access list, the group's bits are only a mask over entries that are not read here. */
static void add_by_mode(struct writers *writers, const struct file *file)
{
    bool group_may_write = file->status.mode & S_IWGRP;
    if ((file->status.mode & S_IWOTH) || (group_may_write && may_have_access_list(file)))
        add_several(writers, file);
    else if (group_may_write)
        add_group(writers, file);
}

/* In a sticky directory others cannot replace what exists, but they can add what does not. */
struct file *writers_add_path(struct writers *writers, const char *path)
{
    struct file_list visited = {0};
    struct file *end = tree_trace(writers->tree, path, &visited);
    /* The loader would stop at these errors too. */
    if (!end && errno != ENOENT && errno != ENOTDIR && errno != ELOOP && errno != EACCES)
        writers_add_unreadable(writers, path, errno);
    LIST_EACH(const struct file, file, &visited) {
        add_user(writers, file->status.uid, file);
        bool is_sticky = file_is(file, FILE_DIRECTORY) && (file->status.mode & S_ISVTX);
        if (!file_is(file, FILE_LINK) && !is_sticky)
            add_by_mode(writers, file);
    }
    if (end) {
        add_by_mode(writers, end);
        return end;
    }
    const struct file *last = list_last(&visited);
    if (file_is(last, FILE_LINK) && *last->target == '/')
        last = writers->tree->root;
    else if (file_is(last, FILE_LINK))
        last = last->parent;
    add_by_mode(writers, last);
    return NULL;
}

gid_t primary_group(struct tree *tree, uid_t uid, gid_t fallback)
{
    struct row_list accounts = records_of(&(struct writers){.tree = tree}, "/etc/passwd");
    LIST_EACH(const struct string_list, account, &accounts)
        if (number_in(account, ACCOUNT_ID) == uid && number_in(account, ACCOUNT_GROUP) != 0)
            return number_in(account, ACCOUNT_GROUP);
    return fallback;
}
