/* Packages by themselves, in a tree that holds nothing else. */
#include "package/review.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

static const char PREFIX[] = "/prefix";
/* As the distributions have it. */
static const char LOADER_CONFIGURATION[] =
    "include /etc/ld.so.conf.d/*.conf\n/usr/local/lib\n/usr/local/lib64\n";

static const char *python_of(const struct list *parcels)
{
    const char *minor = NULL;
    LIST_EACH(const struct parcel, parcel, parcels) {
        if (parcel->format == FORMAT_WHEEL && !minor)
            minor = text_after(text_or(parcel->build, ""), "cp3");
        LIST_EACH(const struct member, member, &parcel->members)
            if (parcel->format == FORMAT_CONDA && text_starts(member->name, "lib/python3."))
                minor = text_after(member->name, "lib/python3.");
    }
    return text_format("3.%u", minor ? version_parse(minor).part[0] : 12);
}

static bool has_toolkit_listed(const struct review *review)
{
    const struct list *listing =
        knowledge_list(review->knowledge, "packages-that-list-the-toolkit");
    LIST_EACH(const struct parcel, parcel, &review->parcels)
        LIST_EACH(const struct relation, relation, &parcel->depends)
            if (text_matches_any(relation->name, listing))
                return true;
    return false;
}

static const char *loader_configuration(const struct review *review)
{
    struct list lines = text_words(LOADER_CONFIGURATION, "\n");
    if (has_toolkit_listed(review))
        LIST_EACH(const struct parcel, parcel, &review->parcels)
            LIST_EACH(const struct member, member, &parcel->members)
                if (member->path &&
                    text_matches(path_parent(member->path), "/usr/local/cuda*/targets/*/lib"))
                    list_add_text_once(&lines, path_parent(member->path));
    return text_join(&lines, "\n");
}

/* Python packages are judged as part of their environment. */
static struct list targets_of(const struct review *review)
{
    struct list targets = {0};
    list_add(&targets, PREFIX);
    LIST_EACH(const struct parcel, parcel, &review->parcels)
        LIST_EACH(const struct file, file, &parcel->binaries) {
            const char *site = strstr(file->path, "-packages/");
            if (site && !path_within(file->path, PREFIX))
                list_add_text_once(&targets, text_slice(file->path, (size_t)(site - file->path) +
                                                                        strlen("-packages")));
        }
    return targets;
}

static bool is_about_a_machine(const struct review *review, const struct finding *finding)
{
    static const char *const ids[] = {
        "no-gpu",          "driver-missing",      "driver-mismatch", "driver-incomplete",
        "compat-unusable", "device-inaccessible", "gpu-hidden",      "gpu-memory-low",
        "cache-stale",     "toolchain-missing",   "cpu-only-build"};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        if (text_equal(finding->id, ids[i]))
            return true;
    return text_equal(finding->id, "driver-too-old") && !review->options.driver;
}

/* The engine advises those who install a package. */
static const char *remedy_for_packager(const struct finding *finding)
{
    static const struct pair remedies[] = {
        {"library-missing", "ship it, or depend on the package that does"},
        {"library-unreachable", "give the file that needs it a run path from $ORIGIN"},
        {"library-damaged", "build the package again from a whole copy of the file"},
        {"family-split", "take all parts from one release"},
        {"symbol-missing", "build it against the libraries that it ships with"},
        {"cuda-major-mixed", "take all libraries from builds for one CUDA major"},
        {"link-missing", "ship a link that bears the soname"},
        {"link-dangling", "ship the link's target, or depend on the package that does"},
        {"link-is-copy", "ship a symbolic link in its place"},
        {"soname-mismatch", "ship the library under its own soname and version"},
        {"stub-loaded", "keep stubs in a stubs directory, off every run-time path"},
        {"package-incomplete", "build the package again, so that its record and files agree"},
    };
    for (size_t i = 0; i < COUNT_OF(remedies); i++)
        if (text_equal(finding->id, remedies[i].key))
            return remedies[i].value;
    return finding->remedy;
}

static void keep_what_concerns_packages(struct review *review)
{
    struct list kept = {0};
    LIST_EACH(struct finding, finding, &review->model->findings) {
        finding->remedy = remedy_for_packager(finding);
        if (!is_about_a_machine(review, finding))
            list_add(&kept, finding);
    }
    review->model->findings = kept;
}

/* rpm's database is not one that can be imitated. */
static void name_rpm_owner(struct review *review, const struct parcel *parcel)
{
    struct package *owner = NEW(struct package);
    *owner = (struct package){MANAGER_RPM, parcel->name, parcel->version, .files_read = true};
    LIST_EACH(struct file, file, &parcel->binaries) {
        struct library_file *library = library_file_of(review->model->inventory, file);
        if (library && parcel->format == FORMAT_RPM)
            library->package = owner;
    }
}

const char *review_one_set(struct review *review)
{
    const char *error = NULL;
    struct overlay *overlay = overlay_new(NULL);
    struct destination destination = {
        PREFIX, text_format("%s/lib/python%s/site-packages", PREFIX, python_of(&review->parcels))};
    overlay_put(overlay, PREFIX, &(struct overlay_entry){.status.kind = FILE_DIRECTORY});
    LIST_EACH(struct parcel, parcel, &review->parcels) {
        parcel->binaries = (struct list){0};
        layout_place(parcel, &destination);
        layout_files(overlay, parcel);
    }
    const char *configuration = loader_configuration(review);
    overlay_put_bytes(overlay, "/etc/ld.so.conf", configuration, strlen(configuration));
    needs_drop_outward_links(review, overlay);
    layout_records(overlay, NULL, &review->parcels, &destination);
    review->tree = overlay_tree(overlay);
    review_find_binaries(review);
    needs_assume(review);
    review->options.targets = targets_of(review);
    review->options.predict_cache = true;
    review->options.every_home = false;
    review->model = audit_model(review->tree, review->knowledge, &review->options, &error);
    if (!review->model)
        return error;
    review_judge(review);
    keep_what_concerns_packages(review);
    LIST_EACH(const struct parcel, parcel, &review->parcels) {
        check_needs(review, parcel);
        name_rpm_owner(review, parcel);
    }
    audit_settle(review->model, &review->options);
    return NULL;
}
