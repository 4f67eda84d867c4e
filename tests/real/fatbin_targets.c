/* Prints how many entries a file holds for each device target, for test_device_code.py. */
#include "elf/fatbin.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    struct file *file = argc == 2 ? tree_find(tree_of_host(), argv[1]) : NULL;
    if (!file) {
        fputs("usage: fatbin-targets FILE\n", stderr);
        return 2;
    }
    const struct device_code *code = fatbin_of(elf_of(file));
    LIST_EACH(const struct device_target, target, &code->targets)
        printf("%s %zu\n", device_target_name(target), target->entries);
    return code->damaged;
}
