#include "observe/vet.h"

#include "base/path.h"
#include "base/text.h"
#include "elf/elf.h"
#include "observe/writers.h"

#include <errno.h>
#include <sys/stat.h>

/* The kernel's own limits for "#!". */
enum { MOST_INTERPRETERS = 6, LONGEST_FIRST_LINE = 256 };

static bool is_kernel_view(const char *path)
{
    return path_within(path, "/proc") || path_within(path, "/sys");
}

/* Devices and the kernel's own files hold no code, though all may write to /dev/null. */
static bool belongs_to_kernel(struct tree *tree, const char *path)
{
    struct file_list visited = {0};
    if (!is_kernel_view(path) && !path_within(path, "/dev"))
        return false;
    const struct file *end = tree_trace(tree, path, &visited);
    LIST_EACH(const struct file, file, &visited) {
        bool is_shared = file_is(file, FILE_DIRECTORY) && (file->status.mode & S_IWOTH);
        if (is_shared ||
            !(file == tree->root || is_kernel_view(file->path) || path_within(file->path, "/dev")))
            return false;
    }
    return end && (is_kernel_view(end->path) || file_is(end, FILE_SPECIAL));
}

/* The kernel opens a program's loader and a script's interpreter without a call that we see. */
static const char *interpreter_of(struct writers *writers, struct file *file)
{
    BUFFER(start);
    int error = file_read(file, LONGEST_FIRST_LINE, &start);
    if (error) {
        writers_add_unreadable(writers, file->path, error);
        return NULL;
    }
    const char *line = text_after(buffer_finish(&start), "#!");
    if (!line)
        return elf_of(file)->interpreter;
    struct string_list words = text_words(line, " \t\n");
    return list_first(&words);
}

static void add_interpreters(struct writers *writers, struct file *file)
{
    for (int i = 0; i < MOST_INTERPRETERS && file_is(file, FILE_REGULAR); i++) {
        const char *path = interpreter_of(writers, file);
        if (!path)
            return;
        if (*path != '/')
            writers_add_unreadable(writers, path, EINVAL);
        file = writers_add_path(writers, path);
    }
}

struct vetting vet_opening(const struct opening *opening, void *host_tree)
{
    struct stat status;
    if (opening->kind == OPENING_OTHER)
        return (struct vetting){0};
    if (!opening->path)
        return (struct vetting){.refusal = "it opened a file whose name could not be read"};
    /* The call fails here, so a file that appears a moment later is not opened. */
    if (stat(opening->path, &status) != 0)
        return (struct vetting){.error = errno};

    /* A tree remembers, and the child makes files, so each opening gets a new one. */
    struct writers writers = {.tree = tree_reopen(host_tree)};
    if (belongs_to_kernel(writers.tree, opening->path))
        return (struct vetting){0};
    /* A file in memory has no name to find. */
    if (!tree_find(writers.tree, opening->path) && errno != ENOENT)
        writers_add_unreadable(&writers, opening->path, errno);
    struct file *file = writers_add_path(&writers, opening->path);
    if (opening->kind == OPENING_EXECUTE && !writers.found.count)
        add_interpreters(&writers, file);
    if (writers.found.count)
        return (struct vetting){.refusal = list_first(&writers.found)->reason};
    return (struct vetting){0};
}
