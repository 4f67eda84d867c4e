/* Which packages are worth a real import, and what Python code that runs. */
#include "observe/import.h"

#include "base/pattern.h"
#include "base/text.h"
#include "inventory/python_imports.h"
#include "inventory/requirements.h"

enum { MOST_MODULES = 8, MOST_DEPENDENTS = 3 };

static bool rests_on_charity(const struct request *request)
{
    if (request->by_host || request->undone)
        return false;
    LIST_EACH(const struct load, load, &request->loads)
        if (load->is_guess)
            return true;
    LIST_EACH(const struct unresolved, symbol, &request->unresolved)
        if (symbol->doubtful)
            return true;
    return request->failed;
}

static bool has_finding(const struct model *model, const struct consumer *consumer,
                        bool only_assumed)
{
    LIST_EACH(const struct finding, finding, &model->findings) {
        if (!only_assumed && finding_is(finding, FINDING_PACKAGE_INCOMPLETE) &&
            finding_concerns(finding, consumer))
            return true;
        bool import_can_tell =
            finding->loads.count || finding_is(finding, FINDING_COMPANION_MISMATCH);
        if (finding->consumer == consumer && finding->severity != SEVERITY_INFO &&
            import_can_tell && (!only_assumed || finding->evidence == EVIDENCE_ASSUMED))
            return true;
    }
    return false;
}

static bool lacks_a_requirement(struct inventory *inventory, const struct consumer *consumer)
{
    const struct string_list *names = knowledge_list(inventory->knowledge, LIST_CUDA_PACKAGES);
    LIST_EACH(const struct requirement, requirement,
              &environment_requirements(inventory, consumer->environment)->all)
        if (requirement->from == consumer->package && !requirement->installed &&
            text_matches_any(requirement->name, names))
            return true;
    return false;
}

bool consumer_is_in_doubt(struct model *model, const struct process *process)
{
    const struct consumer *consumer = process->consumer;
    if (!consumer->named || process_host_fails(process))
        return false;
    if (consumer->kind != CONSUMER_PACKAGE)
        return consumer->is_newer_than_knowledge && has_finding(model, consumer, true);
    if (has_finding(model, consumer, false))
        return true;
    if (consumer_is_mere_dependency(model->inventory, consumer))
        return false;
    LIST_EACH(const struct request, request, &process->requests)
        if (rests_on_charity(request))
            return true;
    return process->has_variants || lacks_a_requirement(model->inventory, consumer);
}

/* The name comes from a file's, so it enters the code only if it is a plain dotted name. */
static struct operation *add_import(struct import_run *import, const char *name, char flag)
{
    if (!name || !pattern_find("^[A-Za-z0-9_.-]+$", name))
        return NULL;
    /* An add-on's users import its framework first, as the model does. */
    const struct consumer *host = import->probe.process->consumer->host;
    const char *first = host && !flag ? text_format("__import__('%s'); ", host->name) : "";
    return script_add(&import->probe.operations, DO_PYTHON, flag, name,
                      text_format("%s__import__('%s')", first, name));
}

/* The package may leave these to its users, or import them late. */
static void add_modules(struct import_run *import)
{
    const struct process *process = import->probe.process;
    size_t count = 0;
    LIST_EACH(const struct request, request, &process->requests)
        if (request->name && !request->is_assumed && !request->step &&
            request->stage == STAGE_IMPORT && rests_on_charity(request) && count++ < MOST_MODULES)
            add_import(import, python_module_name(process->consumer->base, request->name), '\0');
}

static void collect_roots(const struct requirements *requirements, struct package *package,
                          struct package_list *seen, struct package_list *roots)
{
    if (!list_add_once(seen, package))
        return;
    struct requirement_list on_it = requirements_on(requirements, package);
    LIST_EACH(const struct requirement, requirement, &on_it) {
        bool is_root = !requirements_on(requirements, requirement->from).count;
        if (!is_root)
            collect_roots(requirements, requirement->from, seen, roots);
        else if (roots->count < MOST_DEPENDENTS)
            list_add_once(roots, requirement->from);
    }
}

/* If a dependency fails by itself, what the user asked for may do without it, or prepare its way.
 */
static void add_dependents(struct import_run *import)
{
    const struct consumer *consumer = import->probe.process->consumer;
    const struct requirements *requirements =
        environment_requirements(import->probe.process->system->inventory, consumer->environment);
    struct package_list seen = {0}, roots = {0};
    collect_roots(requirements, consumer->package, &seen, &roots);
    LIST_EACH(const struct requirement, requirement, &requirements->of_other_extras)
        if (requirement->installed == consumer->package && roots.count < MOST_DEPENDENTS)
            list_add_once(&roots, requirement->from);
    LIST_EACH(const struct package, root, &roots)
        add_import(import, distribution_import_name(root), FLAG_AFTER_FAILURE);
}

void import_write_script(struct import_run *import, const struct smoke_test *smoke_test)
{
    const struct consumer *consumer = import->probe.process->consumer;
    if (smoke_test)
        script_add(&import->probe.operations, DO_PYTHON, '\0', consumer->name, smoke_test->imports);
    else if (!add_import(import, consumer->import_name, '\0'))
        return;
    if (consumer->kind != CONSUMER_PACKAGE)
        return;
    add_modules(import);
    add_dependents(import);
}
