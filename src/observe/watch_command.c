/* The command stays in our process group, so the terminal and the shell's job control reach it
 * directly. Only a signal that was sent to us alone is passed on. */
#include "observe/watch.h"

#include "base/memory.h"
#include "base/text.h"
#include "observe/watch_protocol.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void append_to_variable(const char *name, const char *entry)
{
    const char *old = getenv(name);
    if (old && *old)
        entry = text_format("%s:%s", old, entry);
    setenv(name, entry, 1);
}

static const char *larger_tls_reserve(void)
{
    unsigned long reserve = TLS_DEFAULT_RESERVE;
    struct string_list tunables = text_words(getenv("GLIBC_TUNABLES"), ":");
    LIST_EACH(const char, tunable, &tunables)
        if (text_starts(tunable, TLS_TUNABLE))
            reserve = strtoul(text_after(tunable, TLS_TUNABLE), NULL, 0);
    return text_format("%s%lu", TLS_TUNABLE, reserve + TLS_MARGIN);
}

/* Returns only if it fails. */
static void become_command(const struct string_list *arguments, const char *audit_entry,
                           const sigset_t *ignored, const sigset_t *mask)
{
    const char **vector = memory_alloc((arguments->count + 1) * sizeof(*vector));
    for (size_t i = 0; i < arguments->count; i++)
        vector[i] = arguments->items[i];
    append_to_variable("LD_AUDIT", audit_entry);
    append_to_variable("GLIBC_TUNABLES", larger_tls_reserve());
    /* SIGKILL cannot be passed on. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPIPE, SIG_DFL);
    for (int number = 1; number < NSIG; number++)
        if (sigismember(ignored, number) == 1)
            signal(number, SIG_IGN);
    sigprocmask(SIG_SETMASK, mask, NULL);
    execvp(list_first(arguments), (char *const *)vector);
}

/* So that whoever is at the other end of a pipe sees it closed when the command closes it. */
static void close_inherited(void)
{
    DIR *descriptors = opendir("/proc/self/fd");
    if (!descriptors)
        return;
    for (const struct dirent *entry; (entry = readdir(descriptors));) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        if (*entry->d_name != '.' && fd != STDERR_FILENO && !(fcntl(fd, F_GETFD) & FD_CLOEXEC))
            close(fd);
    }
    closedir(descriptors);
}

static bool take_pending(int number, siginfo_t *info)
{
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, number);
    return sigtimedwait(&one, info, &(struct timespec){0}) == number;
}

/* A signal does not say whether it was sent to a process or to its group. The bystander is one more
 * member of the group, which says whether it got the same. Being younger, it is signalled first. */
struct bystander {
    pid_t pid;
    int socket;
};

static _Noreturn void stand_by(int socket)
{
    /* pkill and killall must not take it for us. */
    prctl(PR_SET_NAME, "bystander");
    memset(program_invocation_name, ' ', strlen(program_invocation_name));
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    siginfo_t ours, its;
    while (read(socket, &ours, sizeof(ours)) == sizeof(ours)) {
        bool got_it = take_pending(ours.si_signo, &its) && its.si_pid == ours.si_pid;
        if (write(socket, &got_it, sizeof(got_it)) < 0)
            break;
    }
    _exit(0);
}

static struct bystander start_bystander(void)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return (struct bystander){-1, -1};
    pid_t pid = fork();
    if (pid == 0) {
        close(ends[0]);
        stand_by(ends[1]);
    }
    close(ends[1]);
    return (struct bystander){pid, ends[0]};
}

static bool bystander_got(const struct bystander *bystander, const siginfo_t *info)
{
    bool got_it = false;
    if (bystander->pid < 0)
        return false;
    return send(bystander->socket, info, sizeof(*info), MSG_NOSIGNAL) > 0 &&
           read(bystander->socket, &got_it, sizeof(got_it)) > 0 && got_it;
}

static void end_bystander(const struct bystander *bystander)
{
    if (bystander->pid < 0)
        return;
    kill(bystander->pid, SIGKILL);
    waitpid(bystander->pid, NULL, 0);
    close(bystander->socket);
}

static void raise_with_default_action(int number)
{
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, number);
    signal(number, SIG_DFL);
    kill(getpid(), number);
    sigprocmask(SIG_UNBLOCK, &one, NULL);
    sigprocmask(SIG_BLOCK, &one, NULL);
}

/* The shell sees only us stop. Whoever sends SIGSTOP to the command alone would not wake us. */
static bool has_ended(pid_t pid, int *status)
{
    if (waitpid(pid, status, WNOHANG | WUNTRACED) != pid)
        return false;
    if (WIFSTOPPED(*status) && WSTOPSIG(*status) != SIGSTOP)
        raise_with_default_action(WSTOPSIG(*status));
    return !WIFSTOPPED(*status);
}

static int await_command(pid_t pid, const sigset_t *all)
{
    struct bystander bystander = start_bystander();
    int status = 0;
    while (!has_ended(pid, &status)) {
        siginfo_t info;
        if (sigwaitinfo(all, &info) < 0 || info.si_signo == SIGCHLD)
            continue;
        bool has_it_already = bystander_got(&bystander, &info) && getpgid(pid) == getpgrp();
        if (!has_it_already && info.si_pid != pid)
            kill(pid, info.si_signo);
    }
    end_bystander(&bystander);
    return status;
}

struct command_end watch_command(const struct string_list *arguments, const char *audit_entry,
                                 const sigset_t *ignored)
{
    struct command_end end = {0};
    sigset_t all, mask;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    int errors[2];
    if (pipe2(errors, O_CLOEXEC) != 0)
        return (struct command_end){.start_error = errno};
    pid_t pid = fork();
    if (pid == 0) {
        become_command(arguments, audit_entry, ignored, &mask);
        int error = errno;
        _exit(write(errors[1], &error, sizeof(error)) < 0);
    }
    if (pid < 0)
        return (struct command_end){.start_error = errno};
    close(errors[1]);
    close_inherited();
    end.pid = (unsigned)pid;
    end.wait_status = await_command(pid, &all);
    if (read(errors[0], &end.start_error, sizeof(end.start_error)) < 0)
        end.start_error = 0;
    close(errors[0]);
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    end.time = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    return end;
}

int watch_end_like(const struct command_end *end)
{
    enum { SHELL_SIGNAL_BASE = 128 };
    if (WIFEXITED(end->wait_status))
        return WEXITSTATUS(end->wait_status);
    /* A core of ours could overwrite the command's. */
    prctl(PR_SET_DUMPABLE, 0);
    raise_with_default_action(WTERMSIG(end->wait_status));
    /* The first process of a container cannot kill itself. */
    return SHELL_SIGNAL_BASE + WTERMSIG(end->wait_status);
}
