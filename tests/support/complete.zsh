# Prints what a real zsh offers for a line. Usage: complete.zsh FUNCTION_DIRECTORY LINE
zmodload zsh/zpty
zpty shell zsh -fi
zpty -w shell "fpath=(${(q)1} /usr/share/zsh/functions/Completion{,/Base,/Unix}(N) \$fpath[-1])
autoload -U compinit; compinit -uD; bindkey -e; bindkey '^I' complete-word
compadd() {
    local -a hits
    (( \${@[(I)-[ADO]]} )) && { builtin compadd \"\$@\"; return }
    builtin compadd -O hits \"\$@\"
    print -l -- '<of''fer>'\${^hits}
    builtin compadd \"\$@\"
}
finish() { print '<do''ne>'; exit }; zle -N finish; bindkey '^G' finish; LISTMAX=1000
print '<rea''dy>'"
zpty -r shell output '*<ready>*'
zpty -wn shell "$2"$'\t\a'
zpty -r shell output '*<done>*'
print -r -- $output
