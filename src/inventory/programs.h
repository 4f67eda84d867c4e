/* Programs and plug-ins outside Python's packages that use CUDA. */
#pragma once

#include "inventory/consumer.h"

/* ELF files that were installed together: an application, or a conda environment. */
struct file_set {
    struct file_list files;
    struct file_list directories;          /* where its own libraries may lie */
    const struct environment *environment; /* or NULL */
};

/* The conda environment, or the prefix of PREFIX/lib/pythonX.Y/site-packages, around a file. */
struct file *prefix_around(struct file *file);
/* Adds the entry to the set's files if it is a library or an executable ELF file. */
void file_set_consider(struct file_set *set, struct file *entry);
/* Adds a consumer for each program of the set that uses CUDA, and for each such library that
 * nothing in the set needs. Returns them. */
struct consumer_list inventory_add_cuda_users(struct inventory *inventory,
                                              const struct file_set *set);
/* A program or a library, whether or not it uses CUDA. */
struct consumer *inventory_add_elf_consumer(struct inventory *inventory, struct file *entry,
                                            const struct library_directory_list *directories);

/* Searches a conda environment; any other has nothing outside its Python packages. */
void inventory_search_environment(struct inventory *inventory, struct environment *environment);
/* Searches the conda environments, the trees of applications, and PATH. */
void inventory_search_programs(struct inventory *inventory);
