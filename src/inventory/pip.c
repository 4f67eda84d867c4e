/* Python distributions: .dist-info directories and their RECORD files. */
#include "inventory/packages.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char *distribution_name(const char *name)
{
    char *normal = text_copy(name);
    for (char *at = normal; *at; at++)
        *at = (char)(*at == '_' || *at == '.' ? '-' : tolower((unsigned char)*at));
    return normal;
}

static struct package *distribution_of(struct file *directory, const char *name)
{
    const char *hyphen = strchr(name, '-'), *extension = strrchr(name, '.');
    /* pip renames what it is about to remove with a leading tilde. */
    if (*name == '~' || !extension || !hyphen || hyphen > extension ||
        !(text_equal(extension, ".dist-info") || text_equal(extension, ".egg-info")))
        return NULL;
    struct package *package = NEW(struct package);
    package->manager = MANAGER_PIP;
    package->name = distribution_name(text_slice(name, (size_t)(hyphen - name)));
    package->version =
        text_slice(hyphen + 1, MIN_OF(strcspn(hyphen + 1, "-"), (size_t)(extension - hyphen - 1)));
    package->record = path_join(directory->path, name);
    package->base = directory;
    return package;
}

/* A record that lists nothing fits worst. */
static size_t misfits_of(struct inventory *inventory, struct package *package)
{
    size_t misfits = 0;
    LIST_EACH(const struct recorded_file, record, package_files(inventory, package)) {
        const struct file *file = tree_find(inventory->tree, record->path);
        misfits += !file || (record->size >= 0 && record->size != (int64_t)file->status.size);
    }
    return package->top_names.count ? misfits : SIZE_MAX;
}

static bool fits_better(struct inventory *inventory, struct package *one, struct package *other)
{
    size_t own = misfits_of(inventory, one), others = misfits_of(inventory, other);
    return own != others
               ? own < others
               : version_compare(version_parse(one->version), version_parse(other->version)) > 0;
}

/* An upgrade can leave the old record behind. The one that fits the files stands first. */
static void add_distribution(struct inventory *inventory, struct package_list *distributions,
                             struct package *package)
{
    list_add(distributions, package);
    for (size_t i = distributions->count - 1; i > 0; i--) {
        struct package *earlier = distributions->items[i - 1];
        if (!text_equal(earlier->name, package->name) || !fits_better(inventory, package, earlier))
            return;
        distributions->items[i] = earlier;
        distributions->items[i - 1] = package;
    }
}

struct site *site_of(struct inventory *inventory, struct file *directory)
{
    struct site *site = map_get(&inventory->site_by_path, directory->path);
    if (site)
        return site;
    map_put(&inventory->site_by_path, directory->path, site = NEW(struct site));
    site->directory = directory;
    LIST_EACH(const struct directory_entry, entry, inventory_list(inventory, directory)) {
        struct package *package = distribution_of(directory, entry->name);
        if (package)
            add_distribution(inventory, &site->distributions, package);
    }
    return site;
}

static void note_top_name(struct string_list *names, const char *line)
{
    const char *last = list_last(names);
    const char *rest = last ? text_after(line, last) : NULL;
    if (!rest || *rest != '/')
        list_add(names, text_slice(line, strcspn(line, "/")));
}

/* A line is "path,digest,size". Only the path can hold a comma, and is then quoted. */
static bool read_line(struct record_content *record, char *line, size_t length)
{
    char *size = memrchr(line, ',', length);
    char *digest = size ? memrchr(line, ',', (size_t)(size - line)) : NULL;
    if (!digest)
        return !line[strspn(line, " \t")];
    /* Most of a hundred thousand lines name neither "x.so" nor "x.so.1". */
    bool may_be_library = digest > line && (digest[-1] == 'o' || digest[-1] == '"' ||
                                            isdigit((unsigned char)digest[-1]));
    *size++ = *digest++ = '\0';
    if (*line == '"' && text_ends(line + 1, "\""))
        line = text_replace(text_slice(line + 1, strlen(line) - 2), "\"\"", "\"");
    note_top_name(&record->top_names, line);
    if (may_be_library && name_is_shared_object(line)) {
        struct recorded_file file = {.path = text_copy(line),
                                     .size = isdigit((unsigned char)*size) ? strtoll(size, NULL, 10)
                                                                           : -1,
                                     .digest = *digest ? text_copy(digest) : NULL};
        list_add_copy(&record->files, &file);
    }
    return true;
}

static void *parse_record(struct file *file)
{
    BUFFER(content);
    if ((errno = file_read_whole(file, LARGEST_RECORD, &content)))
        return NULL;
    decode_text(&content, TEXT_PYTHON);
    struct record_content *record = NEW(struct record_content);
    size_t bad_lines = 0;
    for (char *line = content.bytes, *end; line < content.bytes + content.length; line = end + 1) {
        *(end = strchrnul(line, '\n')) = '\0';
        bad_lines += !read_line(record, line, (size_t)(end - line));
    }
    if (bad_lines)
        record->fault = text_format("has %zu line(s) that are not \"path,digest,size\"", bad_lines);
    return record;
}

void read_pip_record(struct inventory *inventory, struct package *package)
{
    const char *path = path_join(package->record, "RECORD");
    int error = package_read_record(inventory, package, path, parse_record);
    /* Distributions' own packages have none. */
    if (!error || error == ENOENT || error == ENOTDIR)
        return;
    package->unreadable = true;
    inventory_note(inventory, path, "cannot be read: %s", strerror(error));
}

const char *distribution_installer(struct inventory *inventory, const struct package *package)
{
    return text_trim(
        text_or(tree_text(inventory->tree, path_join(package->record, "INSTALLER")), ""));
}
