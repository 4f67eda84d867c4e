/* The log of `run`, which any child of the command can write to. */
#include "fuzz.h"

#include "audit/watched.h"

void fuzz_watch(struct bytes input)
{
    static const int statuses[] = {0, 1 << 8, 127 << 8};
    struct command_end end = {.wait_status = statuses[input.size % 3]};
    struct watched_command command = watch_log_parse(input, &end);
    watched_audit(overlay_tree(overlay_new(NULL)), fuzz_knowledge(), &(struct audit_options){0},
                  &command);
}
