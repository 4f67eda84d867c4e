/* Consumers that are added to a model after discovery. */
#pragma once

#include "checks/model.h"

/* Audits the files that lead to CUDA as consumers, unless the model loads them already. */
void model_add_programs(struct model *model, const struct file_list *files);
/* A plug-in that a search found is a consumer only if no other loads it, so its process is built
 * last, by `model_add_plugins`. */
bool consumer_may_be_loaded_by_others(const struct consumer *consumer);
void model_add_plugins(struct model *model, bool traced);
/* The libraries of an environment with programs are judged as those get them. */
void model_drop_bare_libraries(struct model *model);
/* Builds the images of the inventory's consumers from this index on. */
void model_build_processes_from(struct model *model, size_t first_consumer);
/* The objects that some consumer loads, by the identity of their files. */
struct map model_loaded_files(const struct model *model);
