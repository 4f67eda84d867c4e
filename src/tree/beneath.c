#include "tree/beneath.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

void descriptor_close(const int *fd)
{
    int error = errno;
    if (*fd >= 0)
        close(*fd);
    errno = error;
}

static int open_for_reading(int directory)
{
    return openat(directory, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static int enter(int directory, const char *name, bool create)
{
    errno = EINVAL;
    if (text_equal(name, ".."))
        return -1;
    int fd = openat(directory, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd >= 0 || errno != ENOENT || !create)
        return fd;
    if (mkdirat(directory, name, 0755) < 0 && errno != EEXIST)
        return -1;
    AUTO_CLOSE int parent = open_for_reading(directory);
    if (parent >= 0 && fsync(parent) < 0 && errno != EINVAL)
        return -1;
    return enter(directory, name, false);
}

int beneath_open(const char *root, const char *path, bool create)
{
    AUTO_CLOSE int at = open(text_or(root, "/"), O_PATH | O_DIRECTORY | O_CLOEXEC);
    struct string_list names = text_words(path, "/");
    for (size_t i = 0; at >= 0 && i < names.count; i++) {
        int next = enter(at, names.items[i], create);
        descriptor_close(&at);
        at = next;
    }
    return at < 0 ? -1 : open_for_reading(at);
}
