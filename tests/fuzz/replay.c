/* Feeds files to a target without libFuzzer, so that any compiler can replay a corpus. */
#include "fuzz.h"

#include <stdio.h>

int main(int count, char **arguments)
{
    for (int i = 1; i < count; i++) {
        BUFFER(content);
        if (file_read(tree_find(tree_of_host(), arguments[i]), SIZE_MAX, &content) != 0)
            return 2;
        printf("%s\n", arguments[i]);
        fflush(stdout);
        LLVMFuzzerTestOneInput((const uint8_t *)content.bytes, content.length);
    }
    return 0;
}
