#include "fix/durable_file.h"

#include "base/text.h"
#include "tree/beneath.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int store_sync(int directory)
{
    /* Some file systems cannot sync a directory. */
    return fsync(directory) < 0 && errno != EINVAL ? errno : 0;
}

int store_new(int directory, const char *name, const char *content)
{
    AUTO_CLOSE int fd = openat(directory, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    if (fd < 0 || fchmod(fd, 0644) < 0)
        return errno;
    for (off_t done = 0; content[done];) {
        ssize_t written = pwrite(fd, content + done, strlen(content + done), done);
        if (written < 0)
            return errno;
        done += written;
    }
    return fsync(fd) < 0 ? errno : 0;
}

int store_replace(int directory, const char *name, const char *content)
{
    const char *draft = text_format(".%s.new", name);
    int error = store_new(directory, draft, content);
    if (error == EEXIST)
        error = unlinkat(directory, draft, 0) < 0 ? errno : store_new(directory, draft, content);
    if (!error && renameat(directory, draft, directory, name) < 0)
        error = errno;
    if (error)
        unlinkat(directory, draft, 0);
    return error ? error : store_sync(directory);
}
