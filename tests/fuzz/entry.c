#include "fuzz.h"

#include "audit/remedy_choice.h"
#include "base/memory.h"
#include "base/text.h"
#include "report/report.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const struct target {
    const char *name;
    void (*feed)(struct bytes input);
} targets[] = {
    {"elf", fuzz_elf},           {"fatbin", fuzz_fatbin},     {"cache", fuzz_cache},
    {"metadata", fuzz_metadata}, {"knowledge", fuzz_yaml},    {"log", fuzz_log},
    {"report", fuzz_report},     {"journal", fuzz_journal},   {"archive", fuzz_archive},
    {"watch", fuzz_watch},       {"config", fuzz_config},     {"apt", fuzz_apt},
    {"lock", fuzz_lock},         {"launcher", fuzz_launcher}, {"image", fuzz_image},
    {"layer", fuzz_layer},       {"block", fuzz_block},       {"records", fuzz_records},
};

const struct knowledge *fuzz_knowledge(void)
{
    static const struct knowledge *knowledge;
    const char *error;
    if (!knowledge && !(knowledge = knowledge_load(NULL, &error)))
        abort();
    return knowledge;
}

FILE *fuzz_nowhere(void)
{
    static FILE *nowhere;
    if (!nowhere && !(nowhere = fopen("/dev/null", "w")))
        abort();
    return nowhere;
}

int fuzz_file_with(struct bytes input)
{
    int fd = memfd_create("input", MFD_CLOEXEC);
    if (fd < 0 || write(fd, input.start, input.size) != (ssize_t)input.size)
        abort();
    return fd;
}

const char *fuzz_put_files(struct overlay *overlay, const struct pair *files, size_t count,
                           struct bytes input)
{
    const struct pair *chosen = &files[bytes_number(input, 0, 1) % count];
    struct bytes content = bytes_part(input, 1, SIZE_MAX);
    overlay_put_bytes(overlay, chosen->key, content.start, content.size);
    for (const struct pair *file = files; file < files + count; file++)
        if (file != chosen)
            overlay_put_bytes(overlay, file->key, file->value, strlen(file->value));
    return chosen->key;
}

void fuzz_audit(struct overlay *overlay)
{
    fuzz_audit_with(overlay_tree(overlay), &(struct audit_options){.every_home = true});
}

void fuzz_audit_with(struct tree *tree, const struct audit_options *options)
{
    const char *error;
    struct model *model = audit_run(tree, fuzz_knowledge(), options, &error);
    if (!model)
        abort();
    remedies_choose(model, options);
    LIST_EACH(const struct report_format, format, report_formats())
        format->write(fuzz_nowhere(), model, &(struct report_options){.verbose = true});
}

/* Each input has an arena of its own, so whatever outlives it is a leak. */
static void feed(const struct target *target, struct bytes input)
{
    fuzz_knowledge();
    SCRATCH_ARENA(scratch);
    IN_ARENA(scratch);
    target->feed(input);
    elf_forget_files();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (text_equal(targets[i].name, getenv("CUDAUDIT_FUZZ_TARGET"))) {
            feed(&targets[i], (struct bytes){data, size});
            return 0;
        }
    fputs("CUDAUDIT_FUZZ_TARGET names no target\n", stderr);
    exit(2);
}
