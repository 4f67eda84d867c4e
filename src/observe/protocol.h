/* What the parent and the probe say to each other.
 *
 * The script is a run of operations, each of OPERATION_FIELDS strings that end with NUL. The
 * answer is lines of the form "<letter> <operation's number> <text>", with newlines in the text
 * turned into spaces. */
#pragma once

enum { ANSWER_FD = 3, SCRIPT_FD = 4, PROBE_FD = 5, DUMMY_EXECUTABLE_FD = 6 };

/* If this variable is set, the probe does not run as it is loaded, but waits for probe_run(). */
#define PROBE_WAITS "CUDAUDIT_PROBE_WAITS"

enum { OPERATION_KIND, OPERATION_FLAGS, OPERATION_OBJECT, OPERATION_NAME, OPERATION_FIELDS };

/* OBJECT is the name of something loaded, or empty for the program. */
enum operation_kind {
    DO_DEFAULT_DIRECTORY = 'd', /* NAME is one that the loader searches after the cache */
    DO_SUBDIRECTORY = 'h',      /* NAME is searched before each directory itself */
    DO_OPEN = 'o',              /* dlopen NAME as OBJECT would */
    DO_CALL = 'c',              /* call OBJECT's function NAME, which returns 0 for success */
    DO_VERSION = 'v',           /* call OBJECT's getter NAME, in the way that FLAGS says */
    DO_SYMBOL = 's',            /* look up NAME, in the version OBJECT if that is not empty */
    DO_GPU =
        'g', /* use each model of GPU with the cuBLAS OBJECT and the cuDNN NAME, if not empty */
    DO_PYTHON = 'i',     /* run the code NAME; these come first, and import_harness.py does them */
    DO_TAKE_TURNS = 't', /* the device node NAME is to be locked before any GPU is used */
};

enum operation_flag {
    FLAG_GLOBAL = 'g',
    FLAG_APART = 'a', /* first in a process of its own, since it may abort */
    FLAG_RETURNS = 'r',
    FLAG_STORES = 's',
    FLAG_PROPERTY = 'p',
    FLAG_PAIR = '2',
    FLAG_CONVOLVE = 'c',

    FLAG_AFTER_FAILURE = 'f', /* of the first DO_PYTHON; without it, after its success */
};

enum answer_kind {
    SAYS_READY = 'R',
    SAYS_BEGUN = 'B',
    SAYS_DONE = 'D', /* a version is a number, or numbers with dots */
    SAYS_FAILED = 'F',
    SAYS_SKIPPED = 'S', /* the object or the function is not there */
    SAYS_MAPPED = 'M',  /* a path that has entered the process */
    SAYS_OPENED = 'O',  /* a name given to dlopen, a tab, and the last name that it looked for */
    SAYS_FINISHED = 'E',

    /* During DO_GPU. What follows SAYS_DEVICE is about that device. Memory is in MiB. */
    SAYS_WAITING = 'Q', /* for another probe to leave the GPUs */
    SAYS_CALLING = 'C', /* FUNCTION */
    SAYS_STATUS = 'X',  /* STATUS, other than 0, and the function that gave it if that is another */
    SAYS_WRONG = 'W',   /* its numbers are not the CPU's */
    SAYS_ABSENT = 'A',  /* the library has no such function */
    SAYS_DEVICE = 'G',  /* ORDINAL MAJOR.MINOR COMPUTE-MODE WATCHDOG PCI-ADDRESS NAME */
    SAYS_MEMORY = 'Y',  /* FREE TOTAL */
    SAYS_HOLDER = 'H',  /* PID MEMORY */
    SAYS_TRIED = 'T',   /* an enum gpu_result */
};

enum gpu_result { GPU_UNFINISHED, GPU_USED, GPU_BUSY, GPU_FULL, GPU_REFUSED };
enum compute_mode { MODE_SHARED = 0, MODE_PROHIBITED = 2, MODE_EXCLUSIVE = 3 };
