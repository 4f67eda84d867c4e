/* The CUDA libraries that a package's file names in its constants, and so may open by dlopen. */
#pragma once

#include "loader/process.h"

/* `object` belongs to the process's consumer, which has an environment. */
void open_named_libraries(struct process *process, struct object *object);
