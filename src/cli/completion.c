/* Completion scripts for bash, zsh and fish. */
#include "cli/generate.h"

#include "base/text.h"

#include <string.h>

enum value_kind { VALUE_NONE, VALUE_CHOICE, VALUE_DIRECTORY, VALUE_FILE, VALUE_OTHER };

/* An option as one command takes it. */
struct completion {
    const struct option_spec *option;
    enum value_kind kind;
    const char *choices; /* with spaces between them */
};
DECLARE_LIST(completion_list, struct completion);

static enum value_kind value_kind_of(const char *argument)
{
    if (!argument)
        return VALUE_NONE;
    if (strchr(argument, '|'))
        return VALUE_CHOICE;
    if (text_equal(argument, "DIR") || text_equal(argument, "ENVIRONMENT"))
        return VALUE_DIRECTORY;
    if (text_equal(argument, "FILE") || text_equal(argument, "TARGET"))
        return VALUE_FILE;
    return VALUE_OTHER;
}

static void add_options(struct completion_list *completions, const struct option_spec *options,
                        const struct command *command)
{
    for (; options && options->name; options++) {
        struct completion completion = {options, value_kind_of(options->argument)};
        if (command && text_equal(options->name, "format")) {
            completion.kind = VALUE_CHOICE;
            completion.choices = text_replace(command_formats(command), "|", " ");
        } else if (completion.kind == VALUE_CHOICE) {
            completion.choices = text_replace(options->argument, "|", " ");
        }
        list_add_copy(completions, &completion);
    }
}

/* With NULL, the options that may stand before the command. */
static struct completion_list completions_of(const struct command *command)
{
    struct completion_list completions = {0};
    if (command)
        add_options(&completions, command->options, command);
    add_options(&completions, shared_options, command);
    return completions;
}

static const char *command_names(void)
{
    struct string_list names = {0};
    LIST_EACH(const struct command, command, commands())
        list_add(&names, command->name);
    return text_join(&names, " ");
}

static const char *bash_action(const struct completion *completion)
{
    switch (completion->kind) {
    case VALUE_CHOICE:
        return text_format("_cudaudit_offer -W '%s'", completion->choices);
    case VALUE_DIRECTORY:
        return "_cudaudit_paths -d";
    case VALUE_FILE:
        return "_cudaudit_paths -f";
    default:
        return ":";
    }
}

/* Branches of a case statement on "COMMAND:PREVIOUS-WORD:WORD". */
static void print_bash_cases(FILE *out, const struct command *command)
{
    const char *name = command ? command->name : "";
    struct completion_list completions = completions_of(command);
    struct string_list options = {0};
    LIST_EACH(const struct completion, completion, &completions) {
        const char *option = text_format("--%s", completion->option->name);
        list_add(&options, option);
        if (completion->kind != VALUE_NONE)
            fprintf(out, "    %s:%s:*) %s ;;\n", name, option, bash_action(completion));
    }
    fprintf(out, "    %s:*:-*) _cudaudit_offer -W '%s' ;;\n", name, text_join(&options, " "));
}

void generate_bash_completion(FILE *out)
{
    fprintf(out,
            "# Completion of cudaudit for bash, from cudaudit --generate bash.\n"
            "_cudaudit_offer() { mapfile -t COMPREPLY < <(compgen \"$@\" -- \"$word\"); }\n"
            "_cudaudit_paths() { compopt -o filenames 2>/dev/null; _cudaudit_offer \"$1\"; }\n"
            "_cudaudit() {\n"
            "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}\n"
            "    local commands='%s' command='' each\n"
            "    COMPREPLY=()\n"
            "    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}\n"
            "    [[ $word != = ]] || word=''\n"
            "    for each in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
            "        [[ -z $command && \" $commands \" == *\" $each \"* ]] && command=$each\n"
            "    done\n"
            "    case $command:$before:$word in\n",
            command_names());
    print_bash_cases(out, NULL);
    LIST_EACH(const struct command, command, commands())
        print_bash_cases(out, command);
    fputs("    :*) _cudaudit_offer -W \"$commands\" ;;\n"
          "    *) _cudaudit_paths -f ;;\n"
          "    esac\n"
          "}\n"
          "complete -F _cudaudit cudaudit\n",
          out);
}

static const char *zsh_action(const struct completion *completion)
{
    switch (completion->kind) {
    case VALUE_CHOICE:
        return text_format("(%s)", completion->choices);
    case VALUE_DIRECTORY:
        return "_files -/";
    case VALUE_FILE:
        return "_files";
    default:
        return " ";
    }
}

/* An option in the form that _arguments takes. */
static const char *zsh_specification(const struct completion *completion)
{
    const struct option_spec *option = completion->option;
    const char *help = text_replace(option->help, "]", "\\]");
    if (completion->kind == VALUE_NONE)
        return text_format("*--%s[%s]", option->name, help);
    return text_format("*--%s=[%s]:%s:%s", option->name, help,
                       text_replace(option->argument, ":", "\\:"), zsh_action(completion));
}

static void print_zsh_options(FILE *out, const struct command *command)
{
    struct completion_list completions = completions_of(command);
    LIST_EACH(const struct completion, completion, &completions)
        fprintf(out, "        %s \\\n", text_shell_word(zsh_specification(completion)));
}

void generate_zsh_completion(FILE *out)
{
    fputs("#compdef cudaudit\n"
          "# Completion of cudaudit for zsh, from cudaudit --generate zsh.\n"
          "local curcontext=$curcontext state state_descr line\n"
          "local -A opt_args\n"
          "local -a commands=(\n",
          out);
    LIST_EACH(const struct command, command, commands()) {
        const char *entry = text_format("%s:%s", command->name, command->summary);
        fprintf(out, "    %s\n", text_shell_word(entry));
    }
    fputs(")\n_arguments -C \\\n", out);
    print_zsh_options(out, NULL);
    fputs("        '(-): :{_describe command commands}' '(-)*:: :->operands' && return\n"
          "[[ $state == operands ]] && case $words[1] in\n",
          out);
    LIST_EACH(const struct command, command, commands()) {
        fprintf(out, "%s)\n    _arguments \\\n", command->name);
        print_zsh_options(out, command);
        fputs("        '*:file:_files' ;;\n", out);
    }
    fputs("esac\n", out);
}

static const char *fish_action(const struct completion *completion)
{
    switch (completion->kind) {
    case VALUE_NONE:
        return "";
    case VALUE_CHOICE:
        return text_format(" -x -a '%s'", completion->choices);
    case VALUE_DIRECTORY:
        return " -x -a '(__fish_complete_directories)'";
    case VALUE_FILE:
        return " -r -F";
    default:
        return " -x";
    }
}

static void print_fish_options(FILE *out, const struct command *command, const char *condition)
{
    struct completion_list completions = completions_of(command);
    LIST_EACH(const struct completion, completion, &completions)
        fprintf(out, "complete -c cudaudit -n '%s' -l %s -d %s%s\n", condition,
                completion->option->name, text_shell_word(completion->option->help),
                fish_action(completion));
}

void generate_fish_completion(FILE *out)
{
    const char *no_command = text_format("not __fish_seen_subcommand_from %s", command_names());
    fputs("# Completion of cudaudit for fish, from cudaudit --generate fish.\n", out);
    print_fish_options(out, NULL, no_command);
    LIST_EACH(const struct command, command, commands()) {
        fprintf(out, "complete -c cudaudit -n '%s' -f -a %s -d %s\n", no_command, command->name,
                text_shell_word(command->summary));
        print_fish_options(out, command,
                           text_format("__fish_seen_subcommand_from %s", command->name));
    }
}
