/* Delays the signals that end the program (INT, TERM, HUP and QUIT) while there is something to
 * clean up. No handler runs: the signal takes its usual effect at the last release. */
#pragma once

#include <stdbool.h>

/* Holds may overlap. */
void interrupts_hold(void);
void interrupts_release(void);
bool interrupt_is_pending(void);
/* For a forked child, which has nothing to clean up. */
void interrupts_release_all(void);
