/* PROGRAM, as the command line gives it, and what is asked of its numbers. */
#ifndef HARNESS_PROGRAM_OBSERVE_REQUEST_H
#define HARNESS_PROGRAM_OBSERVE_REQUEST_H

#include "harness/model/tolerance.h"
#include "harness/program/observe/ignore.h"
#include "harness/program/observe/stored_file.h"
#include "pcrbench_device.h"

#define STANDARD_OUTPUT "-" /* as an --output */

enum { REQUEST_LIMIT = 64 }; /* of outputs */

typedef struct {
    const char *path; /* that of an output may be a glob */
    raw_type raw;
} output_name;

typedef struct {
    const char *build, *run; /* shell commands, in the current folder */
    bool builds_elsewhere;   /* the build only reads that folder, and writes $PCRBENCH_BUILD */
    bool has_candidates;     /* other commands are set beside `run` */
    bool on_gpu;
    const device_interface *card; /* to ask who else uses it; NULL where no card is open */
    int compute_capability;
    output_name outputs[REQUEST_LIMIT], references[REQUEST_LIMIT];
    size_t output_count;    /* with none, all that a run prints and writes is compared */
    size_t reference_count; /* none, or one for each output, or one for standard output */
    ignore_list ignored;
    tolerances tolerances;
} program_request;

#endif
