/* Start-up files, kernels, units and modulefiles, and the edits that remedies make in them. */
#include "fuzz.h"

#include "base/memory.h"
#include "base/text.h"
#include "checks/assignment_edit.h"
#include "inventory/modules.h"

static const struct pair files[] = {
    {"/home/a/.profile", ""},
    {"/home/a/.local/share/jupyter/kernels/k/kernel.json", "{\"argv\": [\"/v/bin/python\"]}"},
    {"/etc/systemd/system/u.service", "[Service]\nEnvironmentFile=/e\nExecStart=/v/bin/python"},
    {"/e", ""},
    {"/etc/modulefiles/a/1", ""},
    {"/etc/environment", ""},
    {"/etc/passwd", "a:x:1000:1000::/home/a:/bin/bash\n"},
    {"/v/pyvenv.cfg", ""},
    {"/v/bin/python", ""},
    {"/v/lib/python3.11/site-packages/torch/version.py", "__version__ = '2.11.0'\ncuda = '13.0'\n"},
};

static void try_edits(const char *text)
{
    struct action change = {.variable = "LD_LIBRARY_PATH", .entry = "/a", .value = "/b"}, edit;
    for (int syntax = SYNTAX_SHELL; syntax <= SYNTAX_PLAIN; syntax++)
        for (int kind = ACTION_SET_VARIABLE; kind <= ACTION_DROP_ENTRY; kind++) {
            change.kind = (enum action_kind)kind;
            assignment_edit(&(struct assignment_file){text, (enum assignment_syntax)syntax}, 2,
                            &change, &edit);
        }
    kernel_add_variable(text, "A", "b", &edit);
}

void fuzz_launcher(struct bytes input)
{
    struct overlay *overlay = overlay_new(NULL);
    const char *path = fuzz_put_files(overlay, files, COUNT_OF(files), input);
    fuzz_audit(overlay);
    struct tree *tree = overlay_tree(overlay);
    char *loaded[] = {"LOADEDMODULES=a/1", "_LMFILES_=/etc/modulefiles/a/1",
                      "LD_LIBRARY_PATH=/opt/a/lib", NULL};
    struct variables variables = variables_from(loaded);
    struct inventory *inventory = inventory_new(tree, fuzz_knowledge(), &variables, false);
    modules_apply(inventory);
    module_with_library(inventory, "libcudart.so.13", "/");
    try_edits(text_or(tree_text(tree, path), ""));
}
