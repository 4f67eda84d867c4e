#include "fuzz.h"

#include "archive/archive.h"
#include "base/text.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void fuzz_archive(struct bytes input)
{
    const char *error;
    int fd = memfd_create("archive", MFD_CLOEXEC);
    if (fd < 0 || write(fd, input.start, input.size) != (ssize_t)input.size)
        abort();
    package_archive_read(text_format("/proc/self/fd/%d", fd), "archive", &error);
    close(fd);
}
