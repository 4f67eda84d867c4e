/* Between `cudaudit run` and its auditor, which is built without a C library. */
#pragma once

/* Written over the auditor's own copy, which starts with the mark, before the file is used. */
#define AUDITOR_SETTINGS_MARK "the auditor's settings"
struct auditor_settings {
    char log_path[512];
    /* The names to record, each ended by NUL. A final * matches any rest. */
    char variables[3584];
};

/* With any auditor, glibc takes the start-up libraries' static TLS from this small reserve. It is
 * cut from every thread's stack, so it is raised only a little at first. */
#define TLS_TUNABLE "glibc.rtld.optional_static_tls="
enum { TLS_DEFAULT_RESERVE = 512, TLS_MARGIN = 4096 };

enum { LARGEST_WATCH_LOG = 256 << 20 };

/* A record is "KIND PID IMAGE NUMBER TEXT" and a NUL, with the numbers in hexadecimal. IMAGE is the
 * monotonic time in nanoseconds at which the process last did an exec or was seen to have forked.
 */
enum record_kind {
    RECORD_EXEC = 'P',      /* the parent's pid; the program */
    RECORD_FORK = 'F',      /* how many loads and unloads it inherits; "PID IMAGE" of the parent */
    RECORD_DIRECTORY = 'D', /* the working directory, before any record with a relative path */
    RECORD_ARGUMENT = 'A',  /* the first few, from argv[0] on */
    RECORD_VARIABLE = 'V',  /* NAME=VALUE */
    RECORD_STARTED = 'S',   /* the loader has found and bound what the program needs */
    RECORD_TIME = 'T',      /* the monotonic time, before each search that follows the start */
    RECORD_SEARCH = 'R',    /* the requester's number, 0 for the program; the name */
    RECORD_OPEN = 'O',      /* the object's number; its path. It answers the search before it */
    RECORD_CLOSE = 'C',     /* the object's number */
    RECORD_EXIT = 'X',      /* the monotonic time. Only exit() is seen, not _exit() or a signal */
};
