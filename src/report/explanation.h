/* The output of `explain`. */
#pragma once

#include "explain/diagnosis.h"
#include "report/page.h"

void diagnosis_text(const struct page *page, const struct diagnosis *diagnosis);
void diagnosis_json(FILE *out, const struct diagnosis *diagnosis);
void finding_kind_text(const struct page *page, const struct finding_kind *kind);
void finding_kind_json(FILE *out, const struct finding_kind *kind);
