/* Shared by the parts of the probe that use a GPU. */
#pragma once

#include "observe/child/calls.h"
#include "observe/child/child.h"

#define DRIVER "libcuda.so.1"

enum { STATUS_ABSENT = -1 };
/* The one allocation on the GPU: three operands, and then a workspace. */
enum { OPERAND_BYTES = 64 << 10, WORKSPACE_BYTES = 4 << 20 };
enum { FIRST, SECOND, RESULT, WORKSPACE };

struct session {
    const struct operation *operation;
    device_pointer memory;
    any_function pending; /* between the two halves of CALL */
    int status;           /* of the last call */
    bool has_failed;      /* some call has, on this GPU */
};

/* Whether the call succeeded. It is announced first, so that a crash or a hang has a name. */
#define CALL(session, library, function, ...)                                                      \
    (call_begins(session, library, #function) &&                                                   \
     call_ends(session, ((function##_call)(session)->pending)(__VA_ARGS__)))
bool call_begins(struct session *session, const char *library, const char *function);
bool call_ends(struct session *session, int status);

/* These two report what goes wrong. */
void try_cublas(struct session *session, const char *library);
void try_cudnn(struct session *session, const char *library);

/* What NVML knows without a context. It may be absent, and then nothing is known. */
bool nvml_memory(const char *address, size_t *free, size_t *total);
/* Returns how many processes hold the GPU. */
unsigned nvml_say_holders(const struct operation *operation, const char *address);
