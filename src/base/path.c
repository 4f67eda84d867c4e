#include "base/path.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/text.h"

#include <string.h>

char *path_join(const char *directory, const char *name)
{
    if (*name == '/' || !*directory)
        return text_copy(name);
    char *path = memory_alloc(strlen(directory) + strlen(name) + 2), *end = stpcpy(path, directory);
    if (end[-1] != '/')
        *end++ = '/';
    stpcpy(end, name);
    return path;
}

char *path_parent(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return text_copy(".");
    return text_slice(path, slash == path ? 1 : (size_t)(slash - path));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_below(const char *path, const char *directory)
{
    const char *rest = text_after(path, text_equal(directory, "/") ? "" : directory);
    return rest && rest[0] == '/' && rest[1] ? rest + 1 : NULL;
}

bool path_within(const char *path, const char *directory)
{
    return text_equal(path, directory) || path_below(path, directory);
}

char *path_tidy(const char *path)
{
    BUFFER(out);
    struct string_list names = text_words(path, "/");
    LIST_EACH(const char, name, &names)
        if (!text_equal(name, "."))
            buffer_format(&out, "%s%s", out.length || *path == '/' ? "/" : "", name);
    if (!out.length)
        buffer_add(&out, *path == '/' ? "/" : ".");
    return buffer_finish(&out);
}

char *path_relative(const char *directory, const char *target)
{
    BUFFER(out);
    for (; !path_within(target, directory); directory = path_parent(directory))
        buffer_add(&out, "../");
    buffer_add(&out, text_or(path_below(target, directory), "."));
    return buffer_finish(&out);
}
