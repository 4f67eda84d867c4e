# Makes a manual page of a page in docs/, so that its text stands once.
# Usage: awk -f markdown-to-scdoc.awk HEAD.scd PAGE.md   HEAD is copied; a table becomes a list.

FNR == NR { print; next }

/^ *```/ { print "```"; verbatim = !verbatim; next }
verbatim { print escaped($0, "\\"); next }
/^# / { next }
/^## / { print "# " toupper(unmarked(substr($0, 4))); next }
/^###/ { sub(/^#+ /, ""); print "## " unmarked($0); next }
/^\|[-|: ]*$/ { next }
/^\|/ { row($0); next }
/^$/ { columns = in_item = 0; print; next }
/^- / { in_item = 1; print "- " inline(substr($0, 3)); next }
{ sub(/^ +/, ""); print (in_item ? "  " : "") guarded(inline($0)) }

function escaped(value, special,    at, result, character) {
    for (at = 1; at <= length(value); at++) {
        character = substr(value, at, 1)
        result = result (index(special, character) ? "\\" : "") character
    }
    return result
}

function unmarked(value) { gsub(/`/, "", value); return value }

# These characters would start a list, a table or a comment.
function guarded(value) { return (value ~ /^[-.[|#;:\]]/ ? "\\" : "") value }

# Code is set in bold, and a link keeps its words.
function inline(value,    parts, n, i, result) {
    gsub(/\]\([^ )]*\)/, "\001", value)
    while (match(value, /\[[^[]*\001/))
        value = substr(value, 1, RSTART - 1) substr(value, RSTART + 1, RLENGTH - 2) \
            substr(value, RSTART + RLENGTH)
    n = split(value, parts, "`")
    for (i = 1; i <= n; i++) {
        if (i % 2) gsub(/\*\*/, "", parts[i])
        parts[i] = escaped(parts[i], "*_\\")
        result = result (i % 2 || i == n ? parts[i] : "*" parts[i] "*")
    }
    return result
}

function row(line,    cells, n, i) {
    gsub(/\\\|/, "\002", line)
    n = split(line, cells, / *\| */)
    for (i = 2; i < n; i++) {
        gsub(/\002/, "|", cells[i])
        if (!columns)
            heading[i] = cells[i]
        else if (i == 2)
            print guarded(inline(cells[i]))
        else if (cells[i] != "")
            print "\t" guarded(inline((n > 4 ? heading[i] ": " : "") cells[i])) (i < n - 1 ? ";" : "")
    }
    if (columns) print ""
    columns = n
}
