# Makes completions, or fills in the manual page, from `cudaudit --help` followed by each command's.
# Usage: awk -v form=bash|zsh|fish|manual [-v template=FILE] -f from-help.awk HELP
#
# Option N has an owner (a command, or "" for the general help), a name, an argument and a text.

/^Usage: / {
    command = $3 == "COMMAND" ? "" : $3
    if (command != "") {
        commands[++command_count] = command
        usage[command] = substr($0, length("Usage: cudaudit " command " ") + 1)
    }
    section = "summary"
    next
}
/^$/ { section = ""; next }
/^[A-Z][a-z ]*:$/ { section = $0; next }
section == "summary" { summary[command] = joined(summary[command], $0); next }
section ~ /ptions:$/ && /^  --/ {
    owner[++count] = command
    shared[count] = section == "Shared options:"
    line = substr($0, 5)
    match(line, /  +/)
    text[count] = substr(line, RSTART + RLENGTH)
    split(substr(line, 1, RSTART - 1), words, " ")
    name[count] = words[1]
    argument[count] = words[2]
    next
}
section ~ /ptions:$/ { sub(/^ +/, ""); text[count] = joined(text[count], $0) }

END {
    if (form == "bash") bash()
    else if (form == "zsh") zsh()
    else if (form == "fish") fish()
    else manual()
}

function joined(left, right) { return left == "" ? right : left " " right }

# gsub's treatment of backslashes differs between awks.
function escaped(value, special, prefix,    at, result, character) {
    for (at = 1; at <= length(value); at++) {
        character = substr(value, at, 1)
        result = result (index(special, character) ? prefix : "") character
    }
    return result
}

function quoted(value) { return "'" escaped(value, "'", "'\\'") "'" }

function choices(n,    list) {
    list = name[n] == "format" && owner[n] != "" ? text[n] : argument[n] ~ /\|/ ? argument[n] : ""
    gsub(/, |\|/, " ", list)
    return list
}

function value_kind(n) {
    if (argument[n] == "") return "flag"
    if (choices(n) != "") return "choice"
    if (argument[n] == "DIR") return "directory"
    return argument[n] ~ /^(TARGET|FILE|PATH)/ ? "file" : "other"
}

function command_names(    c, list) {
    for (c = 1; c <= command_count; c++)
        list = joined(list, commands[c])
    return list
}

function bash_reply(n,    kind) {
    kind = value_kind(n)
    if (kind == "choice") return "_cudaudit_offer -W " quoted(choices(n))
    if (kind == "other") return ":"
    return "compopt -o filenames 2>/dev/null; _cudaudit_offer " (kind == "file" ? "-f" : "-d")
}

function bash(    n, c, list) {
    print "# Completion of cudaudit for bash, made from its --help."
    print "_cudaudit_offer() { mapfile -t COMPREPLY < <(compgen \"$@\" -- \"$word\"); }"
    print "_cudaudit() {"
    print "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command='' each"
    print "    COMPREPLY=()"
    print "    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}"
    print "    [[ $word != = ]] || word=''"
    print "    for each in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do"
    print "        [[ -z $command && ' " command_names() " ' == *\" $each \"* ]] && command=$each"
    print "    done"
    print "    case $command:$before in"
    for (n = 1; n <= count; n++) {
        list[owner[n]] = joined(list[owner[n]], "--" name[n])
        if (argument[n] != "" && (owner[n] == "" || !shared[n] || name[n] == "format"))
            cases = "    " (owner[n] == "" ? "*" : owner[n]) ":--" name[n] ") " bash_reply(n) \
                "; return ;;\n" cases
    }
    printf "%s    esac\n    case $command:$word in\n", cases
    for (c = 0; c <= command_count; c++)
        print "    " commands[c] ":-*) _cudaudit_offer -W " quoted(list[commands[c]]) " ;;"
    print "    :*) _cudaudit_offer -W " quoted(command_names()) " ;;"
    print "    *) compopt -o filenames 2>/dev/null; _cudaudit_offer -f ;;"
    print "    esac\n}\ncomplete -F _cudaudit cudaudit"
}

function zsh_options(of,    n, kind, action) {
    for (n = 1; n <= count; n++) {
        if (owner[n] != of) continue
        kind = value_kind(n)
        action = kind == "choice" ? "(" choices(n) ")" : kind == "file" ? "_files" : \
            kind == "directory" ? "_files -/" : " "
        print "        " quoted("*--" name[n] (kind == "flag" ? "" : "=") "[" \
            escaped(text[n], "[]\\", "\\") "]" \
            (kind == "flag" ? "" : ":" escaped(argument[n], ":", "\\") ":" action)) " \\"
    }
}

function zsh(    c) {
    print "#compdef cudaudit\n# Completion of cudaudit for zsh, made from its --help."
    print "local curcontext=$curcontext state state_descr line\nlocal -A opt_args\nlocal -a commands=("
    for (c = 1; c <= command_count; c++)
        print "    " quoted(commands[c] ":" summary[commands[c]])
    print ")\n_arguments -C \\"
    zsh_options("")
    print "        '(-): :{_describe command commands}' '(-)*:: :->operands' && return"
    print "[[ $state == operands ]] && case $words[1] in"
    for (c = 1; c <= command_count; c++) {
        print commands[c] ")\n    _arguments \\"
        zsh_options(commands[c])
        print "        '*:file:_files' ;;"
    }
    print "esac"
}

function fish(    c, n, kind, first) {
    print "# Completion of cudaudit for fish, made from its --help."
    first = quoted("not __fish_seen_subcommand_from " command_names())
    for (c = 1; c <= command_count; c++)
        print "complete -c cudaudit -n " first " -f -a " commands[c] " -d " quoted(summary[commands[c]])
    for (n = 1; n <= count; n++) {
        kind = value_kind(n)
        print "complete -c cudaudit -n " \
            (owner[n] == "" ? first : quoted("__fish_seen_subcommand_from " owner[n])) \
            " -l " name[n] " -d " quoted(text[n]) \
            (kind == "flag" ? "" : kind == "file" ? " -r -F" : " -x") \
            (kind == "choice" ? " -a " quoted(choices(n)) : "") \
            (kind == "directory" ? " -a '(__fish_complete_directories)'" : "")
    }
}

function literal(value) { return escaped(value, "*_\\", "\\") }

function sentence(value) {
    value = literal(toupper(substr(value, 1, 1)) substr(value, 2))
    return (value ~ /^[-.[|#;]/ ? "\\" : "") value (value ~ /\.$/ ? "" : ".")
}

function manual_options(of,    n) {
    for (n = 1; n <= count; n++) {
        if (owner[n] != of || (of != "" && shared[n] && name[n] != "format")) continue
        if (of != "" && shared[n])
            print "*--format* _FORMAT_\n\tOne of " text[n] ".\n"
        else
            print "*--" name[n] "*" (argument[n] == "" ? "" : " _" literal(argument[n]) "_") \
                "\n\t" sentence(text[n]) "\n"
    }
}

function manual(    line, c) {
    while ((getline line < template) > 0) {
        if (line == "@SHARED_OPTIONS@")
            manual_options("")
        else if (line != "@COMMANDS@")
            print line
        for (c = 1; line == "@COMMANDS@" && c <= command_count; c++) {
            print "## " commands[c] " " usage[commands[c]] "\n\n" sentence(summary[commands[c]]) "\n"
            manual_options(commands[c])
        }
    }
}
