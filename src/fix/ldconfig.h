/* The host's ldconfig, which writes a cache for us and touches no link. */
#pragma once

/* `path` is as seen from inside `root`, which may be NULL. Returns NULL, or the trouble. */
const char *ldconfig_write(const char *root, const char *path);
