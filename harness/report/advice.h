/* The recommendation that closes a verdict. */
#ifndef HARNESS_REPORT_ADVICE_H
#define HARNESS_REPORT_ADVICE_H

#include "harness/report/page.h"
#include "harness/verdict/choose.h"

void advice_print(const page *p, verdict_scope scope);

#endif
