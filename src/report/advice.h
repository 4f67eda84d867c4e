/* The output of `advise`. */
#pragma once

#include "knowledge/advice.h"
#include "report/page.h"

/* What the matrix says about one framework. */
struct framework_advice {
    const struct framework *framework;
    const char *version;           /* that was asked for, or NULL */
    const struct release *release; /* likewise */
    struct advice_list builds;     /* all of that release, or else the newest that fit */
    struct advice best;            /* of these; its build is NULL if none fits */
    struct advice other;           /* of another release, if none fits */
};
DECLARE_LIST(framework_advice_list, struct framework_advice);

struct advice_report {
    const struct knowledge *knowledge;
    struct machine_profile machine;
    const char *driver_text; /* with its leading zeros, or NULL */
    const char *obstacle;    /* why the driver cannot serve a GPU at all, or NULL */
    struct framework_advice_list entries;
};

void advice_report_text(const struct page *page, const struct advice_report *report);
void advice_report_json(FILE *out, const struct advice_report *report);
