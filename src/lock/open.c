/* Tells lock files from other targets, and one format from another. */
#include "lock/lock.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { OPENING_REACH = 64 << 10, LONGEST_OPENING_LINE = 300 };

enum syntax { SYNTAX_NONE, SYNTAX_TOML, SYNTAX_YAML, SYNTAX_CONDA, SYNTAX_REQUIREMENTS };

static const char *first_line_of(const char *text)
{
    for (text += strspn(text, " \t\n"); *text == '#'; text += strspn(text, " \t\n"))
        text += strcspn(text, "\n");
    return text_slice(text, MIN_OF(strcspn(text, "\n"), (size_t)LONGEST_OPENING_LINE));
}

static enum syntax syntax_by_content(const char *text)
{
    static const struct {
        enum syntax syntax;
        const char *pattern;
    } openings[] = {
        {SYNTAX_TOML,
         "^(\\[\\[packages?]]|(lock-version|created-by|version|requires-python) *= *[\"'0-9])"},
        {SYNTAX_YAML, "^(version: [0-9]+ *$|(name|channels|dependencies):( |$))"},
        {SYNTAX_CONDA, "^(@EXPLICIT|[a-z0-9_.-]+=[0-9][^= ]*=[^= ]+ *$)"},
        {SYNTAX_REQUIREMENTS, "^(-[reicf] |--[a-z-]*(url|requirement|links)|"
                              "[A-Za-z0-9._-]+ *(\\[[^]]*])? *([=<>~]=+ *[0-9]|@ ))"},
    };
    const char *line = first_line_of(text);
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (pattern_find(openings[i].pattern, line))
            return openings[i].syntax;
    return SYNTAX_NONE;
}

static enum syntax syntax_by_name(const char *path)
{
    const char *name = text_lower(path_name(path));
    if (pattern_find("^((uv|poetry)\\.lock|pylock.*\\.toml|pyproject\\.toml|pixi\\.toml)$", name))
        return SYNTAX_TOML;
    if (text_equal(name, "pixi.lock"))
        return SYNTAX_YAML;
    if (pattern_find("(/req|requirements/?|constraints)[^/]*\\.(txt|in|lock)$", text_lower(path)))
        return SYNTAX_REQUIREMENTS;
    return SYNTAX_NONE;
}

bool lock_has_usual_name(const char *path)
{
    if (pattern_find("^(environment|conda-lock)\\.ya?ml$", path_name(path)))
        return true;
    /* These two are known only to be refused. */
    return syntax_by_name(path) && !pattern_find("^(pyproject|pixi)\\.toml$", path_name(path));
}

static bool settle_toml_format(struct lock *lock)
{
    const struct node *root = lock->document;
    if (node_get(root, "lock-version"))
        lock->format = LOCK_PYLOCK;
    else if (node_get(node_get(root, "metadata"), "content-hash"))
        lock->format = LOCK_POETRY;
    else if (node_get(root, "package") && node_text(root, "version"))
        lock->format = LOCK_UV;
    else
        return false;
    return true;
}

static bool settle_yaml_format(struct lock *lock)
{
    const struct node *root = lock->document;
    lock->format = node_get(root, "environments") ? LOCK_PIXI : LOCK_CONDA;
    return lock->format == LOCK_PIXI || node_get(root, "dependencies") || node_get(root, "package");
}

static void refuse_document(struct lock *lock)
{
    const struct node *root = lock->document, *tool = node_get(root, "tool");
    const char *program = NULL;
    if (node_get(root, "workspace") || node_get(tool, "pixi") || text_ends(lock->path, "pixi.toml"))
        program = "pixi";
    else if (node_get(tool, "poetry"))
        program = "poetry";
    else if (node_get(root, "project"))
        program = "uv";
    if (program)
        lock_fail(lock, NULL, 0, "this is not locked: run `%s lock`, and scan %s.lock", program,
                  program);
    else
        lock_fail(lock, NULL, 0, "not a whole lock file of uv, Poetry, pixi, conda or PEP 751");
}

static void parse(struct lock *lock, enum syntax syntax)
{
    const char *error = NULL;
    lock->format = syntax == SYNTAX_CONDA ? LOCK_CONDA : LOCK_REQUIREMENTS;
    if (syntax != SYNTAX_TOML && syntax != SYNTAX_YAML)
        return;
    lock->document =
        syntax == SYNTAX_TOML ? toml_read(lock->text, &error) : yaml_read(lock->text, &error);
    if (!lock->document)
        lock->error = text_format("%s:%s", lock->shown, error);
    else if (!(syntax == SYNTAX_TOML ? settle_toml_format(lock) : settle_yaml_format(lock)))
        refuse_document(lock);
}

static void take_content(struct lock *lock, struct buffer *content, enum syntax by_name)
{
    decode_text(content, TEXT_DOCUMENT);
    size_t length = content->length;
    lock->text = buffer_finish(content);
    if (strlen(lock->text) < length) {
        unsigned line = (unsigned)text_split(lock->text, "\n").count;
        lock_fail(lock, NULL, line, "a NUL byte, so this is no list of packages");
    } else if (!*text_trim(text_slice(lock->text, MIN_OF(length, (size_t)OPENING_REACH)))) {
        lock_fail(lock, NULL, 0, "it is empty");
    } else {
        /* `conda list` is often saved as requirements.txt. */
        enum syntax by_content = syntax_by_content(lock->text);
        bool name_decides = by_name == SYNTAX_TOML || by_name == SYNTAX_YAML || !by_content;
        parse(lock, name_decides ? by_name : by_content);
    }
}

static struct lock *lock_new(struct tree *tree, const char *shown, const char *path)
{
    struct lock *lock = NEW(struct lock);
    *lock = (struct lock){.tree = tree, .shown = shown, .path = path};
    return lock;
}

struct lock *lock_of_text(struct tree *tree, const char *shown, struct buffer *content)
{
    struct lock *lock = lock_new(tree, shown, "/dev/stdin");
    take_content(lock, content, SYNTAX_REQUIREMENTS);
    return lock;
}

/* A pipe is the caller's, whatever the root. */
static struct lock *open_pipe(struct tree *tree, const char *target, bool is_standard)
{
    BUFFER(content);
    int fd = is_standard ? dup(STDIN_FILENO) : open(target, O_RDONLY | O_CLOEXEC);
    int error = fd < 0 ? errno : buffer_read(&content, fd, LARGEST_LOCK + 1);
    if (fd >= 0)
        close(fd);
    if (!error && content.length > LARGEST_LOCK)
        error = EFBIG;
    struct lock *lock = lock_new(tree, target, "/dev/stdin");
    if (is_standard)
        lock->shown = "standard input";
    else
        lock->path = text_format("/dev/pipe%s", path_name(target));
    if (error)
        lock_fail(lock, NULL, 0, "%s", strerror(error));
    else
        take_content(lock, &content, SYNTAX_REQUIREMENTS);
    return lock;
}

struct lock *lock_open(struct tree *tree, const char *target)
{
    bool is_standard = text_equal(target, "-") || text_equal(target, "/dev/stdin");
    if (is_standard || text_starts(target, "/dev/fd/") || text_starts(target, "/proc/self/fd/"))
        return open_pipe(tree, target, is_standard);
    const struct file *entry = tree_find_entry(tree, target), *file = tree_find(tree, target);
    BUFFER(opening);
    if (!file_is(file, FILE_REGULAR) ||
        file_read_as(file, TEXT_DOCUMENT, OPENING_REACH, &opening) != 0)
        return NULL;
    enum syntax by_name = syntax_by_name(entry->path);
    if (!by_name && !syntax_by_content(buffer_text(&opening)))
        return NULL;
    struct lock *lock = lock_new(tree, target, entry->path);
    lock->directory = entry->parent->path;
    BUFFER(content);
    int error = file_read_whole(file, LARGEST_LOCK, &content);
    if (error)
        lock_fail(lock, NULL, 0, "%s", strerror(error));
    else
        take_content(lock, &content, by_name);
    return lock;
}
