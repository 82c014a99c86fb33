/* The one sentence that answers the user, and the flags that go with it. */
#ifndef HARNESS_REPORT_ANSWER_H
#define HARNESS_REPORT_ANSWER_H

#include "harness/report/page.h"
#include "harness/report/phrase.h"
#include "harness/verdict/advice.h"

phrase answer_sentence(const advice *a);
/* What to add to the build, what to remove, and why not a faster set. */
void answer_print_flags(const page *p, const advice *a);
/* The flags, and then the sentence as a terminal's last line. */
void answer_print(FILE *out, const advice *a);

#endif
