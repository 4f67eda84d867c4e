/* Shared by the files of src/checks. */
#pragma once

#include "checks/model.h"
#include "inventory/soname.h"
#include "knowledge/advice.h"

/* The state of the checks of one process. Each check marks what it has explained, so that a cause
 * is reported once. */
struct check_context {
    struct model *model;
    const struct knowledge *knowledge;
    struct process *process;
    const struct consumer *consumer;
    struct load_list loads;     /* its own, without the host framework's */
    struct object_list objects; /* likewise */
    struct object_list explained;
    struct unresolved_list explained_symbols;
};

/* In the order in which they run. */
void check_companions(struct check_context *check);
void check_identities(struct check_context *check);
void check_failed_loads(struct check_context *check);
void report_start_only(struct check_context *check, struct load *load);
void check_guessed_preloads(struct check_context *check);
void check_families(struct check_context *check);
void check_symbols(struct check_context *check);
void check_version_rules(struct check_context *check);
void check_cuda_majors(struct check_context *check);
void check_tested_versions(struct check_context *check);
void check_shadowing(struct check_context *check);
void check_load_order(struct check_context *check);
void check_driver_age(struct check_context *check);
void check_device_code(struct check_context *check);
void check_known_issues(struct check_context *check);
void check_toolchain(struct check_context *check);
/* Marks the consumer's findings that are only assumed. */
void weigh_evidence(struct check_context *check);

void check_import_order(struct model *model);
void check_jit_tools(struct model *model);
/* Returns whether a kernel module serves some GPU. */
bool check_module(struct model *model);
void check_driver(struct model *model);
void check_devices(struct model *model);
void check_jit_variables(struct model *model);
void check_packages(struct model *model);
void check_replaced_builds(struct model *model, const struct environment *environment);
void check_requirements(struct model *model);
void check_lockstep(struct model *model);
void check_links(struct model *model);
void check_loader_cache(struct model *model);
void check_stub_directories(struct model *model);
void check_building(struct model *model);
void check_own_links(struct model *model);

struct check_context check_context_of(struct model *model, struct process *process);
/* What the failure of this load means for the consumer. */
enum severity load_severity(const struct check_context *check, const struct load *load);
/* Marks the object, and each missing symbol that it should have supplied. */
void explain_object(struct check_context *check, const struct object *object);
/* The consumer as the subject of a sentence. */
const char *subject_of(const struct consumer *consumer);
/* "cuDNN 9.19.0" */
const char *library_label(const struct knowledge *knowledge, const struct library_file *file);

/* The copy installed for the consumer, if the load got another one. */
struct file *intended_copy(const struct check_context *check, const struct load *load);
/* A usable file of that name off the search path, as a directory entry, or NULL. Other
 * environments' copies, stubs and compat drivers do not count. */
struct file *copy_on_disk(const struct check_context *check, const char *name);
/* The same within one directory. */
struct file *entry_with_soname(const struct process *process, struct file *directory,
                               const char *name);
/* Another major of the same library, which is often what was installed in its place, or NULL. */
const struct library_file *other_major(const struct check_context *check, const char *name);
/* The package record of a missing file of that name among the consumer's packages, or NULL. */
const struct recorded_file *record_of_lost(const struct check_context *check, const char *name);
/* Reports a name that is not found, unless it is nowhere on disk. Returns the finding or NULL. */
struct finding *report_misplaced(struct check_context *check, struct load *load,
                                 enum severity severity);

/* The consumer's finding of that id and severity, which is made if there is none. Loads that fail
 * in the same way share a cause, and so a finding. The load is added to it. */
struct finding *finding_for_load(struct check_context *check, const char *id,
                                 enum severity severity, struct load *load);
/* The names of its loads. */
struct string_list finding_load_names(const struct finding *finding);
/* Reports that the load fails though `entry` is, or should lead to, the library. */
struct finding *report_near_miss(struct check_context *check, const char *id,
                                 enum severity severity, struct load *load,
                                 const struct file *entry, const char *cause);

/* For a load that was given a file which the loader would not find by itself. */
struct finding *report_unreachable(struct check_context *check, struct load *load,
                                   enum severity severity, const char *cause);

struct violation {
    const struct rule *rule; /* NULL if there is none */
    const char *needs;       /* "9.19 or later" */
    const char *range;
};
/* The consumer's rule that refuses this version of the library. */
struct violation rule_violated(const struct consumer *consumer, const struct library *library,
                               struct version version);

/* The driver as the process sees it, which a compat library may raise, and the GPUs. */
struct machine_profile profile_of(const struct model *model, const struct process *process);
bool driver_is_compat(const struct library_file *driver);
/* Adds each consumer that uses a GPU to those that the finding affects. */
void affect_gpu_users(const struct model *model, struct finding *finding);
