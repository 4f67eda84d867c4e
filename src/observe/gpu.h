/* The probes that use a GPU. Each opens only the driver, cuBLAS, cuDNN and what they need, as its
 * consumers have them, so that it can run beside the probes that watch the loader. */
#pragma once

#include "observe/probe.h"

enum fault_kind { FAULT_STATUS, FAULT_WRONG, FAULT_CRASH };

struct fault {
    enum fault_kind kind;
    const char *function; /* that was being called */
    const char *reporter; /* the function that gave the status */
    const char *text;     /* the status, the wrong number or how the process ended */
};
DECLARE_LIST(fault_list, struct fault);

struct holder {
    unsigned pid;
    unsigned long memory_mib;
};
DECLARE_LIST(holder_list, struct holder);

/* What happened on one GPU, or before any was chosen. */
struct gpu_attempt {
    const char *name; /* NULL before any was chosen */
    const char *address;
    unsigned ordinal;
    struct version compute_capability;
    enum compute_mode mode;
    bool has_watchdog;
    unsigned long free_mib, total_mib; /* both 0 if unknown */
    struct holder_list holders;
    struct fault_list faults;
    enum gpu_result result;
};
DECLARE_LIST(gpu_attempt_list, struct gpu_attempt);

struct gpu_probe {
    struct probe probe; /* as the first of its users would start */
    size_t number;      /* of its DO_GPU operation */
    bool is_in_place;   /* in the package's own process, so no library in it is a guess */
    struct probe_list users;
    struct gpu_attempt_list attempts;
    bool is_partial; /* some call was not made, for no fault of the GPU's */
};

/* The node that stands for the GPUs if CUDA can start without changing the system, or NULL. */
const struct file *gpu_usable_node(const struct model *model);
/* Whether there is a GPU for which starting CUDA would load a module or make a node. */
bool gpu_is_dormant(const struct model *model);
/* Whether the child's user may open it. */
bool gpu_node_admits(const struct file *node, const struct child *child);
/* Returns struct gpu_probe, each with a child that has yet to run. */
struct gpu_probe_list gpu_plan(struct model *model, const struct probe_list *probes);
/* Appends the GPU's operations to those of a process that has made its own loads. They open only
 * the driver, and call the libraries that are loaded by then. `child` must have its user and its
 * environment, to which this adds. Returns NULL, and appends nothing, if no GPU can be used. */
struct gpu_probe *gpu_plan_in_place(struct model *model, struct process *process,
                                    struct child *child, struct operation_list *operations);
/* Reads only the lines about its DO_GPU operation. Also tells the host what the driver knows of its
 * GPUs. */
void gpu_read(struct model *model, struct gpu_probe *gpu);
void gpu_reconcile(struct model *model, const struct gpu_probe_list *gpus);
/* Reports the GPUs that were busy or full. */
void gpu_report_occupied(struct model *model, const struct gpu_probe_list *gpus);
/* "GPU 0 (NVIDIA H200)" */
const char *attempt_label(const struct gpu_attempt *attempt);
