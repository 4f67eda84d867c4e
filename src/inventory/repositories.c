#include "inventory/repositories.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"

#include <archive.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK = 256 << 10, LARGEST_LIST = 256 << 20, LARGEST_STANZA = 4 << 20 };

static const char *setting_of(const char *os_release, const char *key)
{
    return text_or(pattern_find(text_format("^%s=[\"']?([^\"'\n]*)", key), os_release), "");
}

/* A derivative of Ubuntu or Debian names the release that it is built on. */
static const struct linux_release *release_of(struct inventory *inventory)
{
    const char *text = tree_text(inventory->tree, "/etc/os-release");
    if (!text)
        text = text_or(tree_text(inventory->tree, "/usr/lib/os-release"), "");
    const char *ids[] = {
        text_format("%s-%s", setting_of(text, "ID"), setting_of(text, "VERSION_ID")),
        setting_of(text, "UBUNTU_CODENAME"), setting_of(text, "DEBIAN_CODENAME"),
        setting_of(text, "VERSION_CODENAME")};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        LIST_EACH(const struct linux_release, release, &inventory->knowledge->distributions)
            if (text_matches_any(ids[i], &release->ids))
                return release;
    return NULL;
}

/* A section of dnf's files and a paragraph of apt's can be switched off. */
static void read_sources(struct repositories *repositories, const char *path)
{
    struct string_list lines =
        text_split(text_or(tree_text(repositories->inventory->tree, path), ""), "\n");
    struct string_list section = {0};
    bool is_enabled = true;
    list_add(&lines, "");
    LIST_EACH(const char, line, &lines) {
        if (!*line || *line == '[') {
            if (is_enabled)
                list_add_all(&repositories->sources, &section);
            section = (struct string_list){0};
            is_enabled = true;
        }
        if (pattern_find("^[Ee]nabled *[:=] *(no|0|false)", line))
            is_enabled = false;
        list_add(&section, text_slice(line, strcspn(line, "#")));
    }
}

struct repositories repositories_read(struct inventory *inventory, enum manager manager)
{
    static const char *const sources[] = {"/etc/apt/sources.list", "/etc/apt/sources.list.d/*.list",
                                          "/etc/apt/sources.list.d/*.sources",
                                          "/etc/yum.repos.d/*.repo"};
    const struct string_list *nvidia =
        knowledge_list(inventory->knowledge, LIST_NVIDIA_REPOSITORIES);
    struct repositories repositories = {
        .inventory = inventory, .manager = manager, .release = release_of(inventory)};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        struct string_list paths = tree_glob(inventory->tree, "/", sources[i]);
        LIST_EACH(const char, path, &paths)
            read_sources(&repositories, path);
    }
    LIST_EACH(const char, line, &repositories.sources)
        repositories.has_nvidia |= text_matches_any(line, nvidia);
    struct string_list lists = tree_glob(inventory->tree, "/var/lib/apt/lists", "*_Packages*");
    LIST_EACH(const char, path, &lists) {
        struct file *list = tree_find(inventory->tree, path);
        if (manager != MANAGER_DPKG || !list || pattern_find("binary-i386|diff_Index", path))
            continue;
        list_add(&repositories.lists, list);
        repositories.has_nvidia_list |= text_matches_any(path_name(path), nvidia);
    }
    return repositories;
}

bool repositories_have_component(const struct repositories *repositories, const char *component)
{
    LIST_EACH(const char, line, &repositories->sources) {
        struct string_list words = text_words(line, " \t");
        if (list_has_text(&words, component) && !text_starts(line, "deb-src"))
            return true;
    }
    return false;
}

/* Moves the whole paragraphs out of `pending`. A transitional package installs something else. */
static void take_names(struct buffer *pending, struct buffer *names)
{
    char *start = pending->bytes;
    for (char *end; (end = strstr(start, "\n\n")); start = end + 2) {
        *end = '\0';
        const char *name = strstr(start, "Package: ");
        if (!name || strstr(start, "ransitional"))
            continue;
        name += strlen("Package: ");
        buffer_add_bytes(names, name, strcspn(name, "\n"));
        buffer_add_char(names, '\n');
    }
    pending->length -= (size_t)(start - pending->bytes);
    memmove(pending->bytes, start, pending->length + 1);
}

static void read_names(int fd, struct buffer *names)
{
    AUTO_FREE char *block = memory_resize(NULL, BLOCK);
    struct archive *handle = archive_read_new();
    struct archive_entry *entry;
    archive_read_support_filter_gzip(handle);
    archive_read_support_filter_lz4(handle);
    archive_read_support_filter_xz(handle);
    archive_read_support_filter_zstd(handle);
    archive_read_support_format_raw(handle);
    BUFFER(pending);
    bool is_open = archive_read_open_fd(handle, fd, BLOCK) == ARCHIVE_OK &&
                   archive_read_next_header(handle, &entry) == ARCHIVE_OK;
    for (size_t total = 0; is_open && total < LARGEST_LIST && pending.length < LARGEST_STANZA;) {
        la_ssize_t size = archive_read_data(handle, block, BLOCK);
        if (size <= 0)
            break;
        total += (size_t)size;
        buffer_add_bytes(&pending, block, (size_t)size);
        take_names(&pending, names);
    }
    buffer_add(&pending, "\n\n");
    take_names(&pending, names);
    archive_read_free(handle);
}

/* Each between line ends. */
static void *names_in(struct file *list)
{
    BUFFER(names);
    buffer_add_char(&names, '\n');
    int fd = file_open(list);
    if (fd >= 0) {
        read_names(fd, &names);
        close(fd);
    }
    return buffer_finish(&names);
}

bool repositories_list(const struct repositories *repositories, const char *name, bool in_free)
{
    const char *line = text_format("\n%s\n", name);
    LIST_EACH(struct file, list, &repositories->lists) {
        bool is_free = strstr(list->name, "_main_") || strstr(list->name, "_universe_");
        if ((in_free || !is_free || list->status.size < BLOCK) &&
            strstr(file_parsed(list, "packages", names_in), line))
            return true;
    }
    return false;
}
