/* Reading what files hold. */
#include "tree/tree.h"

#include "base/memory.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* A sparse file, or one of /proc, may claim any size. */
static const size_t LARGEST_EXPECTED = 16 << 20;

int file_open(const struct file *file)
{
    if (file_is(file, FILE_REGULAR)) {
        int fd = file->tree->backend->open(file->tree->state, file->path);
        if (fd < 0)
            file_record_failure(file, errno);
        return fd;
    }
    errno = !file ? ENOENT : file_is(file, FILE_DIRECTORY) ? EISDIR : EINVAL;
    return -1;
}

int file_read(const struct file *file, size_t limit, struct buffer *content)
{
    int fd = file_open(file);
    if (fd < 0)
        return errno;
    buffer_expect(content, (size_t)MIN_OF(file->status.size, MIN_OF(limit, LARGEST_EXPECTED)));
    int error = buffer_read(content, fd, limit);
    close(fd);
    bool ends_early = content->length < limit && content->length < file->status.size;
    if (!error && ends_early && file->status.may_be_abridged)
        error = ENODATA;
    return file_record_failure(file, error);
}

int file_read_as(const struct file *file, enum text_kind kind, size_t limit, struct buffer *content)
{
    int error = file_read(file, limit, content);
    decode_text(content, kind);
    return error;
}

int file_read_whole(const struct file *file, size_t limit, struct buffer *content)
{
    buffer_add(content, "");
    if (file && file->status.size > limit)
        return file_record_failure(file, EFBIG);
    return file_read(file, limit, content);
}

const char *tree_text_as(struct tree *tree, const char *path, enum text_kind kind)
{
    BUFFER(content);
    const struct file *file = tree_find(tree, path);
    if (!file)
        return NULL;
    errno = file_read_whole(file, SMALL_TEXT_LIMIT, &content);
    if (errno)
        return NULL;
    decode_text(&content, kind);
    return buffer_finish(&content);
}

const char *tree_text(struct tree *tree, const char *path)
{
    return tree_text_as(tree, path, TEXT_PLAIN);
}

static bool same_stream(int left, int right)
{
    char left_block[65536], right_block[sizeof(left_block)];
    for (;;) {
        ssize_t got = read(left, left_block, sizeof(left_block));
        if (got < 0 || read(right, right_block, sizeof(right_block)) != got ||
            memcmp(left_block, right_block, (size_t)got) != 0)
            return false;
        if (got == 0)
            return true;
    }
}

bool file_same_content(const struct file *left, const struct file *right)
{
    if (file_same(left, right))
        return true;
    if (left->status.size != right->status.size)
        return false;
    int fds[] = {file_open(left), file_open(right)};
    errno = 0;
    bool same = fds[0] >= 0 && fds[1] >= 0 && same_stream(fds[0], fds[1]);
    file_record_failure(right, file_record_failure(left, errno));
    for (int i = 0; i < 2; i++)
        if (fds[i] >= 0)
            close(fds[i]);
    return same;
}
