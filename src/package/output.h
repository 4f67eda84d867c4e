/* The reports of `package`: a scan's, with the packages and what they would change. */
#pragma once

#include "package/review.h"
#include "report/report.h"

void review_text(FILE *out, const struct review *review, const struct report_options *options);
void review_json(FILE *out, const struct review *review);
