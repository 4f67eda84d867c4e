/* Recognises the frameworks and applications of the knowledge. */
#include "inventory/consumer.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "inventory/cuda_use.h"
#include "inventory/facts.h"
#include "knowledge/advice.h"

#include <string.h>

static struct version cuda_of_entry_files(struct inventory *inventory,
                                          const struct consumer *consumer)
{
    struct version cuda = {0};
    LIST_EACH(const struct step, step, &consumer->framework->steps) {
        struct string_list paths = consumer_files(inventory, consumer, &step->open);
        if (!cuda.count)
            cuda = cuda_of_files(inventory, &paths);
    }
    return cuda;
}

/* The files that open libraries by name hold those names. */
static struct version cuda_of_openers(struct inventory *inventory, const struct consumer *consumer)
{
    struct string_list openers = {0};
    LIST_EACH(const struct step, step, &consumer->framework->steps) {
        struct string_list paths = consumer_files(inventory, consumer, &step->by);
        if (paths.count)
            list_add_text_once(&openers, list_first(&paths));
    }
    return cuda_named_by(inventory, &openers);
}

static bool is_newer_than_knowledge(const struct consumer *consumer)
{
    LIST_EACH(const struct release, release, &consumer->framework->releases)
        if (version_compare(release_newest(release), consumer->number) > 0)
            return false;
    return !consumer->release && consumer->framework->releases.count && consumer->number.count;
}

/* The table describes the official wheels, not builds by conda or a Linux distribution. */
static bool may_be_official(struct inventory *inventory, const struct consumer *consumer)
{
    if (!consumer->package)
        return !text_starts(consumer->base, "/usr/lib");
    const char *installer = distribution_installer(inventory, consumer->package);
    if (text_starts(consumer->base, "/usr/lib") && !text_equal(installer, "pip"))
        return false;
    return !text_equal(installer, "conda");
}

static struct version version_in_fact(const struct consumer *consumer, const char *name)
{
    return version_cut(version_parse(pairs_get(&consumer->facts, name)), 3);
}

/* The version of a library that the consumer was built with. `listed` is the table's build for its
 * release and CUDA, or NULL. */
static struct version built_with(const struct consumer *consumer, const struct build *listed,
                                 const char *library)
{
    struct version version = version_in_fact(consumer, library);
    if (version.count > 1)
        return version;
    struct version in_table = listed ? build_version(listed, library) : (struct version){0};
    /* A distribution's build is assumed to share only the major with the official one. */
    if (in_table.count && version_agrees(in_table, version))
        version = version_cut(in_table, consumer->build ? 3 : 1);
    /* The metadata's requirement is a lower bound, so it can only raise the version. */
    struct version required = version_in_fact(consumer, text_format("%s_required", library));
    if (version_agrees(version_cut(version, 1), required) && version_compare(required, version) > 0)
        return required;
    return version;
}

static void set_library_versions(const struct knowledge *knowledge, struct consumer *consumer,
                                 const struct build *listed)
{
    LIST_EACH(const struct library, library, &knowledge->libraries) {
        const char *name = library->record.name;
        /* The fact "cuda" is the toolkit's version, not libcuda's. */
        if (!text_equal(name, "cuda"))
            pairs_set(&consumer->facts, name, version_text(built_with(consumer, listed, name)));
    }
}

static void set_sonames(struct inventory *inventory, struct consumer *consumer)
{
    LIST_EACH(const struct library, library, &inventory->knowledge->libraries) {
        const char *soname = consumer_soname(inventory, consumer, library);
        if (soname)
            pairs_set(&consumer->facts, text_format("lib%s", library->record.name), soname);
    }
}

static void settle_build(struct inventory *inventory, struct consumer *consumer)
{
    consumer->cuda = version_cut(version_parse(pairs_get(&consumer->facts, "cuda")), 2);
    if (!consumer->cuda.count)
        consumer->cuda = cuda_of_entry_files(inventory, consumer);
    consumer->release = framework_release(consumer->framework, consumer->number);
    if (!consumer->release && !consumer->cuda.count)
        consumer->cuda = cuda_of_openers(inventory, consumer);
    consumer->is_newer_than_knowledge = is_newer_than_knowledge(consumer);
    consumer->may_preload = consumer->environment && (consumer->is_newer_than_knowledge ||
                                                      pairs_get(&consumer->facts, "may_preload"));
    const struct build *build = release_build(consumer->release, consumer->cuda);
    if (build && may_be_official(inventory, consumer)) {
        consumer->build = build;
        if (build_cuda(build).count > consumer->cuda.count)
            consumer->cuda = build_cuda(build);
    }
    facts_set_cuda(&consumer->facts, consumer->cuda);
    set_library_versions(inventory->knowledge, consumer, build);
    set_sonames(inventory, consumer);
}

static void set_metadata(struct inventory *inventory, struct consumer *consumer)
{
    enum { NAME_REACH = 64 * 1024 };
    const char *path = path_join(consumer->package->record, "METADATA");
    BUFFER(content);
    pairs_set(&consumer->facts, "metadata", path);
    if (file_read_as(tree_find(inventory->tree, path), TEXT_PYTHON, NAME_REACH, &content) == 0 &&
        content.length && !text_starts(content.bytes, "Name:") && !strstr(content.bytes, "\nName:"))
        inventory_note(inventory, path, "it names no package, so its requirements are not known");
}

/* What is known before any file of the consumer is read. */
static void set_given_facts(struct inventory *inventory, struct consumer *consumer,
                            const char *marker)
{
    static const char *const from_host[] = {"cuda", "cuda_major", "cuda_minor", "cuda_xy"};
    const char *relative = path_below(marker, consumer->base);
    pairs_set(&consumer->facts, "package", text_slice(relative, strcspn(relative, "/")));
    if (consumer->package)
        set_metadata(inventory, consumer);
    for (size_t i = 0; consumer->host && i < COUNT_OF(from_host); i++)
        pairs_set(&consumer->facts, text_format("host_%s", from_host[i]),
                  pairs_get(&consumer->host->facts, from_host[i]));
    LIST_EACH(const char, name, knowledge_list(inventory->knowledge, LIST_CONSUMER_VARIABLES)) {
        const char *value = variables_get(&consumer->variables, name);
        if (value && *value)
            pairs_set(&consumer->facts, text_format("$%s", name), value);
    }
}

static void describe(struct inventory *inventory, struct consumer *consumer, const char *marker)
{
    const struct framework *framework = consumer->framework;
    set_given_facts(inventory, consumer, marker);
    LIST_EACH(const struct fact, fact, &framework->facts)
        consumer_read_fact(inventory, consumer, fact);
    consumer->version = pairs_get(&consumer->facts, "version");
    if (!consumer->version && consumer->package)
        consumer->version = consumer->package->version;
    pairs_set(&consumer->facts, "version", consumer->version);
    consumer->number =
        version_parse(text_or(pairs_get(&consumer->facts, "number"), consumer->version));
    consumer->cpu_only = pairs_get(&consumer->facts, "cpu") ||
                         (framework->gpu_files.count &&
                          !consumer_files(inventory, consumer, &framework->gpu_files).count);
    if (consumer->cpu_only)
        return;
    settle_build(inventory, consumer);
    /* An add-on that links no CUDA library is CPU-only if its host is. */
    consumer->cpu_only = consumer->host && consumer->host->cpu_only && !consumer->cuda.count;
    if (!consumer->number.count && framework->releases.count)
        consumer->unknown = text_format("%s does not say which version it is", marker);
}

static const char *marker_in(struct inventory *inventory, const struct framework *framework,
                             const char *base)
{
    struct consumer probe = {.base = base, .location = base};
    struct string_list paths = consumer_files(inventory, &probe, &framework->detect);
    return list_first(&paths);
}

static struct consumer *add_framework(struct inventory *inventory, struct environment *environment,
                                      const struct framework *framework, struct consumer *host)
{
    LIST_EACH(struct site, site, &environment->sites) {
        const char *marker = marker_in(inventory, framework, site->directory->path);
        if (!marker)
            continue;
        struct consumer *consumer = consumer_new(inventory, CONSUMER_FRAMEWORK,
                                                 framework->record.name, environment->prefix->path);
        consumer_enter(inventory, consumer, environment);
        consumer->framework = framework;
        consumer->host = host;
        consumer->import_name = framework->record.name;
        consumer->base = site->directory->path;
        struct environment only_here = {0};
        list_add(&only_here.sites, site);
        struct string_list by_name = text_words(distribution_name(framework->record.name), " ");
        consumer->package = environment_distribution(
            &only_here, framework->distributions.count ? &framework->distributions : &by_name);
        describe(inventory, consumer, marker);
        list_add(&environment->consumers, consumer);
        return consumer;
    }
    return NULL;
}

void inventory_add_frameworks(struct inventory *inventory, struct environment *environment)
{
    const struct framework_list *frameworks = &inventory->knowledge->frameworks;
    LIST_EACH(const struct framework, framework, frameworks) {
        if (framework->application || framework->host)
            continue;
        struct consumer *host = add_framework(inventory, environment, framework, NULL);
        LIST_EACH(const struct framework, add_on, frameworks)
            if (text_equal(add_on->host, framework->record.name))
                add_framework(inventory, environment, add_on, host);
    }
}

static struct consumer *add_application(struct inventory *inventory,
                                        const struct framework *framework, const char *location,
                                        const char *base, const char *marker)
{
    struct consumer *consumer =
        consumer_new(inventory, CONSUMER_FRAMEWORK, framework->record.name, location);
    consumer->framework = framework;
    consumer->base = base;
    describe(inventory, consumer, marker);
    struct string_list search_path = {0};
    LIST_EACH(const char, form, &framework->search_path) {
        const char *name = pairs_expand(&consumer->facts, form);
        const struct library_directory *own =
            name ? inventory_add_directory(inventory, path_join(base, name), true) : NULL;
        if (own) {
            list_add(&consumer->directories, own);
            list_add(&search_path, own->directory->path);
        }
    }
    consumer->variables = variables_copy(&inventory->variables);
    variables_prepend(&consumer->variables, "LD_LIBRARY_PATH", &search_path,
                      text_format("%s's launcher", consumer->name));
    return consumer;
}

bool inventory_add_application(struct inventory *inventory, struct file *directory)
{
    LIST_EACH(const struct framework, framework, &inventory->knowledge->frameworks) {
        if (!framework->application || framework->shares_prefix)
            continue;
        const char *marker = marker_in(inventory, framework, directory->path);
        if (marker)
            return add_application(inventory, framework, directory->path, directory->path, marker);
    }
    return false;
}

struct consumer *inventory_add_known_program(struct inventory *inventory, struct file *program)
{
    const char *prefix = program->parent->parent->path;
    LIST_EACH(const struct framework, framework, &inventory->knowledge->frameworks) {
        if (!framework->shares_prefix ||
            !text_matches_any(path_below(program->path, prefix), &framework->detect))
            continue;
        LIST_EACH(struct consumer, known, &inventory->consumers)
            if (known->framework == framework && text_equal(known->location, program->path))
                return known;
        struct consumer *consumer =
            add_application(inventory, framework, program->path, prefix, program->path);
        consumer->program = program->path;
        return consumer;
    }
    return NULL;
}
