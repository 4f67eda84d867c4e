/* An install or uninstall in the words of each tool. An action's options are pip's or conda's. */
#include "finding/action.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

static void add_words(struct string_list *words, const char *constant)
{
    struct string_list more = text_words(constant, " ");
    list_add_all(words, &more);
}

static void add_option(struct string_list *words, const char *option, const char *value)
{
    list_add(words, option);
    list_add(words, value);
}

static void add_names(struct string_list *words, const char *option, const struct action *action)
{
    LIST_EACH(const char, requirement, &action->packages) {
        if (option)
            list_add(words, option);
        list_add(words, requirement_name(requirement));
    }
}

static void add_requirements(struct string_list *words, const struct action *action)
{
    const char *first = list_first(&action->packages);
    if (action->build)
        list_add(words, text_format("%s=%s", first, action->build));
    else if (action->origin)
        list_add(words, text_format("%s @ %s", requirement_name(first), action->origin));
    else
        list_add_all(words, &action->packages);
}

static const char *verb_of(const struct action *action, const char *install, const char *uninstall)
{
    return action->kind == ACTION_INSTALL ? install : uninstall;
}

static void add_options_and_requirements(struct string_list *words, const struct action *action)
{
    bool is_uv = action->installer.frontend == FRONTEND_UV_PIP;
    if (action->reinstalls && is_uv && !list_has_text(&action->options, "--no-deps"))
        add_names(words, "--reinstall-package", action);
    else if (action->reinstalls)
        list_add(words, "--force-reinstall");
    list_add_all(words, &action->options);
    add_requirements(words, action);
}

static void add_pip(struct string_list *words, const struct action *action)
{
    const struct installer *installer = &action->installer;
    const char *verb = verb_of(action, "install", "uninstall");
    if (!installer->place) {
        list_add(words, "pip");
        list_add(words, verb);
    } else if (installer->frontend == FRONTEND_UV_PIP) {
        list_add(words, text_or(installer->program, "uv"));
        add_words(words, text_format("pip %s", verb));
        add_option(words, "--python", installer->place);
        /* uv takes a name only from the first index that has it, and torch's index holds outdated
         * copies of common dependencies. This makes it choose as pip does. */
        if (list_has_text(&action->options, "--extra-index-url") &&
            !list_has_text(&action->options, "--no-deps"))
            add_option(words, "--index-strategy", "unsafe-best-match");
    } else if (installer->frontend == FRONTEND_OUTER_PIP) {
        list_add(words, installer->program);
        add_option(words, "--python", installer->place);
        list_add(words, verb);
    } else {
        list_add(words, installer->place);
        add_words(words, text_format("-m pip %s", verb));
    }
    add_options_and_requirements(words, action);
    /* pip removes only what is named, and would take the next pasted line for its answer. */
    if (action->kind == ACTION_UNINSTALL && installer->frontend != FRONTEND_UV_PIP)
        list_add(words, "--yes");
}

static void add_uv_project(struct string_list *words, const struct action *action)
{
    const struct installer *installer = &action->installer;
    const char *index = action_index(action);
    list_add(words, text_or(installer->program, "uv"));
    /* An exact sync would remove what the project's extras installed. */
    add_words(words, installer->follows_lock ? "sync --inexact" : verb_of(action, "add", "remove"));
    add_option(words, "--project", installer->project);
    if (action->reinstalls)
        add_names(words, "--reinstall-package", action);
    if (list_has_text(&action->options, "--no-build-isolation"))
        add_names(words, "--no-build-isolation-package", action);
    if (list_has_text(&action->options, "--no-binary"))
        add_names(words, "--no-binary-package", action);
    if (list_has_text(&action->options, "--no-cache-dir"))
        list_add(words, "--no-cache");
    if (installer->follows_lock)
        return;
    if (list_has_text(&action->options, "--upgrade"))
        add_names(words, "--upgrade-package", action);
    /* With a name, the index is recorded as the source of these packages. */
    if (index)
        add_option(words, "--index", text_format("%s=%s", path_name(path_tidy(index)), index));
    add_requirements(words, action);
}

static void add_poetry(struct string_list *words, const struct action *action)
{
    list_add(words, text_or(action->installer.program, "poetry"));
    add_option(words, "-C", action->installer.project);
    list_add(words, verb_of(action, "add", "remove"));
    add_requirements(words, action);
}

static void add_conda(struct string_list *words, const struct action *action)
{
    list_add(words, text_or(action->installer.program, "conda"));
    list_add(words, verb_of(action, "install", "remove"));
    if (action->installer.place)
        add_option(words, "-p", action->installer.place);
    add_options_and_requirements(words, action);
}

static void add_pixi(struct string_list *words, const struct action *action)
{
    const struct installer *installer = &action->installer;
    list_add(words, text_or(installer->program, "pixi"));
    list_add(words, installer->follows_lock ? "reinstall" : verb_of(action, "add", "remove"));
    add_option(words, "--manifest-path", installer->project);
    if (installer->follows_lock) {
        add_option(words, "--environment", installer->environment);
        add_names(words, NULL, action);
        return;
    }
    if (installer->manager == MANAGER_PIP)
        list_add(words, "--pypi");
    add_requirements(words, action);
}

static void add_pixi_global(struct string_list *words, const struct action *action)
{
    list_add(words, text_or(action->installer.program, "pixi"));
    list_add(words, "global");
    if (action->reinstalls)
        add_words(words, "install --force-reinstall");
    else
        list_add(words, verb_of(action, "add", "remove"));
    add_option(words, "--environment", action->installer.environment);
    if (action->reinstalls)
        add_names(words, NULL, action);
    else
        add_requirements(words, action);
}

static void add_system(struct string_list *words, const struct action *action)
{
    static const struct {
        const char *install, *reinstall, *uninstall;
    } commands[] = {
        [MANAGER_DPKG] = {"apt-get install", "apt-get install --reinstall", "apt-get remove"},
        [MANAGER_PACMAN] = {"pacman -S", "pacman -S", "pacman -R"},
        [MANAGER_RPM] = {"dnf install", "dnf reinstall", "dnf remove"},
    };
    enum manager manager = action->installer.manager;
    const char *install = commands[manager].install;
    if (action->reinstalls)
        install = commands[manager].reinstall;
    struct string_list command =
        text_words(verb_of(action, install, commands[manager].uninstall), " ");
    if (action->reinstalls && text_equal(action->installer.program, "zypper"))
        command = text_words("zypper install --force", " ");
    if (action->installer.program)
        command.items[0] = action->installer.program;
    list_add_all(words, &command);
    list_add_all(words, &action->options);
    list_add_all(words, &action->packages);
}

struct string_list action_package_words(const struct action *action)
{
    struct string_list words = {0};
    const struct installer *installer = &action->installer;
    if (installer->frontend == FRONTEND_UV_PROJECT)
        add_uv_project(&words, action);
    else if (installer->frontend == FRONTEND_POETRY)
        add_poetry(&words, action);
    else if (installer->frontend == FRONTEND_PIXI)
        add_pixi(&words, action);
    else if (installer->frontend == FRONTEND_PIXI_GLOBAL)
        add_pixi_global(&words, action);
    else if (installer->manager == MANAGER_PIP)
        add_pip(&words, action);
    else if (installer->manager == MANAGER_CONDA)
        add_conda(&words, action);
    else
        add_system(&words, action);
    return words;
}
