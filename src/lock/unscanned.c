/* A project's directory often has a lock file and no environment yet. */
#include "lock/scan.h"

#include "base/path.h"
#include "base/text.h"

static bool holds_a_consumer(const struct inventory *inventory, const struct file *directory)
{
    LIST_EACH(const struct consumer, consumer, &inventory->consumers)
        if (path_within(consumer->location, directory->path))
            return true;
    return false;
}

void locks_note_unscanned(struct inventory *inventory, const struct audit_options *audit)
{
    LIST_EACH(const char, target, &inventory->targets) {
        struct file *directory = tree_find_directory(inventory->tree, target);
        if (!directory || inventory->deferred.count || holds_a_consumer(inventory, directory))
            continue;
        LIST_EACH(const struct directory_entry, entry, file_list(directory, NULL)) {
            struct string_list lock = list_of_text(path_join(target, entry->name));
            if (lock_has_usual_name(list_first(&lock)))
                inventory_note(inventory, list_first(&lock),
                               "a list of packages, which is judged only when named: `%s`",
                               own_command_line("scan", &lock, &audit->repeated));
        }
    }
}
