#include "fuzz.h"

#include "base/memory.h"
#include "base/text.h"
#include "image/container.h"
#include "image/keeper.h"
#include "image/lzo.h"
#include "image/manifest.h"

#include <string.h>
#include <unistd.h>

static void read_files(struct file *directory, int depth)
{
    LIST_EACH(const struct directory_entry, entry, file_list(directory, NULL)) {
        struct file *file = file_find_entry(directory, entry->name);
        elf_has_magic(file);
        if (depth)
            read_files(file, depth - 1);
    }
}

static void audit(struct image *image)
{
    struct audit_options options = {.driver = "550.90.07"};
    options.container =
        container_new(image, fuzz_knowledge(), &(struct string_list){0}, &options.variables);
    read_files(image->tree->root, 3);
    fuzz_audit_with(image->tree, &options);
}

/* Archives, SIF and squashfs. */
void fuzz_image(struct bytes input)
{
    const char *error;
    int fd = fuzz_file_with(input);
    struct image *image =
        image_open(text_format("/proc/self/fd/%d", fd), NULL, fuzz_knowledge(), &error);
    if (image)
        audit(image);
    close(fd);
}

/* Digests stop most changes to an archive. So this takes a configuration, a NUL and a layer, which
 * it lays over itself. */
void fuzz_layer(struct bytes input)
{
    BUFFER(text);
    const char *error, *config_text = bytes_string(input, 0);
    buffer_add(&text, text_or(config_text, ""));
    const json_t *config = document_parse("config", &text, &error);
    struct archive_reader reader = {
        .fd = fuzz_file_with(bytes_part(input, strlen(text_or(config_text, "")) + 1, SIZE_MAX))};
    struct image_reading *reading = NEW(struct image_reading);
    struct blob blob = {.name = "layer"};
    struct stream bytes = stream_of_file(&reader);
    reading->knowledge = fuzz_knowledge();
    lseek(reader.fd, 0, SEEK_SET);
    layer_read(reading, &blob, &bytes);
    close(reader.fd);
    struct image *image = NEW(struct image);
    *image = (struct image){.source = "image", .format = "oci"};
    struct string_list digests = text_words("one two", " ");
    image_begin_files(image);
    image_configure(image, json_object_get(config, "config"));
    image_read_history(image, json_object_get(config, "history"), &digests);
    if (image_apply(image, reading, &blob.entries, 1) ||
        image_apply(image, reading, &blob.entries, 2))
        return;
    image_finish_files(image);
    audit(image);
}

/* As an LZO block, and as an ELF file to trim. */
void fuzz_block(struct bytes input)
{
    size_t size = 4096;
    AUTO_FREE uint8_t *plain = memory_resize(NULL, size);
    lzo1x_decompress_safe(input.start, input.size, plain, &size, NULL);
    struct map symbols = {0};
    map_put(&symbols, "cudnnGetVersion", &symbols);
    struct payload payload = {.size = input.size, .fd = fuzz_file_with(input)};
    elf_trim(&payload, &symbols);
    close(payload.fd);
}
