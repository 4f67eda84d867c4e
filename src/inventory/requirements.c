#include "inventory/requirements.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "inventory/markers.h"

#include <errno.h>
#include <string.h>

/* The fields come first, though a whole licence may stand among them. */
enum { FIELDS_REACH = 256 * 1024 };

/* A distribution's Requires-Dist lines, and which of them are in force so far. */
struct declarations {
    struct package *package;
    struct string_list pending, extras;
};
DECLARE_LIST(declarations_list, struct declarations);

struct resolver {
    struct requirements *requirements;
    struct pair_list marker_values;
    struct map by_name; /* struct declarations */
};

static void *parse_requires_dist(struct file *metadata)
{
    static const char field[] = "\nRequires-Dist:";
    BUFFER(content);
    if ((errno = file_read_as(metadata, TEXT_PYTHON, FIELDS_REACH, &content)))
        return NULL;
    struct string_list *lines = NEW(struct string_list);
    const char *at = buffer_text(&content), *body = strstr(at, "\n\n");
    while ((at = strstr(at, field)) && (!body || at < body)) {
        at += strlen(field);
        at += strspn(at, " \t");
        list_add(lines, text_slice(at, strcspn(at, "\n")));
    }
    return lines;
}

/* The list is the cache's, and must not be added to. */
static struct string_list read_requires_dist(struct inventory *inventory,
                                             const struct package *package)
{
    const struct string_list *lines =
        file_parsed(tree_find(inventory->tree, path_join(package->record, "METADATA")),
                    "Requires-Dist", parse_requires_dist);
    return lines ? *lines : (struct string_list){0};
}

static void activate_extra(struct resolver *resolver, struct declarations *declarations,
                           const char *extra);

static const char NAME_ENDS[] = " \t<>=!~([@";

static struct requirement *parse_requirement(struct resolver *resolver, struct package *from,
                                             const char *line)
{
    const char *text = text_trim(text_slice(line, strcspn(line, ";")));
    struct requirement *requirement = NEW(struct requirement);
    *requirement = (struct requirement){
        from, distribution_name(text_slice(text, strcspn(text, NAME_ENDS))), text};
    struct declarations *target = map_get(&resolver->by_name, requirement->name);
    requirement->installed = target ? target->package : NULL;
    return requirement;
}

static void add_requirement(struct resolver *resolver, struct package *from, const char *line)
{
    struct requirement *requirement = parse_requirement(resolver, from, line);
    struct declarations *target = map_get(&resolver->by_name, requirement->name);
    const char *text = requirement->text;
    size_t length = strcspn(text, NAME_ENDS);

    if (requirement->installed != from) {
        struct requirements *requirements = resolver->requirements;
        struct requirement_list *alike = map_get(&requirements->by_name, requirement->name);
        if (!alike)
            map_put(&requirements->by_name, requirement->name,
                    alike = NEW(struct requirement_list));
        list_add(alike, requirement);
        list_add(&requirements->all, requirement);
    }
    const char *bracket = text_after(text + length + strspn(text + length, " "), "[");
    struct string_list extras =
        text_words(bracket ? text_slice(bracket, strcspn(bracket, "]")) : NULL, ", ");
    LIST_EACH(const char, extra, &extras)
        if (target)
            activate_extra(resolver, target, extra);
}

/* The empty extra stands for the plain installation. */
static void activate_extra(struct resolver *resolver, struct declarations *declarations,
                           const char *extra)
{
    if (!list_add_text_once(&declarations->extras, extra))
        return;
    struct pair_list values = pairs_copy(&resolver->marker_values);
    pairs_set(&values, "extra", extra);
    struct string_list lines = declarations->pending, active = {0};
    declarations->pending = (struct string_list){0};
    LIST_EACH(const char, line, &lines) {
        bool applies = !marker_of(line) || marker_evaluate(marker_of(line), &values) == MARKER_TRUE;
        list_add(applies ? &active : &declarations->pending, line);
    }
    LIST_EACH(const char, line, &active)
        add_requirement(resolver, declarations->package, line);
}

static const char *machine_of(struct inventory *inventory, const struct environment *environment)
{
    struct file *interpreter =
        environment->interpreter ? tree_find(inventory->tree, environment->interpreter) : NULL;
    return interpreter && elf_of(interpreter)->has_header ? elf_machine_name(elf_of(interpreter))
                                                          : NULL;
}

const struct requirements *environment_requirements(struct inventory *inventory,
                                                    struct environment *environment)
{
    if (environment->requirements)
        return environment->requirements;
    struct resolver resolver = {
        NEW(struct requirements),
        marker_values(environment->python, machine_of(inventory, environment))};
    struct declarations_list all = {0};
    LIST_EACH(const struct site, site, &environment->sites)
        LIST_EACH(struct package, package, &site->distributions) {
            if (map_get(&resolver.by_name, package->name))
                continue;
            struct declarations declarations = {package, read_requires_dist(inventory, package)};
            list_add_copy(&all, &declarations);
            map_put(&resolver.by_name, package->name, list_last(&all));
        }
    LIST_EACH(struct declarations, declarations, &all)
        activate_extra(&resolver, declarations, "");
    LIST_EACH(const struct declarations, declarations, &all)
        LIST_EACH(const char, line, &declarations->pending) {
            const struct requirement *requirement =
                parse_requirement(&resolver, declarations->package, line);
            if (requirement->installed && requirement->installed != requirement->from)
                list_add(&resolver.requirements->of_other_extras, requirement);
        }
    return environment->requirements = resolver.requirements;
}

struct requirement_list requirements_on(const struct requirements *requirements,
                                        const struct package *package)
{
    const struct requirement_list *found =
        package ? map_get(&requirements->by_name, package->name) : NULL;
    return found ? *found : (struct requirement_list){0};
}

bool requirement_is_met(const struct requirement *requirement)
{
    struct relation_list relations = {0};
    if (!requirement->installed)
        return false;
    relations_add(&relations, FORMAT_WHEEL, requirement->text, DEPENDENCY_REQUIRED);
    const char *version = requirement->installed->version;
    return !relations.count || !version_parse(version).count ||
           relation_admits(list_first(&relations), version);
}

bool environment_lacks_wheel_of(struct inventory *inventory, struct environment *environment,
                                const struct library *library)
{
    const struct library *front = knowledge_front(inventory->knowledge, library);
    LIST_EACH(const struct requirement, requirement,
              &environment_requirements(inventory, environment)->all)
        if (!requirement->installed && text_matches_any(requirement->name, &front->owners))
            return true;
    return false;
}
