#include "base/child.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/progress.h"
#include "base/text.h"
#include "base/user.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ANSWER, OUTPUT, STREAMS };
enum { MOST_AT_ONCE = 16, MOST_KEPT_BYTES = 16 << 20, POLL_MS = 50, KILL_GRACE_MS = 1000 };
enum { SPARE_FD = 32 };

struct running {
    struct child *child;
    pid_t pid;
    int64_t deadline;
    int fds[STREAMS];
    int watch; /* of the files that it opens, or -1 */
    struct buffer received[STREAMS];
};

static char **as_vector(const struct string_list *texts)
{
    char **vector = memory_alloc((texts->count + 1) * sizeof(*vector));
    for (size_t i = 0; i < texts->count; i++)
        vector[i] = (char *)texts->items[i];
    return vector;
}

/* Descriptors go by way of high numbers, since their old and new places may overlap. */
static bool place_descriptors(const struct child *child, const int write_ends[STREAMS])
{
    int wanted[CHILD_FIRST_INPUT_FD + CHILD_MOST_INPUTS] = {open("/dev/null", O_RDONLY | O_CLOEXEC),
                                                            write_ends[OUTPUT], write_ends[OUTPUT],
                                                            write_ends[ANSWER]};
    if (wanted[0] < 0) /* a bare chroot: reading from a write end fails just as well */
        wanted[0] = write_ends[OUTPUT];
    int count = CHILD_FIRST_INPUT_FD;
    for (size_t i = 0; i < child->input_count; i++)
        wanted[count++] = child->inputs[i];
    for (int i = 0; i < count; i++)
        wanted[i] = fcntl(wanted[i], F_DUPFD_CLOEXEC, SPARE_FD);
    for (int i = 0; i < count; i++)
        if (dup2(wanted[i], i) < 0)
            return false;
#ifdef SYS_close_range
    enum { MARK_CLOSE_ON_EXEC = 4 };
    if (syscall(SYS_close_range, count, ~0U, MARK_CLOSE_ON_EXEC) == 0)
        return true;
#endif
    for (int fd = count; fd < FD_SETSIZE; fd++)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    return true;
}

static bool become_user(const struct child *child)
{
    return !child->switch_user ||
           (setgroups(0, NULL) == 0 && setresgid(child->gid, child->gid, child->gid) == 0 &&
            setresuid(child->uid, child->uid, child->uid) == 0);
}

/* A set-user-ID helper would undo the change of user, and seccomp asks for the same promise. */
static bool confine(const struct child *child, int failure_fd)
{
    if (!child->switch_user && !child->vet)
        return true;
    return become_user(child) && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           (!child->vet || openings_watch(failure_fd));
}

static _Noreturn void become_child(const struct child *child, const int write_ends[STREAMS],
                                   int failure_fd)
{
    failure_fd = fcntl(failure_fd, F_DUPFD_CLOEXEC, SPARE_FD);
    setsid();
    interrupts_release_all();
    signal(SIGPIPE, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (place_descriptors(child, write_ends) &&
        (!child->directory || chdir(child->directory) == 0) && confine(child, failure_fd)) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execve(child->program, as_vector(&child->arguments), as_vector(&child->environment));
    }
    int error = errno;
    _exit(write(failure_fd, &error, sizeof(error)) < 0 ? 126 : 127);
}

/* Returns the refusal, if any. Root in a container may not read another user's memory, so this is
 * done as the child's user. Even so it is closed until the first execve, whose path we know. */
static const char *answer_opening(const struct running *run, bool is_first)
{
    const struct child *child = run->child;
    struct own_identity own;
    struct opening opening;
    struct vetting vetting = {0};
    if (!child->vet)
        return NULL;
    if (child->switch_user && !user_borrow(child->uid, child->gid, &own))
        return "the files that it opens could not be checked";
    if (openings_next(run->watch, &opening)) {
        if (is_first)
            opening.path = path_join(text_or(child->directory, "."), child->program);
        vetting = child->vet(&opening, child->vet_context);
        if (!vetting.refusal)
            openings_answer(run->watch, &opening, vetting.error);
    }
    if (child->switch_user)
        user_return(&own);
    return vetting.refusal;
}

static void close_watch(struct running *run)
{
    if (run->watch >= 0)
        close(run->watch);
    run->watch = -1;
}

/* Once the watch is closed, whatever escaped the signal can open nothing more. */
static void serve_watch(struct running *run, bool is_first)
{
    SCRATCH_ARENA(scratch);
    struct arena *outer = arena_switch(scratch);
    const char *refusal = answer_opening(run, is_first);
    arena_switch(outer);
    if (!refusal)
        return;
    run->child->refusal = text_copy(refusal);
    run->child->start_error = EACCES;
    kill(-run->pid, SIGKILL);
    close_watch(run);
}

/* The socket closes when the program starts. Returns 0 or an errno value. */
static int await_start(struct running *run, int socket)
{
    int error = 0;
    if (run->child->vet)
        run->watch = openings_accept(socket);
    struct pollfd watched[] = {{.fd = run->watch, .events = POLLIN},
                               {.fd = socket, .events = POLLIN}};
    if (run->watch >= 0 && TEMP_FAILURE_RETRY(poll(watched, COUNT_OF(watched), -1)) > 0 &&
        (watched[0].revents & POLLIN))
        serve_watch(run, true);
    if (read(socket, &error, sizeof(error)) <= 0 && !run->child->refusal)
        return 0;
    waitpid(run->pid, NULL, 0);
    close_watch(run);
    return run->child->refusal ? EACCES : error;
}

static bool open_channel(int ends[2], bool carries_descriptors)
{
    if (carries_descriptors)
        return socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0;
    return pipe2(ends, O_CLOEXEC) == 0;
}

static int spawn(struct running *run)
{
    enum { FAILURE = STREAMS, PIPES };
    int read_ends[PIPES], write_ends[PIPES], opened = 0;
    for (int ends[2]; opened < PIPES && open_channel(ends, opened == FAILURE && run->child->vet);
         opened++) {
        read_ends[opened] = ends[0];
        write_ends[opened] = ends[1];
    }
    run->pid = opened == PIPES ? fork() : -1;
    if (run->pid == 0)
        become_child(run->child, write_ends, write_ends[FAILURE]);
    int error = run->pid < 0 ? errno : 0;
    for (int i = 0; i < opened; i++)
        close(write_ends[i]);
    if (run->pid > 0)
        error = await_start(run, read_ends[FAILURE]);
    for (int i = 0; i < opened; i++) {
        if (error || i == FAILURE)
            close(read_ends[i]);
        else
            fcntl(run->fds[i] = read_ends[i], F_SETFL, O_NONBLOCK);
    }
    return error;
}

static bool start(struct running *run, struct child *child)
{
    *run = (struct running){
        .child = child, .deadline = clock_milliseconds() + child->time_limit_ms, .watch = -1};
    child->answer = child->output = "";
    child->refusal = NULL;
    child->start_error = interrupt_is_pending() ? EINTR : 0;
    if (!child->start_error && child->prepare)
        child->start_error = child->prepare(child);
    if (!child->start_error)
        child->start_error = spawn(run);
    while (child->input_count)
        close(child->inputs[--child->input_count]);
    return !child->start_error;
}

/* Returns whether anything arrived. */
static bool receive(struct running *run, int stream)
{
    char block[65536];
    if (run->fds[stream] < 0)
        return false;
    ssize_t got = read(run->fds[stream], block, sizeof(block));
    if (got > 0 && run->received[stream].length < MOST_KEPT_BYTES)
        buffer_add_bytes(&run->received[stream], block, (size_t)got);
    if (got == 0) {
        close(run->fds[stream]);
        run->fds[stream] = -1;
    }
    return got > 0;
}

/* A process stuck in a driver call may never die, so one that was killed is not awaited long. */
static bool has_ended(struct running *run)
{
    siginfo_t info = {0};
    if (waitid(P_PID, (id_t)run->pid, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid)
        return true;
    int64_t now = clock_milliseconds();
    if (!run->child->start_error && interrupt_is_pending()) {
        run->child->start_error = EINTR;
        run->deadline = now;
    }
    if (now >= run->deadline && !run->child->timed_out) {
        run->child->timed_out = true;
        kill(-run->pid, SIGKILL);
    }
    return now >= run->deadline + KILL_GRACE_MS;
}

static void finish(struct running *run)
{
    kill(-run->pid, SIGKILL);
    close_watch(run);
    waitpid(run->pid, &run->child->wait_status, WNOHANG);
    for (int stream = 0; stream < STREAMS; stream++) {
        while (run->received[stream].length < MOST_KEPT_BYTES && receive(run, stream))
            continue;
        if (run->fds[stream] >= 0)
            close(run->fds[stream]);
    }
    run->child->answer = buffer_finish(&run->received[ANSWER]);
    run->child->output = buffer_finish(&run->received[OUTPUT]);
    if (run->child->start_error)
        run->child->answer = run->child->output = "";
}

static void await_activity(struct running *runs, size_t count)
{
    enum { WATCH = STREAMS, EACH };
    struct pollfd watched[MOST_AT_ONCE * EACH];
    bool one_is_leaving = false;
    for (size_t i = 0; i < count; i++) {
        for (size_t stream = 0; stream < STREAMS; stream++) {
            watched[i * EACH + stream] =
                (struct pollfd){.fd = runs[i].fds[stream], .events = POLLIN};
            one_is_leaving = one_is_leaving || runs[i].fds[stream] < 0;
        }
        watched[i * EACH + WATCH] = (struct pollfd){.fd = runs[i].watch, .events = POLLIN};
    }
    poll(watched, count * EACH, one_is_leaving ? 1 : POLL_MS);
    for (size_t i = 0; i < count; i++) {
        for (size_t stream = 0; stream < STREAMS; stream++)
            if (watched[i * EACH + stream].revents)
                receive(&runs[i], (int)stream);
        if (watched[i * EACH + WATCH].revents & POLLIN)
            serve_watch(&runs[i], false);
        else if (watched[i * EACH + WATCH].revents)
            close_watch(&runs[i]);
    }
}

void children_run(const struct child_list *children, size_t at_once)
{
    struct running runs[MOST_AT_ONCE];
    size_t active = 0, next = 0;
    at_once = MIN_OF(MAX_OF(at_once, (size_t)1), (size_t)MOST_AT_ONCE);
    interrupts_hold();
    while (active || next < children->count) {
        while (active < at_once && next < children->count)
            active += start(&runs[active], children->items[next++]);
        if (!active)
            continue;
        if (runs[0].child->label)
            progress_show("loading", runs[0].child->label);
        await_activity(runs, active);
        for (size_t i = active; i--;)
            if (has_ended(&runs[i])) {
                finish(&runs[i]);
                runs[i] = runs[--active];
            }
    }
    interrupts_release();
}

void child_run(struct child *child)
{
    struct child_list one = {0};
    list_add(&one, child);
    children_run(&one, 1);
}

bool child_succeeded(const struct child *child)
{
    return !child->start_error && !child->timed_out && child->wait_status == 0;
}

const char *child_obstacle(const struct child *child)
{
    return text_or(child->refusal, strerror(child->start_error));
}

void child_set_variable(struct child *child, const char *setting)
{
    struct string_list settings = {0};
    LIST_EACH(const char, other, &child->environment)
        if (strncmp(other, setting, strcspn(setting, "=") + 1) != 0)
            list_add(&settings, other);
    list_add(&settings, setting);
    child->environment = settings;
}
