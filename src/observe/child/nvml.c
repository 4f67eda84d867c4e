#include "observe/child/gpu.h"

enum { MOST_HOLDERS = 256 };

#define NVML "libnvidia-ml.so.1"

static void *device_at(const char *address)
{
    static enum { UNTRIED, READY, UNUSABLE } state;
    if (state == UNTRIED) {
        status_call start =
            dlopen(NVML, RTLD_LAZY) ? (status_call)function_of(NVML, "nvmlInit_v2") : NULL;
        state = start && start() == 0 ? READY : UNUSABLE;
    }
    any_function find =
        state == READY ? function_of(NVML, "nvmlDeviceGetHandleByPciBusId_v2") : NULL;
    void *device = NULL;
    return find && ((int (*)(const char *, void **))find)(address, &device) == 0 ? device : NULL;
}

bool nvml_memory(const char *address, size_t *free, size_t *total)
{
    void *device = device_at(address);
    any_function ask = device ? function_of(NVML, "nvmlDeviceGetMemoryInfo") : NULL;
    struct nvml_memory memory = {0};
    if (!ask || ((int (*)(void *, struct nvml_memory *))ask)(device, &memory) != 0)
        return false;
    *free = memory.free;
    *total = memory.total;
    return memory.total;
}

static unsigned say_listed(const struct operation *operation, void *device, const char *function)
{
    static struct nvml_process holders[MOST_HOLDERS];
    unsigned count = MOST_HOLDERS;
    any_function ask = device ? function_of(NVML, function) : NULL;
    if (!ask || ((int (*)(void *, unsigned *, struct nvml_process *))ask)(device, &count, holders))
        return 0;
    for (unsigned i = 0; i < count && i < MOST_HOLDERS; i++)
        say(SAYS_HOLDER, operation, "%u %llu", holders[i].pid,
            holders[i].memory == ~0ULL ? 0 : holders[i].memory >> 20);
    return count;
}

unsigned nvml_say_holders(const struct operation *operation, const char *address)
{
    return say_listed(operation, device_at(address), "nvmlDeviceGetComputeRunningProcesses_v2");
}
