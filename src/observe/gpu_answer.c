/* Reads what a GPU probe said. */
#include "observe/gpu.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct reading {
    struct gpu_probe *gpu;
    const char *function; /* the last that was begun */
    const char *absent;
    bool waited, finished;
};

static unsigned long next_number(char **cursor)
{
    return strtoul(*cursor, cursor, 10);
}

static const char *next_word(char **cursor)
{
    const char *start = *cursor + strspn(*cursor, " ");
    size_t length = strcspn(start, " ");
    *cursor += start - *cursor + length;
    return text_slice(start, length);
}

static struct gpu_attempt *read_device(char *text)
{
    struct gpu_attempt *attempt = NEW(struct gpu_attempt);
    attempt->ordinal = (unsigned)next_number(&text);
    attempt->compute_capability = version_parse(next_word(&text));
    attempt->mode = (enum compute_mode)next_number(&text);
    attempt->has_watchdog = next_number(&text);
    attempt->address = next_word(&text);
    attempt->name = text_trim(text);
    return attempt;
}

static void add_fault(struct reading *reading, enum fault_kind kind, const char *reporter,
                      const char *text)
{
    struct gpu_attempt *attempt = list_last(&reading->gpu->attempts);
    struct fault fault = {kind, reading->function, *reporter ? reporter : reading->function, text};
    if (reading->function)
        list_add_copy(&attempt->faults, &fault);
}

static void read_line(struct reading *reading, char kind, char *text)
{
    struct gpu_attempt *attempt = list_last(&reading->gpu->attempts);
    if (kind == SAYS_CALLING) {
        reading->function = text;
    } else if (kind == SAYS_STATUS) {
        const char *status = next_word(&text);
        add_fault(reading, FAULT_STATUS, next_word(&text), status);
    } else if (kind == SAYS_WRONG) {
        add_fault(reading, FAULT_WRONG, "", text);
    } else if (kind == SAYS_ABSENT) {
        reading->absent = text_or(reading->absent, reading->function);
    } else if (kind == SAYS_DEVICE) {
        list_add(&reading->gpu->attempts, read_device(text));
    } else if (kind == SAYS_MEMORY) {
        attempt->free_mib = next_number(&text);
        attempt->total_mib = next_number(&text);
    } else if (kind == SAYS_HOLDER) {
        struct holder *holder = NEW(struct holder);
        holder->pid = (unsigned)next_number(&text);
        holder->memory_mib = next_number(&text);
        list_add(&attempt->holders, holder);
    } else if (kind == SAYS_TRIED) {
        attempt->result = (enum gpu_result)next_number(&text);
    }
    reading->waited = reading->waited || kind == SAYS_WAITING;
}

const char *attempt_label(const struct gpu_attempt *attempt)
{
    return text_format("GPU %u (%s)", attempt->ordinal, attempt->name);
}

/* A GPU newer than the knowledge, or one under WSL, is known only to the driver. */
static void tell_host(struct model *model, const struct gpu_attempt *attempt)
{
    LIST_EACH(struct gpu, gpu, &model->host->gpus) {
        if (model->host->gpus.count > 1 &&
            !(gpu->address && strcasecmp(gpu->address, attempt->address) == 0))
            continue;
        gpu->name = text_or(gpu->name, attempt->name);
        if (!gpu->compute_capability.count)
            gpu->compute_capability = attempt->compute_capability;
    }
    if (attempt->has_watchdog)
        inventory_note(model->inventory, attempt_label(attempt),
                       "has a display watchdog, which ends any kernel that runs for seconds");
}

static void settle_end(struct model *model, struct reading *reading)
{
    struct gpu_probe *gpu = reading->gpu;
    const char *obstacle = NULL;
    if (gpu->probe.child->start_error)
        obstacle = child_obstacle(gpu->probe.child);
    else if (gpu->probe.child->timed_out && reading->waited)
        obstacle = "the time ran out while another probe used the GPU";
    else if (!reading->finished)
        add_fault(reading, FAULT_CRASH, "", child_ending(gpu->probe.child));
    /* A package need not have loaded every library that it might. */
    if (reading->absent && !gpu->is_in_place)
        obstacle = text_format("%s() could not be had", reading->absent);
    gpu->is_partial = obstacle;
    if (obstacle)
        inventory_note(model->inventory, gpu->probe.process->consumer->location,
                       "was not tried in full on a GPU: %s", obstacle);
}

void gpu_read(struct model *model, struct gpu_probe *gpu)
{
    struct reading reading = {.gpu = gpu};
    struct string_list lines = text_words(gpu->probe.child->answer, "\n");
    list_add(&gpu->attempts, NEW(struct gpu_attempt));
    LIST_EACH(char, line, &lines) {
        char *text = line + 1;
        if (text[0] != ' ' || !isdigit((unsigned char)text[1]))
            continue;
        unsigned long number = next_number(&text);
        if (number == gpu->number)
            read_line(&reading, *line, text + (*text == ' '));
        else if (number > gpu->number && (*line == SAYS_BEGUN || *line == SAYS_FINISHED))
            reading.finished = true;
    }
    settle_end(model, &reading);
    bool has_run = false;
    LIST_EACH(struct gpu_attempt, attempt, &gpu->attempts) {
        /* Whatever failed for want of the GPU is not to blame. */
        if (attempt->result == GPU_BUSY || attempt->result == GPU_FULL)
            attempt->faults.count = 0;
        has_run =
            has_run || attempt->faults.count || (attempt->result == GPU_USED && !gpu->is_partial);
        if (attempt->name)
            tell_host(model, attempt);
    }
    LIST_EACH(const struct probe, user, &gpu->users)
        if (has_run && text_equal(user->process->consumer->live, "load"))
            user->process->consumer->live = "gpu";
}
