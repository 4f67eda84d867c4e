/* What the parent and the probe say to each other.
 *
 * The script is a run of operations, each of OPERATION_FIELDS strings that end with NUL. The
 * answer is lines of the form "<letter> <operation's number> <text>", with newlines in the text
 * turned into spaces. */
#pragma once

enum { ANSWER_FD = 3, SCRIPT_FD = 4, PROBE_FD = 5, STAND_IN_FD = 6 };

enum { OPERATION_KIND, OPERATION_FLAGS, OPERATION_OBJECT, OPERATION_NAME, OPERATION_FIELDS };

/* OBJECT is the name of something loaded, or empty for the program. */
enum operation_kind {
    DO_DEFAULT_DIRECTORY = 'd', /* NAME is one that the loader searches after the cache */
    DO_SUBDIRECTORY = 'h',      /* NAME is searched before each directory itself */
    DO_OPEN = 'o',              /* dlopen NAME as OBJECT would */
    DO_CALL = 'c',              /* call OBJECT's function NAME, which returns 0 for success */
    DO_VERSION = 'v',           /* call OBJECT's getter NAME, in the way that FLAGS says */
    DO_SYMBOL = 's',            /* look up NAME, in the version OBJECT if that is not empty */
};

enum operation_flag {
    FLAG_GLOBAL = 'g',
    FLAG_APART = 'a', /* in a process of its own, since it is expected to abort */
    FLAG_RETURNS = 'r',
    FLAG_STORES = 's',
    FLAG_PROPERTY = 'p',
    FLAG_PAIR = '2',
};

enum answer_kind {
    SAYS_READY = 'R',
    SAYS_BEGUN = 'B',
    SAYS_DONE = 'D', /* a version is a number, or numbers with dots */
    SAYS_FAILED = 'F',
    SAYS_SKIPPED = 'S', /* the object or the function is not there */
    SAYS_MAPPED = 'M',  /* a path that has entered the process */
    SAYS_FINISHED = 'E',
};
