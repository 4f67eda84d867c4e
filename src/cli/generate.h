/* What `make install` has the program print from its tables of commands and options. */
#pragma once

#include "cli/cli.h"

void generate_bash_completion(FILE *out);
void generate_zsh_completion(FILE *out);
void generate_fish_completion(FILE *out);
/* The sections on commands and options, in Markdown. */
void generate_manual(FILE *out);
