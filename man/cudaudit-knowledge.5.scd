cudaudit-knowledge(5)

; The rest of this page is docs/knowledge.md, through tools/markdown-to-scdoc.awk.

# NAME

cudaudit-knowledge - the YAML files that *cudaudit*(1) takes its facts from

# DESCRIPTION
