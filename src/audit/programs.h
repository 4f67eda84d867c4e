/* Consumers that are added to a model after discovery. */
#pragma once

#include "checks/model.h"

/* Audits the files that lead to CUDA as consumers, unless the model loads them already. */
void model_add_programs(struct model *model, const struct file_list *files);
/* Discovery finds environments and toolkits, but an upgrade breaks plain programs as well. */
void model_add_installed_programs(struct model *model);
/* Builds the images of the inventory's consumers from this index on. */
void model_build_processes_from(struct model *model, size_t first_consumer);
/* The objects that some consumer loads, by the identity of their files. */
struct map model_loaded_files(const struct model *model);
