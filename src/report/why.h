/* The formats of `why`. */
#pragma once

#include "report/report.h"

/* The loads of one consumer that answer the question. */
struct why_answer {
    const struct process *process;
    struct load_list loads;
    bool is_whole_tree;
};
DECLARE_LIST(why_answer_list, struct why_answer);

/* `answers` holds struct why_answer. */
void why_text(FILE *out, const struct why_answer_list *answers,
              const struct report_options *options);
void why_json(FILE *out, const struct why_answer_list *answers,
              const struct report_options *options);
void why_dot(FILE *out, const struct why_answer_list *answers,
             const struct report_options *options);

/* The file and its version, or why there is none. */
const char *why_result(const struct load *load);
/* The names of the symbols that the load's file lacks, or fails to supply. */
struct string_list why_unresolved(const struct load *load);
