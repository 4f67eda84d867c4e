/* Remedies that choose another build of the consumer. */
#include "checks/remedies.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "knowledge/package_names.h"
#include "loader/search.h"

#include <string.h>

struct remedy *remedy_fitting_build(const struct check_context *check)
{
    const struct consumer *consumer = check->consumer;
    if (!consumer->framework)
        return NULL;
    struct machine_profile machine = profile_of(check->model, check->process);
    const struct release *own = framework_release(consumer->framework, consumer->number);
    struct advice advice = advice_best(check->knowledge, consumer->framework, own, &machine);
    if (!advice.build || advice.build == consumer->build)
        advice = advice_best(check->knowledge, consumer->framework, NULL, &machine);
    const char *command = advice.build == consumer->build ? NULL : advice_command(&advice);
    struct installer pip = installer_for(consumer->environment, MANAGER_PIP);
    struct remedy *remedy = remedy_install_command(command, NULL, &pip);
    /* pip treats another build of the same release as already installed, so force a reinstall. */
    if (remedy && remedy->actions.count && advice.release == own)
        list_first(&remedy->actions)->reinstalls = true;
    return remedy;
}

static bool build_uses(const struct knowledge *knowledge, const struct build *build,
                       const struct library_file *file)
{
    const struct library *front = knowledge_front(knowledge, file->library);
    struct version own = front->free_major ? file->version : soname_version(file->elf->soname);
    struct library_list libraries = build_libraries(knowledge, build);
    LIST_EACH(const struct library, library, &libraries)
        if (knowledge_front(knowledge, library) == front)
            return version_agrees(build_version(build, library->record.name), version_cut(own, 1));
    /* The build's CUDA stands for the libraries that come with the toolkit. */
    return text_matches_any(front->record.name,
                            knowledge_list(knowledge, LIST_TOOLKIT_LIBRARIES)) &&
           file->cuda.count && build_cuda(build).part[0] == file->cuda.part[0];
}

struct remedy *remedy_other_build(const struct check_context *check,
                                  const struct library_file *present)
{
    const struct consumer *consumer = check->consumer;
    struct advice older = {0}, newer = {0};
    for (size_t i = 0; consumer->framework && i < consumer->framework->releases.count; i++) {
        const struct release *release = consumer->framework->releases.items[i];
        LIST_EACH(const struct build, build, &release->builds) {
            bool is_newer = version_compare(release_oldest(release), consumer->number) > 0;
            struct advice *side = is_newer ? &newer : &older;
            if (build_uses(check->knowledge, build, present) &&
                (!side->build || (version_compare(release_oldest(release),
                                                  release_oldest(side->release)) < 0) == is_newer))
                *side = (struct advice){consumer->framework, release, build, FIT_FULLY};
        }
    }
    const char *name =
        text_or(consumer->framework ? consumer->framework->title : NULL, consumer->name);
    const char *label =
        present->version_text ? library_label(check->knowledge, present) : present->elf->soname;
    if (older.build) {
        bool steps_back = !range_admits(older.release->versions, consumer->number) ||
                          version_compare(build_cuda(older.build), consumer->cuda) < 0;
        return remedy_by_hand("%s the %s %s built for CUDA %s and %s",
                              steps_back ? "downgrade to" : "use", name,
                              version_text(release_newest(older.release)),
                              version_text(build_cuda(older.build)), label);
    }
    if (newer.build)
        return remedy_by_hand("upgrade to %s %s or later, which works with %s", name,
                              version_text(release_oldest(newer.release)), label);
    return remedy_by_hand("use a build of %s made for %s", name, label);
}
