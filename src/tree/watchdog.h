/* A call into a network or FUSE file system whose server is gone never returns, and no signal
 * interrupts it. So a child process enters such a place first, and can be left behind. */
#pragma once

struct watchdog;

/* For the mounts below `root`, in the current arena. All other paths are as seen from there. */
struct watchdog *watchdog_new(const char *root);
/* Also tries this directory first if it lies on such a mount. A server can lose a single home. */
void watchdog_add(struct watchdog *watchdog, const char *path);
/* Sets how long the calling thread waits for a place, 0 for as usual. Returns the former time. */
int watchdog_set_patience(int milliseconds);
/* 0, or ETIMEDOUT. Each place is tried once. */
int watchdog_check(struct watchdog *watchdog, const char *path);
/* "did not answer within 5 s", or NULL. */
const char *watchdog_complaint(struct watchdog *watchdog, const char *path);
