#include "audit/programs.h"

#include "base/text.h"
#include "loader/consumer_process.h"

#include <string.h>

void model_build_processes_from(struct model *model, size_t first_consumer)
{
    const struct consumer_list *consumers = &model->inventory->consumers;
    for (size_t i = first_consumer; i < consumers->count; i++) {
        list_add(&model->processes, process_build(model->system, consumers->items[i], false));
        elf_release_mappings();
    }
}

/* A toolkit's own tools expect launchers that set their paths. */
static bool lies_in_toolkit(struct file *file)
{
    for (struct file *at = file->parent; at->parent != at->parent->parent; at = at->parent)
        if (file_find(at, "bin/nvcc") && file_find(at, "nvvm"))
            return true;
    return false;
}

struct map model_loaded_files(const struct model *model)
{
    struct map loaded = {0};
    LIST_EACH(const struct process, process, &model->processes)
        LIST_EACH(const struct object, object, &process->objects)
            if (object->file && process->consumer->kind != CONSUMER_SYSTEM)
                map_put(&loaded, file_identity(object->file), object);
    return loaded;
}

void model_add_programs(struct model *model, const struct file_list *files)
{
    struct string_list none = {0}, entries = cuda_entry_files(model->inventory, files, &none);
    struct map loaded = model_loaded_files(model);
    size_t first = model->inventory->consumers.count;
    LIST_EACH(const char, path, &entries) {
        struct file *file = tree_find(model->inventory->tree, path);
        /* A Python package's files are loaded as its Python code says. */
        if (!map_get(&loaded, file_identity(file)) && !lies_in_toolkit(file) &&
            !strstr(path, "-packages/"))
            inventory_add_target(model->inventory, path);
    }
    model_build_processes_from(model, first);
}

void model_add_installed_programs(struct model *model)
{
    struct inventory *inventory = model->inventory;
    struct file_list files = {0};
    struct string_list paths = inventory_places(inventory, LIST_PROGRAM_DIRECTORIES);
    LIST_EACH(const char, path, &paths) {
        struct file *directory = tree_find_directory(inventory->tree, path);
        LIST_EACH(const struct directory_entry, entry, file_list(directory, NULL)) {
            struct file *file = file_find_entry(directory, entry->name);
            if (file_is(file, FILE_REGULAR) && elf_has_magic(file) && elf_is_sound(elf_of(file)))
                list_add(&files, file);
            elf_release_mappings();
        }
    }
    model_add_programs(model, &files);
}
