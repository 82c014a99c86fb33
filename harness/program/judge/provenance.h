/* Whether the code that ran is the code that was built with the flags. For nvcc, the fat binaries
 * that a run loaded must be, byte for byte, those that the build made. For other compilers, every
 * source must have had the flags, and the linker and the run must have read no old code. */
#ifndef HARNESS_PROGRAM_JUDGE_PROVENANCE_H
#define HARNESS_PROGRAM_JUDGE_PROVENANCE_H

#include "harness/base/phrase.h"
#include "harness/model/program_choices.h"
#include "harness/program/compile/build.h"
#include "harness/program/observe/request.h"

typedef struct {
    program_reason flaw; /* REASON_NONE if there is none */
    phrase subject;      /* the file or the flag; may be empty */
    phrase host_flag; /* fast math in the baseline that reaches none of nvcc's kernels; or empty */
} provenance;

provenance provenance_of(const program_build *b, bool is_baseline, const event_log *run,
                         const sandbox *s, const program_request *request);

#endif
