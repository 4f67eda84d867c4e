/* The loader's calls, written to the log. There is no hook for symbols, which would slow calls. */
#include "observe/auditor/auditor.h"

#include <fcntl.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>

#define EXPORTED __attribute__((visibility("default")))

enum { MOST_ARGUMENTS = 4, HEX = 16, NEWEST_INTERFACE = 2, HEADER_SIZE = 64 };

/* An object's cookie is its number plus one. Those of other namespaces are not followed. */
enum { COOKIE_IGNORED, COOKIE_PROGRAM };

/* Not static, so that the compiler does not take the mark for its value. */
struct auditor_settings settings = {.log_path = AUDITOR_SETTINGS_MARK};

static struct start start;
static unsigned long pid, image, event_count, object_count;
static bool has_started, is_exiting;

static unsigned long now(void)
{
    struct timespec time = {0};
    kernel_call(SYS_clock_gettime, CLOCK_MONOTONIC, (long)&time, 0, 0);
    return (unsigned long)time.tv_sec * 1000000000UL + (unsigned long)time.tv_nsec;
}

static unsigned long current_pid(void)
{
    return (unsigned long)kernel_call(SYS_getpid, 0, 0, 0, 0);
}

static char *put_identity(char *end)
{
    return put_number(put_text(put_number(end, pid, HEX), " "), image, HEX);
}

static void record(long log, enum record_kind kind, unsigned long number, const char *text)
{
    char header[HEADER_SIZE];
    header[0] = (char)kind;
    char *end = put_identity(put_text(header + 1, " "));
    end = put_text(put_number(put_text(end, " "), number, HEX), " ");
    struct iovec parts[] = {{header, (size_t)(end - header)}, {(char *)text, length_of(text) + 1}};
    if (log >= 0)
        kernel_call(SYS_writev, log, (long)parts, 2, 0);
}

/* A write past the process's limit on file sizes would kill it. Others write too, hence the slack.
 */
static bool has_room(long log)
{
    enum { SLACK = 1 << 20 };
    struct rlimit64 limit = {0};
    kernel_call(SYS_prlimit64, 0, RLIMIT_FSIZE, 0, (long)&limit);
    long size = kernel_call(SYS_lseek, log, 0, SEEK_END, 0);
    return size < LARGEST_WATCH_LOG && (rlim64_t)size + SLACK < limit.rlim_cur;
}

static void close_log(long log)
{
    if (log >= 0)
        kernel_call(SYS_close, log, 0, 0, 0);
}

/* It is opened for each event, so the program never finds a descriptor that is not its own. */
static long open_log(void)
{
    long log = kernel_call(SYS_openat, AT_FDCWD, (long)settings.log_path,
                           O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0);
    if (log >= 0 && !has_room(log)) {
        close_log(log);
        return -1;
    }
    if (pid != current_pid()) {
        char parent[HEADER_SIZE];
        *put_identity(parent) = '\0';
        pid = current_pid();
        image = now();
        record(log, RECORD_FORK, event_count, parent);
    }
    return log;
}

static void record_alone(enum record_kind kind, unsigned long number)
{
    long log = open_log();
    record(log, kind, number, "");
    close_log(log);
}

/* The loader's lock is held, and the thread's stack may be small. */
static void record_directory(long log)
{
    static char path[4096];
    if (kernel_call(SYS_getcwd, (long)path, sizeof(path), 0, 0) > 0)
        record(log, RECORD_DIRECTORY, 0, path);
}

static bool is_relative_path(const char *name)
{
    for (const char *next = name; *next; next++)
        if (*next == '/')
            return next != name;
    return false;
}

static bool is_wanted(const char *setting)
{
    for (const char *name = settings.variables; *name; name += length_of(name) + 1) {
        size_t same = 0;
        while (name[same] && name[same] == setting[same])
            same++;
        if (name[same] == '*' || (!name[same] && setting[same] == '='))
            return true;
    }
    return false;
}

__attribute__((constructor)) static void begin(int count, char **arguments, char **environment)
{
    start.arguments = arguments;
    start.environment = environment;
    kernel_call(SYS_readlinkat, AT_FDCWD, (long)"/proc/self/exe", (long)start.program,
                sizeof(start.program) - 1);
    pid = current_pid();
    image = now();
    long log = open_log();
    record(log, RECORD_EXEC, (unsigned long)kernel_call(SYS_getppid, 0, 0, 0, 0), start.program);
    record_directory(log);
    for (int i = 0; i < count && i < MOST_ARGUMENTS; i++)
        record(log, RECORD_ARGUMENT, 0, arguments[i]);
    for (char **setting = environment; *setting; setting++)
        if (is_wanted(*setting))
            record(log, RECORD_VARIABLE, 0, *setting);
    close_log(log);
}

/* Old loaders refuse a newer interface, and some new ones an older. */
EXPORTED unsigned la_version(unsigned version)
{
    return version < NEWEST_INTERFACE ? version : NEWEST_INTERFACE;
}

// NOLINTBEGIN(readability-non-const-parameter): <link.h> declares these
EXPORTED char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag)
{
    if (flag != LA_SER_ORIG || *cookie == COOKIE_IGNORED)
        return (char *)name;
    long log = open_log();
    if (has_started)
        record(log, RECORD_TIME, now(), "");
    if (is_relative_path(name))
        record_directory(log);
    record(log, RECORD_SEARCH, *cookie - COOKIE_PROGRAM, name);
    event_count++;
    close_log(log);
    return (char *)name;
}

EXPORTED unsigned la_objopen(struct link_map *map, Lmid_t lmid, uintptr_t *cookie)
{
    *cookie = COOKIE_IGNORED;
    if (lmid != LM_ID_BASE)
        return 0;
    *cookie = COOKIE_PROGRAM + object_count++;
    if (*cookie == COOKIE_PROGRAM)
        return 0;
    if (!has_started)
        make_room_for_tls(&start, map);
    long log = open_log();
    if (*map->l_name != '/')
        record_directory(log);
    record(log, RECORD_OPEN, *cookie - COOKIE_PROGRAM, map->l_name);
    close_log(log);
    return 0;
}

EXPORTED void la_activity(uintptr_t *cookie, unsigned flag)
{
    if (has_started || flag != LA_ACT_CONSISTENT || *cookie != COOKIE_PROGRAM)
        return;
    has_started = true;
    record_alone(RECORD_STARTED, 0);
}

/* At exit every object is closed, the program first. */
EXPORTED unsigned la_objclose(uintptr_t *cookie)
{
    if (*cookie == COOKIE_PROGRAM) {
        is_exiting = true;
        /* A forked child that has loaded nothing has nothing to tell. */
        if (pid == current_pid())
            record_alone(RECORD_EXIT, now());
    } else if (!is_exiting && *cookie != COOKIE_IGNORED) {
        record_alone(RECORD_CLOSE, *cookie - COOKIE_PROGRAM);
        event_count++;
    }
    return 0;
}
// NOLINTEND(readability-non-const-parameter)
