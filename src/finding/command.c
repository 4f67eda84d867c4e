/* Actions as shell commands and as plain words. All quoting of remedies happens here. */
#include "finding/action.h"

#include "base/text.h"

static const char *quoted(const struct string_list *words)
{
    struct string_list all = {0};
    LIST_EACH(const char, word, words)
        list_add(&all, text_shell_word(word));
    return text_join(&all, " ");
}

static void add_words(struct string_list *words, const char *constant)
{
    struct string_list more = text_words(constant, " ");
    list_add_all(words, &more);
}

static void add_pip(struct string_list *words, const struct action *action)
{
    const struct installer *installer = &action->installer;
    const char *verb = action->kind == ACTION_INSTALL ? "install" : "uninstall";
    if (!installer->place) {
        add_words(words, text_format("pip %s", verb));
    } else if (installer->is_uv) {
        add_words(words, text_format("uv pip %s --python", verb));
        list_add(words, installer->place);
    } else {
        list_add(words, installer->place);
        add_words(words, text_format("-m pip %s", verb));
    }
    if (action->reinstalls)
        list_add(words, "--force-reinstall");
}

static void add_conda(struct string_list *words, const struct action *action)
{
    add_words(words, action->kind == ACTION_INSTALL ? "conda install" : "conda remove");
    if (action->installer.place) {
        list_add(words, "-p");
        list_add(words, action->installer.place);
    }
    if (action->reinstalls)
        list_add(words, "--force-reinstall");
}

static const char *system_command(const struct action *action)
{
    static const struct {
        const char *install, *reinstall, *uninstall;
    } commands[] = {
        [MANAGER_DPKG] = {"apt-get install", "apt-get install --reinstall", "apt-get remove"},
        [MANAGER_PACMAN] = {"pacman -S", "pacman -S", "pacman -R"},
        [MANAGER_RPM] = {"dnf install", "dnf reinstall", "dnf remove"},
    };
    enum manager manager = action->installer.manager;
    if (action->kind == ACTION_UNINSTALL)
        return commands[manager].uninstall;
    return action->reinstalls ? commands[manager].reinstall : commands[manager].install;
}

static const char *package_command(const struct action *action)
{
    struct string_list words = {0};
    if (action->installer.manager == MANAGER_PIP)
        add_pip(&words, action);
    else if (action->installer.manager == MANAGER_CONDA)
        add_conda(&words, action);
    else
        add_words(&words, text_format("sudo %s", system_command(action)));
    list_add_all(&words, &action->options);
    list_add_all(&words, &action->packages);
    return quoted(&words);
}

static const char *assignment(const char *variable, const char *value)
{
    return text_format("export %s=%s", text_shell_word(variable), text_shell_word(value));
}

static const char *variable_command(const struct action *action)
{
    const char *name = text_shell_word(action->variable);
    if (action->kind == ACTION_PREPEND_ENTRY)
        return text_format("%s\"${%s:+:$%s}\"", assignment(action->variable, action->entry), name,
                           name);
    if (action->kind == ACTION_DROP_ENTRY && !action->value)
        return NULL;
    if (action->kind == ACTION_UNSET_VARIABLE ||
        (action->kind == ACTION_DROP_ENTRY && !*action->value))
        return text_format("unset %s", name);
    return assignment(action->variable, action->value);
}

const char *action_command(const struct action *action)
{
    const char *sudo = action->as_root ? "sudo " : "";
    switch (action->kind) {
    case ACTION_LINK:
        return text_format("%sln -sfn %s%s %s", sudo, *action->target == '-' ? "-- " : "",
                           text_shell_word(action->target), text_shell_word(action->path));
    case ACTION_REMOVE:
        return text_format("%srm %s", sudo, text_shell_word(action->path));
    case ACTION_WRITE:
        return NULL;
    case ACTION_LDCONFIG:
        return "sudo ldconfig";
    case ACTION_INSTALL:
    case ACTION_UNINSTALL:
        return package_command(action);
    case ACTION_RUN:
        return text_format("%s%s", sudo, quoted(&action->arguments));
    case ACTION_SHELL_LINE:
        return action->value;
    default:
        return variable_command(action);
    }
}

const char *action_summary(const struct action *action)
{
    switch (action->kind) {
    case ACTION_LINK:
        return text_format("link %s to %s", text_shell_word(action->path),
                           text_shell_word(action->target));
    case ACTION_REMOVE:
        return text_format("remove %s", text_shell_word(action->path));
    case ACTION_WRITE:
        return text_format("write %s", text_shell_word(action->path));
    case ACTION_LDCONFIG:
        return "refresh the loader's cache";
    case ACTION_SET_VARIABLE:
        return text_format("set %s", action->variable);
    case ACTION_UNSET_VARIABLE:
        return text_format("unset %s", action->variable);
    case ACTION_PREPEND_ENTRY:
        return text_format("put %s first on %s", text_shell_word(action->entry), action->variable);
    case ACTION_DROP_ENTRY:
        return text_format("take %s out of %s",
                           *action->entry ? text_shell_word(action->entry) : "the empty entry",
                           action->variable);
    case ACTION_INSTALL:
        return text_format("%s %s", action->reinstalls ? "reinstall" : "install",
                           quoted(&action->packages));
    case ACTION_UNINSTALL:
        return text_format("uninstall %s", quoted(&action->packages));
    default:
        return text_format("run `%s`", action_command(action));
    }
}
