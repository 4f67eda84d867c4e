/* Keeps a process from writing outside a few directories, through Landlock. */
#pragma once

#include "base/list.h"

/* It holds for all descendants, and cannot be lifted. Kernels before 5.13 set no limit. */
void write_limit_enter(const struct string_list *writable);
