/* Shared by the files of src/knowledge. */
#pragma once

#include "knowledge/knowledge.h"

extern const struct section knowledge_sections[];
extern const struct schema build_schema, pin_schema;

/* NULL if no file gives that list. */
const struct name_list *list_entry(const struct knowledge *knowledge, enum list_name list_name);
bool list_name_is_known(const struct knowledge *knowledge, const char *name);

/* The placeholders that every package name may use. */
struct pair_list naming_facts(struct version cuda, unsigned major);

/* Checks what spans several keys or entries. Returns NULL, or "FILE:LINE: cause". */
const char *knowledge_validate(const struct knowledge *knowledge);
