/* The parsers of what users hand over: logs and reports. */
#include "fuzz.h"

#include "base/decode.h"
#include "diff/difference.h"
#include "report/explanation.h"

#include <stdlib.h>

void fuzz_log(struct bytes input)
{
    struct log_reader *reader = log_reader_new(fuzz_knowledge());
    log_reader_add(reader, input);
    const struct log_analysis *analysis = log_reader_finish(reader);
    struct model *model = NULL;
    /* A scan is slow beside the reading of a log, so only some inputs get one. */
    if (input.size % 4 == 0 && diagnosis_needs_scan(analysis)) {
        const char *error;
        struct tree *tree = overlay_tree(fuzz_installation((struct bytes){0}));
        model = audit_run(tree, fuzz_knowledge(), &(struct audit_options){0}, &error);
    }
    struct diagnosis diagnosis = diagnose(analysis, model, false);
    diagnosis_text(&(struct page){.out = fuzz_nowhere()}, &diagnosis);
    diagnosis_json(fuzz_nowhere(), &diagnosis);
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
