/* A survey of one text of PTX, as if each of its kernels had been launched. */
#ifndef TESTS_PRECISION_SURVEYED_H
#define TESTS_PRECISION_SURVEYED_H

#include "harness/base/draft.h"
#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/program/precision/rounding.h"
#include "tests/support/testing.h"

#include <stdlib.h>
#include <string.h>

/* The text must outlive it. */
static inline survey survey_of(const char *ptx) {
    const char *folder = scratch_path("run/");
    file_remove(folder);
    assert_true(file_make_parents(folder));
    ptx_function f;
    for (const char *next = ptx; ptx_next_function(&f, &next);)
        if (f.is_kernel)
            log_write(folder, LOG_KERNEL, "1\t1\t0.0\t%.*s\t%.*s", PTX_SPAN(f.name),
                      PTX_SPAN(f.name));
    event_log log;
    log_read(&log, folder);
    survey s;
    survey_read(&s, &(device_code){&(device_unit){.ptx = (char *)ptx}, .count = 1}, &log, "");
    log_clear(&log);
    return s;
}

/* To be freed. */
static inline char *edited_by(unit_edit *edit, const char *ptx, void *context) {
    file_content text;
    FILE *out = draft_open(&text, NULL);
    edit(out, ptx, context);
    draft_close(out);
    return text.bytes;
}

#endif
