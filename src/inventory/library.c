/* What a library is: its version and the evidence for it, its CUDA, and whether it is a stub. */
#include "inventory/library.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "inventory/headers.h"

#include <string.h>

enum { DEFAULT_STRING_REACH_KIB = 64, LARGEST_STUB = 2 << 20, EXACT_PARTS = 3 };

/* What the bytes say is the same for every hard link, so it is read once. */
struct content {
    struct version version, cuda;
    const char *source;
    bool is_stub;
};

static struct version read_bytes(struct elf *elf, const struct version_source *evidence,
                                 unsigned major)
{
    size_t reach = evidence->within_kib ? evidence->within_kib : DEFAULT_STRING_REACH_KIB;
    struct version version = {0};
    switch (evidence->from) {
    case VERSION_FROM_DATA:
        return evidence_from_data(elf, evidence->symbol, evidence->encoding, major);
    case VERSION_FROM_GETTER:
        return evidence_from_getter(elf, evidence->symbol, evidence->encoding, major);
    case VERSION_FROM_PAIR:
        return evidence_from_pair(elf, evidence->symbol, major);
    case VERSION_FROM_NAME_FORMAT:
        return major ? evidence_from_name_format(elf, major) : version;
    case VERSION_FROM_EXPORTS:
        return evidence_from_exports(elf, evidence->symbol, major);
    case VERSION_FROM_STRING:
        version = evidence_from_string(elf, evidence->text, reach * 1024);
        return !major || version.part[0] == major ? version : (struct version){0};
    case VERSION_FROM_SONAME:
        return version_cut(soname_version(elf->soname), 1);
    default:
        return version;
    }
}

static bool content_is_stub(struct elf *elf, const struct library *library)
{
    if (elf->file->status.size > LARGEST_STUB)
        return false;
    return (library->stub_function &&
            evidence_only_returns(elf, library->stub_function, (uint16_t)library->stub_returns)) ||
           (library->stub_text && evidence_mentions(elf, library->stub_text, LARGEST_STUB));
}

static unsigned promised_major(const struct library_file *file)
{
    const char *name = text_or(file->elf->soname, file->file->name);
    return file->library->free_major ? 0 : soname_version(name).part[0];
}

static struct content content_of(const struct library_file *file)
{
    static const char *const sources[] = {
        [VERSION_FROM_DATA] = "symbol",    [VERSION_FROM_GETTER] = "getter",
        [VERSION_FROM_PAIR] = "getter",    [VERSION_FROM_NAME_FORMAT] = "getter",
        [VERSION_FROM_EXPORTS] = "symbol", [VERSION_FROM_STRING] = "string",
        [VERSION_FROM_HEADER] = "header",  [VERSION_FROM_SONAME] = "soname"};
    /* What is found depends on the name, and one file can have several. */
    const char *key = text_format("%s %u", file->library->record.name, promised_major(file));
    const struct content *known = elf_memo_get(file->elf, key);
    if (known)
        return *known;
    struct content content = {0};
    if (!elf_is_sound(file->elf))
        return content;
    content.is_stub = content_is_stub(file->elf, file->library);
    LIST_EACH(const struct version_source, evidence, &file->library->version)
        if (!content.version.count) {
            content.version = read_bytes(file->elf, evidence, promised_major(file));
            content.source = sources[evidence->from];
        }
    LIST_EACH(const struct version_source, evidence, &file->library->cuda)
        if (!content.cuda.count)
            content.cuda = read_bytes(file->elf, evidence, 0);
    elf_memo_put(file->elf, key, &content, sizeof(content));
    return content;
}

/* A weaker source is heard only where the stronger ones are silent, or to add the parts that
 * they lack. */
static void adopt_version(struct library_file *file, const char *text, const char *source)
{
    struct version version = version_cut(version_parse(text), EXACT_PARTS);
    unsigned major = promised_major(file);
    if (version.count < 2 || version.count <= file->version.count ||
        (major && version.part[0] != major) || !version_agrees(version, file->version))
        return;
    file->version = version;
    file->version_source = source;
    file->version_text = version_text(version);
}

static struct version version_in_name(const struct library_file *file)
{
    struct version version = soname_version(file->file->name);
    bool says_more = version.count > MAX_OF(soname_version(file->elf->soname).count, 1U);
    /* A driver's helper may have its whole version as its soname; a driver's is in the hundreds. */
    if (file->library->driver)
        says_more = version.count > 1 && version.part[0] >= 100;
    return says_more ? version : (struct version){0};
}

/* A record speaks for the file only if the package is that library's, and the file is unchanged. */
static bool package_version_applies(struct inventory *inventory, const struct library_file *file)
{
    const struct library *front = knowledge_front(inventory->knowledge, file->library);
    if (!file->package || !text_matches_any(file->package->name, &front->owners))
        return false;
    struct recorded_file_list claims = package_claims(inventory, file->file);
    const struct recorded_file *claim = list_first(&claims);
    return !claim || claim->size < 0 || claim->size == (int64_t)file->file->status.size;
}

static void adopt_header_version(struct library_file *file)
{
    LIST_EACH(const struct version_source, evidence, &file->library->version) {
        if (evidence->from != VERSION_FROM_HEADER || file->version.count)
            continue;
        struct header header = {.library = file->library->record.name,
                                .files = list_of_text(path_join("../include", evidence->file)),
                                .macros = evidence->macros};
        struct header_version found = header_beside(file->file->parent, &header);
        adopt_version(file, version_text(found.version), "header");
    }
}

static struct version infer_cuda(struct inventory *inventory, const struct library_file *file,
                                 bool package_counts)
{
    const struct knowledge *knowledge = inventory->knowledge;
    struct version cuda = knowledge_cuda_of_soname(knowledge, file->elf->soname);
    LIST_EACH(const char, name, &file->elf->needed)
        if (!cuda.count)
            cuda = knowledge_cuda_of_soname(knowledge, name);
    LIST_EACH(const struct pair, pair, &file->library->cuda_by_version)
        if (!cuda.count && range_admits(pair->value, file->version))
            cuda = version_parse(pair->key);
    if (!cuda.count && package_counts)
        cuda = version_parse(pattern_find("-cu(da-)?([0-9][0-9])$", file->package->name));
    return version_cut(cuda, 1);
}

static void identify(struct inventory *inventory, struct library_file *file)
{
    struct content content = content_of(file);
    file->is_stub = content.is_stub || directory_holds_stubs(file->file->parent);
    file->content_version = content.version;
    file->content_cuda = content.cuda;
    file->name_version = version_in_name(file);
    if (!elf_is_sound(file->elf))
        return;
    bool package_counts = package_version_applies(inventory, file);
    adopt_version(file, version_text(content.version), content.source);
    adopt_version(file, version_text(file->name_version), "filename");
    if (package_counts)
        adopt_version(file, file->package->version, "package");
    adopt_header_version(file);
    if (!file->library->driver)
        file->cuda =
            content.cuda.count ? content.cuda : infer_cuda(inventory, file, package_counts);
}

struct library_file *library_file_of(struct inventory *inventory, struct file *entry)
{
    struct file *real = file_follow(entry);
    if (!real)
        return NULL;
    struct library_file *file = map_get(&inventory->library_by_path, real->path);
    if (file)
        return file;
    struct elf *elf = elf_of(real);
    const struct library *library =
        knowledge_library_of_file(inventory->knowledge, text_or(elf->soname, real->name));
    if (!library)
        return NULL;
    map_put(&inventory->library_by_path, real->path, file = NEW(struct library_file));
    *file = (struct library_file){.file = real, .elf = elf, .library = library};
    file->package = package_owning(inventory, entry);
    identify(inventory, file);
    return file;
}

bool library_file_is_usable(const struct library_file *library, const struct elf *like)
{
    return library && elf_is_sound(library->elf) && !library->is_stub &&
           (like ? elf_same_machine(library->elf, like) : library->elf->is_64_bit);
}
