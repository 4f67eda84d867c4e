/* What importing a package runs, as far as its source shows. The source is read as text. */
#pragma once

#include "inventory/environment.h"

struct python_imports {
    /* The dotted names of what it imports outside any try, if or function, itself or through its
     * own modules. */
    struct map certain;
    bool has_any;         /* its __init__.py imports something */
    bool opens_libraries; /* some of its code calls ctypes or the like */
};

/* `name` is a dotted name below the directory `base`. Read once. */
const struct python_imports *python_imports_of(struct inventory *inventory,
                                               struct environment *environment, const char *base,
                                               const char *name);

/* "pkg.sub._C" for BASE/pkg/sub/_C.abi3.so; NULL if no import statement could name the file. */
const char *python_module_name(const char *base, const char *path);
