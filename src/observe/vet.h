/* Judges each file at the moment that a probe opens it, so nothing rests on a prediction. */
#pragma once

#include "base/child.h"

/* A `vet` for a child. It refuses a file that anyone but root and the child's user can change. */
struct vetting vet_opening(const struct opening *opening, void *host_tree);
