#include "audit/audit.h"

#include "audit/programs.h"
#include "audit/read_ahead.h"
#include "audit/replay.h"
#include "audit/unread.h"
#include "base/memory.h"
#include "base/progress.h"
#include "base/text.h"
#include "checks/image/image_checks.h"
#include "checks/remedies.h"
#include "image/runtime.h"
#include "inventory/launcher.h"
#include "loader/consumer_process.h"
#include "observe/import.h"
#include "observe/probe.h"

#include <string.h>

static int compare_consumers(const void *left_item, const void *right_item)
{
    const struct consumer *left = left_item, *right = right_item;
    bool left_is_bare = left->kind >= CONSUMER_DIRECTORY,
         right_is_bare = right->kind >= CONSUMER_DIRECTORY;
    int order = left_is_bare != right_is_bare ? left_is_bare - right_is_bare
                                              : strcmp(left->location, right->location);
    return order ? order : strcmp(left->name, right->name);
}

static int compare_processes(const void *left, const void *right)
{
    return compare_consumers(((const struct process *)left)->consumer,
                             ((const struct process *)right)->consumer);
}

/* What any program gets adds nothing to the directories' own rows unless it mixes them. */
static bool adds_nothing(const struct process *process)
{
    const struct file *directory = NULL;
    if (process->consumer->kind != CONSUMER_SYSTEM)
        return false;
    LIST_EACH(const struct object, object, &process->objects) {
        if (!object->library || object->library->library->driver)
            continue;
        if (directory && directory != object->file->parent)
            return false;
        directory = object->file->parent;
    }
    return true;
}

/* An entry point that starts, and uses no CUDA, needs no row. */
static bool is_plain_entry_point(const struct model *model, const struct process *process)
{
    if (!model->container || !model->whole_system || process_uses_gpu(process) ||
        !consumer_is_entry_point(model->container, model->inventory, process->consumer))
        return false;
    LIST_EACH(const struct request, request, &process->requests)
        if (request->failed || request->lacks_driver || request->unresolved.count)
            return false;
    return true;
}

static void adopt_imports(struct model *model, const struct process_list *earlier)
{
    LIST_EACH(const struct process, process, earlier) {
        const struct consumer *twin = process->consumer;
        if (!twin->import || !twin->may_preload)
            continue;
        LIST_EACH(struct consumer, consumer, &model->inventory->consumers)
            if (text_equal(consumer->name, twin->name) &&
                text_equal(consumer->location, twin->location))
                consumer->import = import_record_within(twin->import, model->inventory->tree,
                                                        consumer_installation(twin));
    }
}

static const char *build_processes(struct model *model, const struct audit_options *options)
{
    bool traced = options->traced;
    struct consumer_list consumers = {0};
    list_sort(&model->inventory->consumers, compare_consumers);
    list_add_all(&consumers, &model->inventory->consumers);
    LIST_EACH(struct consumer, consumer, &consumers) {
        if (consumer_may_be_loaded_by_others(consumer))
            continue;
        progress_show("modelling", consumer->location);
        struct process *process = process_build(model->system, consumer, traced);
        if (adds_nothing(process) || is_plain_entry_point(model, process))
            list_remove(&model->inventory->consumers, consumer);
        else
            list_add(&model->processes, process);
        elf_release_mappings();
    }
    model_add_plugins(model, traced);
    model_drop_bare_libraries(model);
    list_sort(&model->processes, compare_processes);
    return NULL;
}

struct process *audit_plain_process(struct model *model, struct environment *environment,
                                    bool traced)
{
    struct consumer *anyone = NEW(struct consumer);
    *anyone = (struct consumer){.kind = CONSUMER_SYSTEM,
                                .name = "any program",
                                .location = "/",
                                .variables = model->inventory->variables};
    if (environment) {
        consumer_enter(model->inventory, anyone, environment);
        anyone->location = environment->prefix->path;
    }
    return process_start(model->system, anyone, NULL, traced);
}

void audit_find_driver(struct model *model)
{
    struct inventory *inventory = model->inventory;
    WATCH_FAILURES(inventory->tree, &model->system_failures);
    model->bare_process = audit_plain_process(model, NULL, false);
    struct request args = {.name = knowledge_library(inventory->knowledge, "cuda")->soname,
                           .stage = STAGE_USE};
    const struct load *load = process_dlopen(model->bare_process, &args)->load;
    const struct library_file *driver = load->object ? load->object->library : NULL;
    if (driver && driver->library->driver && !driver->is_stub)
        model->host->driver_library = driver;
}

struct model *audit_empty_model(struct tree *tree, const struct knowledge *knowledge,
                                const struct audit_options *options)
{
    struct model *model = NEW(struct model);
    const struct container *container = model->container = options->container;
    if (container)
        tree = container_start(container, tree, knowledge, &options->variables, options->driver);
    else if (options->has_nvidia_runtime)
        tree = runtime_start(RUNTIME_OCI, tree, knowledge, &options->variables, options->driver);
    model->inventory = inventory_new(tree, knowledge, &options->variables, options->every_home);
    model->inventory->launch = options->launch;
    inventory_apply_launch(model->inventory);
    model->inventory->home_depth = options->home_depth;
    model->inventory->most_environments =
        options->most_environments ? options->most_environments : SIZE_MAX;
    if (options->defers_environments)
        model->inventory->most_environments = 0;
    model->inventory->takes_prefixes_alone = options->is_part;
    WATCH_FAILURES(tree, &model->system_failures);
    model->system = loader_system_read(model->inventory);
    model->system->assumed = options->assumed;
    model->own_links = options->own_links;
    model->installer_adds_requirements = options->installer_adds_requirements;
    if (options->predict_cache || options->has_nvidia_runtime ||
        (container && runtime_runs_ldconfig(container->image->runtime)))
        loader_predict_cache(model->system);
    model->host = host_read(model->inventory, options->driver, &options->gpus);
    if (container)
        container_settle_host(container, model->host);
    return model;
}

struct audit_options audit_options_for_part(const struct audit_options *options,
                                            const struct model *whole, struct string_list targets)
{
    struct audit_options part = *options;
    part.targets = targets;
    part.most_environments = 0;
    part.is_part = true;
    part.targets_were_found = options->targets_were_found || whole->whole_system ||
                              list_has_text(&whole->inventory->targets, "/");
    return part;
}

static const char *add_targets(struct model *model, const struct audit_options *options)
{
    LIST_EACH(const char, target, &options->targets) {
        const char *cause = inventory_add_target(model->inventory, target);
        if (cause)
            return text_format("%s: %s", target, cause);
    }
    return NULL;
}

static void rehearse_targets(struct tree *tree, const struct knowledge *knowledge,
                             const struct audit_options *options)
{
    add_targets(audit_empty_model(tree, knowledge, options), options);
}

static void rehearse_model(struct tree *tree, const struct knowledge *knowledge,
                           const struct audit_options *options)
{
    const char *error;
    audit_model(tree, knowledge, options, &error);
}

/* In the order of their consumers. */
static struct string_list prefixes_in_use(const struct inventory *inventory)
{
    struct string_list prefixes = {0};
    LIST_EACH(const struct consumer, consumer, &inventory->consumers)
        if (consumer->kind <= CONSUMER_PACKAGE && consumer->environment &&
            directory_is_private_environment(consumer->environment->prefix))
            list_add_text_once(&prefixes, consumer->environment->prefix->path);
    list_sort_texts(&prefixes);
    return prefixes;
}

struct model *audit_model(struct tree *tree, const struct knowledge *knowledge,
                          const struct audit_options *options, const char **error)
{
    struct model *model = audit_empty_model(tree, knowledge, options);
    const struct running_process *running = options->running;
    if (running)
        replay_pin(model->system, &running->loads);
    bool is_of_process =
        running && !options->targets.count && running_add_consumers(model, running);
    model->whole_system = !options->targets.count && !is_of_process;
    if (model->whole_system && options->every_home && !running && !options->launch.module_script)
        model->inventory->launch.as_owners = true;
    if (model->whole_system)
        inventory_add_everything(model->inventory);
    if (model->whole_system && model->container)
        container_add_consumers(model->container, model->inventory);
    const char *cause = run_reading_ahead((struct audit_stage){add_targets, rehearse_targets},
                                          model, options, options->targets);
    if (cause) {
        *error = cause;
        return NULL;
    }
    LIST_EACH(struct consumer, consumer, &model->inventory->consumers)
        consumer->named = consumer->named && !options->targets_were_found;
    audit_find_driver(model);
    if (options->imported)
        adopt_imports(model, options->imported);
    run_reading_ahead((struct audit_stage){build_processes, rehearse_model}, model, options,
                      prefixes_in_use(model->inventory));
    if (is_of_process)
        running_narrow(model, running);
    return model;
}

void audit_settle(struct model *model, const struct audit_options *options)
{
    LIST_EACH(struct finding, finding, &model->findings) {
        remedies_adapt(model->inventory, finding);
        finding_settle(finding);
        finding_repeat_options(finding, &options->repeated);
    }
    findings_fold_launched(model);
    findings_word_for_dockerfile(model);
    findings_mark_ignored(&model->findings, &options->ignored);
    findings_sort(model);
}

static void add_closing_notes(struct model *model)
{
    LIST_EACH(const struct process, process, &model->processes) {
        const struct consumer *consumer = process->consumer;
        const char *doubt = model_doubt(model, consumer);
        if (doubt)
            inventory_note(model->inventory, consumer->location, "%s cannot be judged in full: %s",
                           consumer->name, doubt);
    }
}

static enum import_mode import_mode_of(const struct audit_options *options)
{
    if (options->import != IMPORT_BY_LEVEL)
        return options->import;
    if (options->live == LIVE_FRAMEWORK)
        return IMPORT_ALWAYS;
    return options->live == LIVE_NONE || options->live_is_explicit ? IMPORT_NEVER : IMPORT_AUTO;
}

void audit_judge(struct model *model, const struct audit_options *options)
{
    struct probes probes = {.model = model};
    struct import_run_list imports = {0};
    bool is_host = model->inventory->tree->is_host;
    if (options->live != LIVE_NONE && is_host)
        probes = probes_run(model, options->live, options->probe_time_limit_ms);
    checks_run(model);
    if (is_host && !options->running)
        imports = imports_run(&probes, import_mode_of(options), options->live,
                              options->probe_time_limit_ms);
    if (imports_remodel(&probes, &imports)) {
        model->findings = (struct finding_list){0};
        model->doubts = (struct doubt_list){0};
        checks_run(model);
    }
    probes_reconcile(model, &probes);
    imports_reconcile(model, &imports);
    if (options->running)
        running_judge(model, options->running);
    if (!options->running)
        weigh_launchers(model);
    model_withdraw_unread(model);
    add_closing_notes(model);
    if (options->amender.context)
        options->amender.amend_findings(options->amender.context, model);
    findings_name_build_steps(model);
    audit_settle(model, options);
    progress_clear();
}

struct model *audit_run(struct tree *tree, const struct knowledge *knowledge,
                        const struct audit_options *options, const char **error)
{
    struct model *model = audit_model(tree, knowledge, options, error);
    if (model)
        audit_judge(model, options);
    return model;
}
