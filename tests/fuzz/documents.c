/* The parsers of what users hand over: logs and reports. */
#include "fuzz.h"

#include "base/decode.h"
#include "diff/difference.h"
#include "explain/diagnosis.h"

#include <stdlib.h>

void fuzz_log(struct bytes input)
{
    BUFFER(content);
    buffer_add_bytes(&content, input.start, input.size);
    decode_text(&content, TEXT_LOG);
    struct log_analysis analysis = log_analyse(fuzz_knowledge(), buffer_text(&content));
    diagnose(&analysis, NULL);
}

void fuzz_report(struct bytes input)
{
    BUFFER(content);
    const char *error;
    buffer_add_bytes(&content, input.start, input.size);
    struct map pool = {0};
    const struct snapshot *snapshot = snapshot_parse(&content, &pool, &error);
    if (snapshot && snapshots_compare(snapshot, snapshot).changes.count)
        abort(); /* a report differs from itself */
}
