/* What the checks are given, and the findings that they add to it. They print nothing. */
#pragma once

#include "inventory/host.h"
#include "loader/process.h"

enum live { LIVE_NOT_RUN, LIVE_CONFIRMED, LIVE_CONTRADICTED };
enum verdict { VERDICT_OK, VERDICT_UNKNOWN, VERDICT_WARNING, VERDICT_BROKEN };
extern const char *const live_names[], *const verdict_names[];

/* One line of a finding's evidence. Any member may be NULL. */
struct detail {
    const char *name;
    const char *version;
    const char *path;
    const char *why;
};
DECLARE_LIST(detail_list, struct detail);

struct finding {
    const char *id;
    enum severity severity;
    const struct consumer *consumer; /* or NULL */
    const char *environment;         /* or NULL */
    const char *message;
    struct detail_list details;
    struct string_list paths; /* the file at fault first */
    const char *remedy;
    enum live live;
    const char *live_note; /* what the probe saw, or NULL */
    bool ignored;

    struct load_list loads;        /* those that it is about, the one at fault first */
    struct consumer_list affected; /* others whose verdict it decides too */
};
DECLARE_LIST(finding_list, struct finding);

struct model {
    struct inventory *inventory;
    struct loader_system *system;
    struct host *host;
    bool whole_system;             /* there was no target */
    struct process_list processes; /* one for each consumer */
    struct process *bare_process;  /* a program that only opens the driver */
    struct finding_list findings;
};

void checks_run(struct model *model);
/* Errors first, then by environment and consumer; otherwise in the order of the checks. */
void findings_sort(struct model *model);
enum verdict model_verdict(const struct model *model, const struct consumer *consumer);

/* A fault in libraries that were only discovered, and that nothing uses, is at most a warning. */
struct finding *finding_add(struct model *model, const struct consumer *consumer, const char *id,
                            enum severity severity, const char *format, ...)
    __attribute__((format(printf, 5, 6), returns_nonnull));
void finding_add_path(struct finding *finding, const char *path);
/* These two add the path as well. */
void finding_add_detail(struct finding *finding, struct detail detail);
void finding_add_load(struct finding *finding, const struct process *process, struct load *load);
/* The first finding that names the path, or NULL. */
struct finding *finding_about(const struct model *model, const char *path);
bool finding_concerns(const struct finding *finding, const struct consumer *consumer);

/* Why the load ends where it does: "LD_LIBRARY_PATH entry /opt/lib, set at ~/.bashrc:12". */
const char *load_reason(const struct process *process, const struct load *load);
/* The version of what it loaded, or NULL. */
const char *load_version(const struct load *load);
/* Whether the consumer would use a GPU: it is no CPU build, and asks for the driver. */
bool process_uses_gpu(const struct process *process);
/* The CUDA that the process runs on: its runtime's, else the one it was built for. */
struct version process_cuda(const struct process *process);
