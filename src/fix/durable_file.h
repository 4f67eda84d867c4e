/* Small files that must survive a crash. These return 0 or an errno value. */
#pragma once

/* Makes a file that anyone may read, and syncs it. The name must be free. */
int store_new(int directory, const char *name, const char *content);
/* Replaces a file in one step, and syncs it and its directory. */
int store_replace(int directory, const char *name, const char *content);
int store_sync(int directory);
