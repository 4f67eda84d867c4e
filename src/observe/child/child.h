/* The probe: a small library that is preloaded into the consumer's interpreter, or into a
 * stand-in for its program, does what its script says and leaves before main. It uses libc alone.
 */
#pragma once

#include "observe/protocol.h"

#include <dlfcn.h>
#include <stdbool.h>

/* glibc 2.34 moved these into libc under a new version. The old ones work on every glibc. */
#if defined(__x86_64__)
__asm__(".symver dlopen, dlopen@GLIBC_2.2.5\n.symver dlsym, dlsym@GLIBC_2.2.5\n"
        ".symver dlvsym, dlvsym@GLIBC_2.2.5\n.symver dlerror, dlerror@GLIBC_2.2.5\n"
        ".symver dlinfo, dlinfo@GLIBC_2.3.3");
#endif

struct operation {
    unsigned number;
    char kind;
    const char *flags, *object, *name;
};

typedef void (*any_function)(void);

/* Does what the script says, and exits. */
__attribute__((visibility("default"))) void probe_run(void);
void say(enum answer_kind kind, const struct operation *operation, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool has_flag(const struct operation *operation, enum operation_flag flag);
/* NULL if the object is not loaded, or lacks the function. */
any_function function_of(const char *object, const char *name);

void remember_directory(const struct operation *operation);
void open_library(const struct operation *operation);
void call_check(const struct operation *operation);
void read_version(const struct operation *operation);
void find_symbol(const struct operation *operation);
void remember_turnstile(const struct operation *operation);
void use_gpus(const struct operation *operation);
