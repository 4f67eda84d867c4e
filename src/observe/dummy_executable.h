/* An application is never started. In its place runs a program with the same NEEDED entries,
 * symbol versions and run path, and no code at all: the probe leaves before the entry point. */
#pragma once

#include "loader/process.h"

void dummy_executable_build(const struct process *process, struct buffer *program);
