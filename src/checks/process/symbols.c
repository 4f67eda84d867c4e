/* Symbols and symbol versions that the chosen provider lacks. */
#include "checks/remedies.h"

#include "base/text.h"
#include "elf/symbols.h"
#include "inventory/packages.h"
#include "inventory/soname.h"

static bool defines(struct file *entry, const struct unresolved *symbol)
{
    struct symbol_query query = symbol_query_for(symbol->name, symbol->version);
    return elf_defines(elf_of(file_follow(entry)), &query, NULL);
}

/* An unversioned symbol names no provider, but a copy that was pushed aside may define it. */
static struct load *provider_of(const struct check_context *check, const struct unresolved *symbol)
{
    if (symbol->provider)
        return symbol->provider->object->load ? symbol->provider->object->load : symbol->provider;
    LIST_EACH(const struct object, dependency, &symbol->importer->dependencies) {
        struct file *intended = dependency->load ? intended_copy(check, dependency->load) : NULL;
        if (intended && defines(intended, symbol))
            return dependency->load;
    }
    return NULL;
}

bool symbol_is_hosts(const struct check_context *check, const struct unresolved *symbol)
{
    return check->consumer->host && check->consumer->package && !symbol->provider &&
           !symbol->doubtful && !symbol->importer->library &&
           text_starts(text_or(symbol->name, ""), "_Z");
}

/* All of an add-on's modules were built for one release of its host. */
static bool same_cause(const struct check_context *check, const struct unresolved *left,
                       const struct unresolved *right)
{
    if (left->provider && right->provider)
        return left->provider->object == right->provider->object;
    if (left->provider || right->provider)
        return false;
    return left->importer == right->importer ||
           (symbol_is_hosts(check, left) && symbol_is_hosts(check, right));
}

/* nvJitLink's symbols end in the release that brought them: __nvJitLinkCreate_12_9. */
static const char *range_in_name(const struct unresolved *symbol)
{
    struct string_list parts = text_words(symbol->name, "_");
    if (parts.count < 3)
        return NULL;
    const char *release = text_format("%s.%s", parts.items[parts.count - 2], list_last(&parts));
    return version_is_plain(release)
               ? text_format(">=%s,<%u", release, version_parse(release).part[0] + 1)
               : NULL;
}

/* The copy that was installed for the consumer lacks the symbol too. */
static struct remedy *newer_library(const struct check_context *check,
                                    const struct unresolved *symbol, const struct load *provider,
                                    struct file *intended)
{
    const struct package *owner = package_owning(check->model->inventory, intended);
    struct string_list soname =
        list_of_text(text_or(provider->object->elf->soname, intended->name));
    if (owner && provider->object->library)
        return remedy_install(check, &soname, range_in_name(symbol), owner);
    return remedy_by_hand("install a %s that has %s: %s lacks it too", list_first(&soname),
                          symbol->name, text_shell_word(intended->path));
}

/* A library of another package that should have the symbol is of the wrong release. */
static struct remedy *matching_release(const struct check_context *check,
                                       const struct unresolved *symbol, const struct package *user)
{
    LIST_EACH(const struct object, dependency, &symbol->importer->dependencies) {
        if (!symbol->name || !dependency->file ||
            !soname_names_symbol(dependency->file->name, symbol->name))
            continue;
        const struct package *owner = package_owning(check->model->inventory, dependency->file);
        if (owner && owner != user)
            return remedy_by_hand(
                "install the release of %s that %s %s was built for: the %s of %s lacks the symbol",
                owner->name, user->name, user->version, dependency->file->name, owner->version);
    }
    return NULL;
}

static struct remedy *symbol_remedy(const struct check_context *check,
                                    const struct unresolved *symbol, const struct load *provider)
{
    const struct consumer *consumer = check->consumer;
    struct file *intended = provider ? intended_copy(check, provider) : NULL;
    if (intended && symbol->name && !defines(intended, symbol))
        return newer_library(check, symbol, provider, intended);
    if (provider && (provider->object->library || intended || load_is_by_variable(provider)))
        return remedy_wrong_copy(check, provider, range_in_name(symbol));
    struct remedy *runtime = remedy_newer_runtime(check, provider, symbol->version);
    if (runtime)
        return runtime;
    if (consumer->host && consumer->package)
        return remedy_rebuild_for_host(check);
    if (provider)
        return remedy_by_hand("upgrade %s, or use a build of %s made for this one",
                              text_shell_word(provider->file->path), object_name(symbol->importer));
    const struct package *owner = package_owning(check->model->inventory, symbol->importer->file);
    struct remedy *release = owner ? matching_release(check, symbol, owner) : NULL;
    if (release)
        return release;
    if (owner)
        return remedy_reinstall(check->model->inventory, owner);
    return remedy_by_hand("rebuild %s against the libraries that it runs with",
                          text_shell_word(symbol->importer->file->path));
}

static size_t explain_alike(struct check_context *check, const struct unresolved *first)
{
    struct string_list names = {0};
    LIST_EACH(const struct request, request, &check->process->requests)
        LIST_EACH(const struct unresolved, other, &request->unresolved)
            if (!request->undone && !other->excused && same_cause(check, first, other)) {
                list_add(&check->explained_symbols, other);
                list_add_text_once(&names, text_or(other->name, other->version));
            }
    return names.count;
}

/* An error message may name any of the add-on's modules, with the first symbol that it lacks. */
static void add_other_modules(const struct check_context *check, struct finding *finding,
                              const struct unresolved *first)
{
    LIST_EACH(const struct request, request, &check->process->requests)
        LIST_EACH(const struct unresolved, other, &request->unresolved) {
            struct load *load = other->importer->load;
            if (request->undone || !load || list_has(&finding->loads, load) ||
                !symbol_is_hosts(check, first) || !symbol_is_hosts(check, other))
                continue;
            finding_add_load(finding, check->process, load);
            finding_add_name(finding, other->name);
        }
}

static void report(struct check_context *check, const struct request *request,
                   const struct unresolved *symbol)
{
    size_t count = explain_alike(check, symbol);
    struct load *provider = provider_of(check, symbol), *importer = symbol->importer->load;
    const char *wanted = symbol->name ? symbol->name : text_format("version %s", symbol->version);
    const char *others = count > 1 ? text_format(" and %zu more", count - 1) : "";
    const char *lacking = "nothing in the process defines";
    if (provider)
        lacking =
            text_format("the %s that it gets%s%s lacks", object_name(provider->object),
                        load_version(provider) ? ", " : "",
                        load_version(provider) ? text_format("%s,", load_version(provider)) : "");
    enum severity severity = importer ? load_severity(check, importer) : SEVERITY_ERROR;
    struct finding *finding =
        finding_add(check->model, check->consumer, FINDING_SYMBOL_MISSING,
                    symbol->doubtful ? SEVERITY_WARNING : severity, "%s %s load %s: %s %s%s",
                    subject_of(check->consumer), symbol->doubtful ? "may not" : "cannot",
                    object_name(symbol->importer), lacking, wanted, others);
    if (provider) {
        finding_add_load(finding, check->process, provider);
        list_add_once(&check->explained, provider->object);
    }
    if (importer)
        finding_add_load(finding, check->process, importer);
    else
        list_add_once(&finding->loads, list_first(&request->loads));
    finding_add_path(finding, symbol->importer->file->path);
    if (symbol->doubtful)
        finding_assume(finding);
    if (symbol->is_lazy && symbol->doubtful)
        finding->message =
            text_format("%s will fail if it calls %s%s, which %s cannot find",
                        subject_of(check->consumer), wanted, others, object_name(symbol->importer));
    finding_add_name(finding, symbol->name);
    finding_add_name(finding, symbol->version);
    add_other_modules(check, finding, symbol);
    finding_add_remedy(finding, symbol_remedy(check, symbol, provider));
}

static bool is_unused_extra(const struct check_context *check, const struct request *request)
{
    return check->consumer->kind == CONSUMER_PACKAGE && request->need >= NEED_OPTIONAL;
}

void check_symbols(struct check_context *check)
{
    LIST_EACH(const struct request, request, &check->process->requests)
        LIST_EACH(const struct unresolved, symbol, &request->unresolved)
            if (!request->undone && !request->by_host && !symbol->excused && request->loads.count &&
                !is_unused_extra(check, request) && !list_has(&check->explained_symbols, symbol))
                report(check, request, symbol);
}
