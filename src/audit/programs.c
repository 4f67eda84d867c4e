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
    /* These files were asked for, even where a search has come across them. */
    LIST_EACH(struct consumer, consumer, &model->inventory->consumers)
        if (consumer->is_found &&
            list_has(files, tree_find(model->inventory->tree, consumer->location))) {
            consumer->named = true;
            consumer->is_found = consumer->is_plugin = consumer->may_have_launcher = false;
        }
    LIST_EACH(const char, path, &entries) {
        struct file *file = tree_find(model->inventory->tree, path);
        /* A Python package's files are loaded as its Python code says. */
        if (!map_get(&loaded, file_identity(file)) && !lies_in_toolkit(file) &&
            !strstr(path, "-packages/"))
            inventory_add_target(model->inventory, path);
    }
    model_build_processes_from(model, first);
}

bool consumer_may_be_loaded_by_others(const struct consumer *consumer)
{
    return consumer->is_found && consumer->is_plugin;
}

void model_add_plugins(struct model *model, bool traced)
{
    struct consumer_list plugins = {0};
    LIST_EACH(struct consumer, consumer, &model->inventory->consumers)
        if (consumer_may_be_loaded_by_others(consumer))
            list_add(&plugins, consumer);
    if (!plugins.count)
        return;
    struct map loaded = model_loaded_files(model);
    LIST_EACH(struct consumer, plugin, &plugins) {
        if (map_get(&loaded, file_identity(tree_find(model->inventory->tree, plugin->location))))
            list_remove(&model->inventory->consumers, plugin);
        else
            list_add(&model->processes, process_build(model->system, plugin, traced));
        elf_release_mappings();
    }
}

void model_drop_bare_libraries(struct model *model)
{
    struct map with_programs = {0};
    struct process_list kept = {0};
    LIST_EACH(const struct consumer, consumer, &model->inventory->consumers)
        if (consumer->kind == CONSUMER_PROGRAM && consumer->is_found && consumer->environment)
            map_put(&with_programs, consumer->environment->prefix->path, consumer);
    LIST_EACH(struct process, process, &model->processes) {
        const struct consumer *consumer = process->consumer;
        if (consumer->kind == CONSUMER_DIRECTORY && !consumer->unknown &&
            map_get(&with_programs, consumer->location))
            list_remove(&model->inventory->consumers, consumer);
        else
            list_add(&kept, process);
    }
    model->processes = kept;
}
