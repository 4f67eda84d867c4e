/* What Triton and the other packages that compile as they run will find to compile with. */
#include "checks/process/toolchain.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "inventory/requirements.h"

#include <string.h>

static struct inventory *inventory_of(const struct jit_search *jit)
{
    return jit->check->model->inventory;
}

const char *jit_file(const struct jit_search *jit, const char *form)
{
    const char *directory = jit->check->consumer->base;
    /* A leading placeholder is a directory, whose name is no glob. */
    if (*form == '{') {
        size_t length = strcspn(form, "/");
        directory = pairs_expand(&jit->values, text_slice(form, length));
        if (!form[length])
            return directory;
        form += length + 1;
    }
    const char *pattern = pairs_expand(&jit->values, form);
    if (!directory || !pattern)
        return NULL;
    struct string_list paths = tree_glob(inventory_of(jit)->tree, directory, pattern);
    return list_first(&paths);
}

static const char *first_file(const struct jit_search *jit, const struct string_list *forms)
{
    LIST_EACH(const char, form, forms) {
        const char *path = jit_file(jit, form);
        if (path)
            return path;
    }
    return NULL;
}

static bool is_set(const struct jit_search *jit, const char *variable)
{
    return variable && *text_or(variables_get(&jit->check->consumer->variables, variable), "");
}

static struct version release_of(const struct jit_search *jit, const char *path)
{
    if (jit->search->tool == TOOL_NVCC || jit->search->tool == TOOL_PTXAS)
        return tool_release(inventory_of(jit), path);
    return (struct version){0};
}

const char *jit_tool_fault(const struct jit_search *jit, const char *path)
{
    const struct tool_search *search = jit->search;
    struct version release = release_of(jit, path), built = jit->check->consumer->cuda;
    if (!release.count)
        return NULL;
    const struct toolkit *own =
        record_find(&jit->check->knowledge->toolkits, version_text(release));
    LIST_EACH(const struct version, gpu, &jit->machine.gpus)
        if (!toolkit_knows(own, *gpu))
            return text_format("cannot compile for compute capability %s", version_text(*gpu));
    if (!range_admits(search->accepts, release))
        return text_format("is not among the releases that it accepts (%s)", search->accepts);
    if (search->same_major && !is_set(jit, search->bypass) &&
        !version_agrees(version_cut(release, 1), built))
        return text_format("is of another major than %s, built for CUDA %s",
                           consumer_label(jit->check->consumer), version_text(built));
    if (advice_driver_fit(jit->check->knowledge, release, jit->machine.driver) == FIT_NONE)
        return text_format("makes code that driver %s cannot load",
                           version_text(jit->machine.driver));
    return NULL;
}

/* Builds by conda and others leave bundled tools out, and look elsewhere for them. */
const char *jit_lost_file(const struct jit_search *jit)
{
    const char *site = jit->check->consumer->base;
    const char *home = pairs_expand(&jit->values, list_first(&jit->search->homes));
    if (!jit->search->bundled || !jit->package || !home || !jit->search->files.count ||
        tool_in(inventory_of(jit), jit->search, home))
        return NULL;
    const char *path = path_join(home, list_first(&jit->search->files));
    const char *record =
        tree_text(inventory_of(jit)->tree, path_join(jit->package->record, "RECORD"));
    if (!record || !path_within(path, site) ||
        text_equal(distribution_installer(inventory_of(jit), jit->package), "conda"))
        return NULL;
    return strstr(record, text_format("%s,", path_below(path, site))) ? path : NULL;
}

/* Whether it was installed for its own sake, or for a package that compiles with it. */
static bool is_wanted(const struct jit_search *jit)
{
    struct environment *environment = jit->check->consumer->environment;
    if (!jit->package || environment_distribution(environment, &jit->jit->used_by))
        return true;
    struct requirement_list requirements =
        requirements_on(environment_requirements(inventory_of(jit), environment), jit->package);
    LIST_EACH(const struct requirement, requirement, &requirements)
        if (!text_matches_any(requirement->from->name, &jit->jit->optional_for))
            return true;
    return !requirements.count;
}

/* Unlike an image that is only built or stored here. */
static bool runs_on_a_gpu(const struct jit_search *jit)
{
    const struct host *host = jit->check->model->host;
    return host->gpus.count && (inventory_of(jit)->tree->is_host || !host->gpus_given);
}

static bool has_reason_to_compile(const struct jit_search *jit)
{
    if (jit->jit->required || is_wanted(jit))
        return true;
    return jit->jit->used_casually && (pairs_get(&jit->values, "compiler") || runs_on_a_gpu(jit));
}

static bool is_the_consumer(const struct jit_search *jit)
{
    return text_equal(distribution_name(jit->jit->consumer), jit->jit->record.name);
}

static struct finding *add_finding(const struct jit_search *jit, const char *id, bool matters,
                                   const char *what)
{
    const struct consumer *consumer = jit->check->consumer;
    const char *name = jit->jit->record.name, *label = name;
    if (is_the_consumer(jit))
        label = consumer_label(consumer);
    else if (jit->package && jit->package->version)
        label = text_format("%s %s", name, jit->package->version);
    enum severity severity = jit->jit->required ? SEVERITY_ERROR : SEVERITY_WARNING;
    struct finding *finding =
        finding_add(jit->check->model, is_the_consumer(jit) ? consumer : NULL, id,
                    matters ? severity : SEVERITY_INFO, "%s %s: %s", label, what,
                    text_or(jit->search->absent, jit->jit->absent));
    finding->environment = consumer->location;
    if (is_the_consumer(jit))
        finding_add_subject(finding, tool_title(jit->search));
    else
        finding_add_subject(finding, text_format("%s for %s", tool_title(jit->search), name));
    finding_add_tool_names(finding, jit->search);
    if (jit->search->record.unverified || consumer->is_newer_than_knowledge)
        finding_assume(finding);
    return finding;
}

static void add_searched(struct finding *finding, const struct jit_search *jit,
                         const struct tool_place_list *places)
{
    struct string_list homes = {0};
    LIST_EACH(const struct tool_place, place, places)
        if (*place->home)
            list_add_text_once(&homes, place->home);
    if (list_has_text(&jit->search->homes, "PATH")) {
        const char *programs = text_join(&jit->search->programs, " or ");
        finding_add_detail(
            finding,
            (struct detail){.why = text_format("no %s is on PATH",
                                               *programs ? programs : tool_title(jit->search))});
    } else if (homes.count) {
        finding_add_detail(
            finding, (struct detail){.why = text_format("looked in %s", text_join(&homes, ", "))});
    }
}

static void report_absent(const struct jit_search *jit, const struct tool_place_list *places,
                          const struct tool_place *chosen)
{
    const char *lost = chosen ? NULL : jit_lost_file(jit);
    if (jit->search->bundled && !chosen && !lost)
        return;
    const char *what = text_format("will find no %s", tool_title(jit->search));
    if (chosen)
        what = text_format("%s, since %s is %s", what, chosen->variable,
                           *chosen->home ? text_shell_word(chosen->home) : "empty");
    struct finding *finding = add_finding(jit, FINDING_TOOLCHAIN_MISSING,
                                          chosen || lost || has_reason_to_compile(jit), what);
    if (chosen) {
        finding_add_name(finding, *chosen->home ? chosen->home : NULL);
        finding_add_detail(finding,
                           (struct detail){.path = *chosen->home == '/' ? chosen->home : NULL,
                                           .why = tool_place_reason(jit->check, chosen)});
    } else if (lost) {
        bool exists = tree_find(inventory_of(jit)->tree, lost);
        finding_add_detail(
            finding, (struct detail){.path = lost,
                                     .why = exists ? "not executable" : "installed, and now gone"});
    } else {
        add_searched(finding, jit, places);
    }
    jit_add_remedies(jit, finding);
}

/* A framework that has no code for the GPU, or needs a newer driver, has to be replaced, and its
 * compilers with it. */
static bool framework_fails_first(const struct jit_search *jit)
{
    const struct consumer *own = jit->check->consumer;
    LIST_EACH(const struct finding, finding, &jit->check->model->findings) {
        const struct consumer *other = finding->consumer;
        if (finding->severity != SEVERITY_ERROR || !other || other->environment != own->environment)
            continue;
        if (other != own && !text_matches_any(other->name, &jit->jit->optional_for))
            continue;
        if (finding_is(finding, FINDING_GPU_UNSUPPORTED) ||
            finding_is(finding, FINDING_DRIVER_TOO_OLD))
            return true;
    }
    return false;
}

static void judge_found(const struct jit_search *jit, const struct tool_place *chosen)
{
    const char *fault = jit_tool_fault(jit, chosen->path), *title = tool_title(jit->search);
    if (!fault || framework_fails_first(jit))
        return;
    const char *release = version_text(release_of(jit, chosen->path));
    struct finding *finding =
        add_finding(jit, FINDING_TOOLCHAIN_MISMATCH, true,
                    text_format("will use %s %s, which %s", title, release, fault));
    const char *why = tool_place_reason(jit->check, chosen);
    finding_add_detail(finding, (struct detail){title, release, chosen->path, why});
    jit_add_remedies(jit, finding);
}

/* With no GPU known, the search for the oldest ones is made. */
static bool select_gpus(struct jit_search *jit)
{
    struct machine_profile all = profile_of(jit->check->model, jit->check->process);
    jit->machine = all;
    jit->machine.gpus = (struct version_list){0};
    LIST_EACH(struct version, gpu, &all.gpus)
        if (range_admits(jit->search->gpu, *gpu))
            list_add(&jit->machine.gpus, gpu);
    if (!all.gpus.count)
        return range_admits(jit->search->gpu, version_parse("1.0"));
    return jit->machine.gpus.count > 0;
}

static bool applies(const struct jit_search *jit, const char *source)
{
    const struct tool_search *search = jit->search;
    struct version version = version_parse(pairs_get(&jit->values, "version"));
    const char *compiler = text_or(pairs_get(&jit->values, "compiler"), "");
    if (!range_admits(search->versions, version) || is_set(jit, search->unless_set))
        return false;
    if (search->if_set && !is_set(jit, search->if_set))
        return false;
    if (search->if_file && !jit_file(jit, search->if_file))
        return false;
    if (search->if_compiler && !text_matches(compiler, search->if_compiler))
        return false;
    return !search->if_mentions ||
           strstr(text_or(tree_text_as(inventory_of(jit)->tree, source, TEXT_SOURCE), ""),
                  search->if_mentions);
}

static void judge_search(struct jit_search *jit)
{
    struct tool_place_list places =
        tool_places(inventory_of(jit), &jit->check->consumer->variables, &jit->values, jit->search);
    const struct tool_place *chosen = tool_chosen(jit->search, &places);
    if (!chosen || !chosen->path) {
        report_absent(jit, &places, chosen);
        return;
    }
    if (jit->search == list_first(&jit->jit->tools))
        pairs_set(&jit->values, "compiler", tree_find(inventory_of(jit)->tree, chosen->path)->path);
    judge_found(jit, chosen);
}

static void set_loader_values(const struct check_context *check, struct pair_list *values)
{
    const struct process *process = check->process;
    const struct object *in_use =
        process_find(process, knowledge_library(check->knowledge, "cuda"));
    if (in_use && !in_use->library->is_stub)
        pairs_set(values, "driver", in_use->file->parent->path);
    const char *driver = loader_cached_path(process->system, process->platform, "libcuda.so.1");
    if (driver)
        pairs_set(values, "cached_driver", path_parent(driver));
    const char *soname = pairs_get(&check->consumer->facts, "libcudart");
    const char *runtime =
        soname ? loader_cached_path(process->system, process->platform, soname) : NULL;
    if (runtime)
        pairs_set(values, "cached_toolkit", path_parent(path_parent(runtime)));
}

static void judge_jit(struct check_context *check, const struct jit *entry)
{
    const struct consumer *consumer = check->consumer;
    struct jit_search jit = {check, entry};
    const char *source = first_file(&jit, &entry->detect);
    if (!source || first_file(&jit, &entry->unless))
        return;
    struct string_list name = list_of_text(entry->record.name);
    jit.values = tool_values(check->model->inventory, consumer);
    set_loader_values(check, &jit.values);
    if (is_the_consumer(&jit)) {
        jit.package = consumer->package;
        pairs_set(&jit.values, "version", consumer->version);
    } else {
        jit.package = environment_distribution(consumer->environment, &name);
        pairs_set(&jit.values, "version", jit.package ? jit.package->version : NULL);
    }
    LIST_EACH(const struct tool_search, search, &entry->tools) {
        jit.search = search;
        if (applies(&jit, source) && select_gpus(&jit))
            judge_search(&jit);
    }
}

void check_jit_tools(struct model *model)
{
    LIST_EACH(struct process, process, &model->processes) {
        const struct consumer *consumer = process->consumer;
        if (!consumer->framework || !consumer->environment || consumer->cpu_only)
            continue;
        struct check_context check = check_context_of(model, process);
        LIST_EACH(const struct jit, entry, &check.knowledge->jit)
            if (text_equal(entry->consumer, consumer->framework->record.name))
                judge_jit(&check, entry);
    }
}
