/* The parsers that a scan meets. */
#include "fuzz.h"

#include "base/memory.h"
#include "base/text.h"
#include "elf/fatbin.h"
#include "knowledge/sections.h"

#define SITE "/opt/conda/lib/python3.11/site-packages/"

static const struct pair installation[] = {
    {SITE "torch-2.11.0.dist-info/RECORD", "torch/lib/libcudnn.so.9,sha256=x,1\n"},
    {SITE "torch-2.11.0.dist-info/METADATA", "Name: torch\n"},
    {SITE "torch/version.py", "__version__ = '2.11.0'\ncuda = '13.0'\n"},
    {SITE "extra.pth", ""},
    {"/opt/conda/conda-meta/cudnn-9.1.0-0.json", "{}"},
    {"/opt/conda/conda-meta/state", "{}"},
    {"/opt/conda/etc/conda/activate.d/paths.sh", ""},
    {"/opt/conda/lib/libcudnn.so.9", ""},
    {"/opt/venv/pyvenv.cfg", ""},
    {"/opt/venv/lib/python3.11/site-packages/tensorflow/python/platform/build_info.py", ""},
    {"/var/lib/dpkg/info/libcudnn9.list", "/usr/lib/libcudnn.so.9\n"},
    {"/var/lib/dpkg/status", ""},
    {"/etc/ld.so.conf", ""},
    {"/etc/ld.so.preload", ""},
    {"/etc/passwd", "root:x:0:0::/root:/bin/sh\n"},
    {"/root/.condarc", ""},
    {"/root/.conda/environments.txt", ""},
    {"/proc/driver/nvidia/version", "NVRM version:  580.65.06 \n"},
    {"/proc/driver/nvidia/gpus/0000:01:00.0/information", "Model: NVIDIA H200\n"},
};

static struct overlay *holding(const char *path, struct bytes input)
{
    struct overlay *overlay = overlay_new(NULL);
    overlay_put_bytes(overlay, path, input.start, input.size);
    return overlay;
}

void fuzz_elf(struct bytes input)
{
    struct overlay *overlay = holding("/usr/lib/libcudnn.so.9", input);
    struct elf *elf = elf_of(tree_find(overlay_tree(overlay), "/usr/lib/libcudnn.so.9"));
    evidence_from_name_format(elf, 9);
    evidence_from_pair(elf, "nvrtcVersion", 13);
    evidence_from_getter(elf, "cudnnGetVersion", ENCODING_DECIMAL, 9);
    evidence_from_string(elf, "NCCL version *+cuda#.#", SIZE_MAX);
    fuzz_audit(overlay);
}

void fuzz_fatbin(struct bytes input)
{
    struct overlay *overlay = holding("/kernels.so", input);
    const struct device_code *code =
        fatbin_of(elf_of(tree_find(overlay_tree(overlay), "/kernels.so")));
    LIST_EACH(const struct device_target, target, &code->targets)
        if (!device_target_is_stray(code, target))
            device_target_name(target);
}

void fuzz_cache(struct bytes input)
{
    struct cache_entry_list entries = {0};
    cache_parse(input, &entries);
    LIST_EACH(const struct cache_entry, entry, &entries)
        text_format("%s %s", entry->name, entry->path);
}

struct overlay *fuzz_installation(struct bytes input)
{
    struct overlay *overlay = overlay_new(NULL);
    fuzz_put_files(overlay, installation, COUNT_OF(installation), input);
    return overlay;
}

void fuzz_metadata(struct bytes input)
{
    fuzz_audit(fuzz_installation(input));
}

void fuzz_yaml(struct bytes input)
{
    struct knowledge knowledge = {0};
    if (input.size && !schema_read(knowledge_sections, &knowledge, "input", input))
        knowledge_validate(&knowledge);
}
