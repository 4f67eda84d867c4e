/* The shapes of the CUDA functions that the probe calls. prototypes.c holds them to the toolkit's
 * headers where those are found. */
#pragma once

#include <stddef.h>

typedef int (*status_call)(void);
typedef size_t (*returning_getter)(void);
typedef int (*storing_getter)(int *version);
typedef int (*property_getter)(int property, int *value);
typedef int (*pair_getter)(int *major, int *minor);

enum { PROPERTY_MAJOR, PROPERTY_MINOR, PROPERTY_PATCH };
