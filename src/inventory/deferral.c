/* An inventory holds only so many environments. The rest are left for audits of their own. */
#include "inventory/environment.h"

bool inventory_defers(struct inventory *inventory, struct file *prefix)
{
    if (map_get(&inventory->deferred_by_path, prefix->path))
        return true;
    /* A prefix such as /usr/local also holds what all programs use, so it is never left out. */
    if (inventory->environments.count < inventory->most_environments ||
        map_get(&inventory->prefix_by_path, prefix->path) ||
        !directory_is_private_environment(prefix))
        return false;
    map_put(&inventory->deferred_by_path, prefix->path, prefix);
    list_add(&inventory->deferred, prefix->path);
    return true;
}
