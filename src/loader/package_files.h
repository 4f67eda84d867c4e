/* How a Python package with no load steps in the knowledge is taken to open its files. */
#pragma once

#include "loader/process.h"

/* Opens one variant of each entry file, and then the CUDA libraries that those name for dlopen. */
void open_package_files(struct process *process);
