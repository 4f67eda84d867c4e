#include "base/openings.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#if defined(__x86_64__)
#define OWN_ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define OWN_ARCHITECTURE AUDIT_ARCH_AARCH64
#elif defined(__powerpc64__)
#define OWN_ARCHITECTURE AUDIT_ARCH_PPC64LE
#else
#define OWN_ARCHITECTURE 0
#endif

/* Newer than some kernel headers that this is built with. */
enum { CALL_OPENAT2 = 437, FILTER_TSYNC_ESRCH = 1 << 4, ANSWER_CONTINUE = 1, WAKE_IN_STEP = 1 };
#define SET_WATCH_FLAGS SECCOMP_IOW(4, uint64_t)

enum { NONE = -1 };

/* Which argument holds what. A call without flags executes. */
static const struct call {
    int number, directory, path, flags;
} CALLS[] = {
    {SYS_openat, 0, 1, 2},       {CALL_OPENAT2, 0, 1, 2},
    {SYS_execve, NONE, 0, NONE}, {SYS_execveat, 0, 1, NONE},
#ifdef SYS_open
    {SYS_open, NONE, 0, 1},
#endif
};

union descriptor_message {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int))];
};

/* The kernel checks the flags before the filter. These came in Linux 5.7, just after the answer
 * that lets a call go ahead, which cannot be asked about. */
bool openings_can_be_watched(void)
{
    char self[32] = "";
    unsigned flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | FILTER_TSYNC_ESRCH;
    if (!OWN_ARCHITECTURE || syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, NULL) >= 0 ||
        errno != EFAULT)
        return false;
    /* Another namespace's /proc would show other processes under the same numbers. */
    return readlink("/proc/self", self, sizeof(self) - 1) > 0 &&
           text_equal(self, text_format("%d", getpid()));
}

static int install_filter(void)
{
    enum { COUNT = COUNT_OF(CALLS), FIRST_TEST = 3 };
    struct sock_filter code[FIRST_TEST + COUNT + 2] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, OWN_ARCHITECTURE, 0, COUNT + 2),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        [FIRST_TEST + COUNT] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
    };
    for (unsigned i = 0; i < COUNT; i++)
        code[FIRST_TEST + i] = (struct sock_filter)BPF_JUMP(
            BPF_JMP | BPF_JEQ | BPF_K, (unsigned)CALLS[i].number, (uint8_t)(COUNT - i), 0);
    struct sock_fprog filter = {COUNT_OF(code), code};
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER,
                        &filter);
}

static struct msghdr message_of(struct iovec *data, union descriptor_message *control)
{
    return (struct msghdr){.msg_iov = data,
                           .msg_iovlen = 1,
                           .msg_control = control,
                           .msg_controllen = sizeof(*control)};
}

bool openings_watch(int socket)
{
    int watch = install_filter();
    if (watch < 0)
        return false;
    char byte = 0;
    struct iovec data = {&byte, 1};
    union descriptor_message control = {.space = {0}};
    control.header.cmsg_len = CMSG_LEN(sizeof(watch));
    control.header.cmsg_level = SOL_SOCKET;
    control.header.cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(&control.header), &watch, sizeof(watch));
    struct msghdr message = message_of(&data, &control);
    return sendmsg(socket, &message, 0) == 1 && close(watch) == 0;
}

int openings_accept(int socket)
{
    char bytes[2];
    int watch = -1;
    struct iovec data = {bytes, 1};
    union descriptor_message control = {.space = {0}};
    struct msghdr message = message_of(&data, &control);
    if (recv(socket, bytes, sizeof(bytes), MSG_PEEK) != 1 ||
        recvmsg(socket, &message, MSG_CMSG_CLOEXEC) != 1 || !CMSG_FIRSTHDR(&message))
        return -1;
    memcpy(&watch, CMSG_DATA(&control.header), sizeof(watch));
    ioctl(watch, SET_WATCH_FLAGS, WAKE_IN_STEP); /* only for speed */
    return watch;
}

/* Returns how many bytes were read, which is fewer at the end of a mapping. */
static size_t read_memory(unsigned pid, uint64_t address, void *bytes, size_t size)
{
    struct iovec here = {bytes, size},
                 there = {(void *)(uintptr_t)address, size}; // NOLINT(performance-no-int-to-ptr)
    ssize_t got = process_vm_readv((pid_t)pid, &here, 1, &there, 1, 0);
    if (got > 0)
        return (size_t)got;
    /* This way is slower, but goes by the effective user. */
    int fd = open(text_format("/proc/%u/mem", pid), O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    got = pread(fd, bytes, size, (off_t)address);
    close(fd);
    return (size_t)MAX_OF(got, 0);
}

static enum opening_kind kind_of(const struct seccomp_notif *notice, const struct call *call)
{
    if (call->flags == NONE)
        return OPENING_EXECUTE;
    uint64_t flags = notice->data.args[call->flags];
    if (call->number == CALL_OPENAT2 &&
        read_memory(notice->pid, flags, &flags, sizeof(flags)) != sizeof(flags))
        return OPENING_READ;
    if (flags & (O_ACCMODE | O_CREAT | O_DIRECTORY | O_PATH))
        return OPENING_OTHER;
    return OPENING_READ;
}

static const char *path_of(const struct seccomp_notif *notice, const struct call *call)
{
    static const char *const OWN_PLACES[][2] = {
        {"/proc/self/", ""}, {"/proc/thread-self/", ""}, {"/dev/fd/", "fd/"}};
    char path[PATH_MAX];
    size_t size = read_memory(notice->pid, notice->data.args[call->path], path, sizeof(path));
    if (!memchr(path, '\0', size))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(OWN_PLACES); i++)
        if (text_starts(path, OWN_PLACES[i][0]))
            return text_format("/proc/%u/%s%s", notice->pid, OWN_PLACES[i][1],
                               text_after(path, OWN_PLACES[i][0]));
    const char *start = text_format("/proc/%u/cwd", notice->pid);
    if (call->directory != NONE && (int)notice->data.args[call->directory] != AT_FDCWD)
        start = text_format("/proc/%u/fd/%d", notice->pid, (int)notice->data.args[call->directory]);
    if (!*path)
        return start;
    return path_join(start, path);
}

bool openings_next(int watch, struct opening *opening)
{
    struct seccomp_notif notice = {0};
    if (ioctl(watch, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0)
        return false;
    *opening = (struct opening){.id = notice.id, .kind = OPENING_EXECUTE};
    for (size_t i = 0; i < COUNT_OF(CALLS); i++) {
        if (notice.data.arch != OWN_ARCHITECTURE || notice.data.nr != CALLS[i].number)
            continue;
        opening->kind = kind_of(&notice, &CALLS[i]);
        opening->path = path_of(&notice, &CALLS[i]);
    }
    return opening->path || ioctl(watch, SECCOMP_IOCTL_NOTIF_ID_VALID, &notice.id) == 0;
}

void openings_answer(int watch, const struct opening *opening, int error)
{
    struct seccomp_notif_resp answer = {.id = opening->id, .error = -error};
    if (!error)
        answer.flags = ANSWER_CONTINUE;
    ioctl(watch, SECCOMP_IOCTL_NOTIF_SEND, &answer);
}
