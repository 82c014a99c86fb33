/* What one run showed. It is read from the run's folder and from nothing else, so that a folder
 * which was saved on a GPU gives the same observation anywhere. */
#ifndef HARNESS_PROGRAM_OBSERVE_OBSERVATION_H
#define HARNESS_PROGRAM_OBSERVE_OBSERVATION_H

#include "harness/program/observe/request.h"
#include "harness/program/sandbox/log.h"

typedef enum { FROM_STDOUT, FROM_STDERR, FROM_FILE, FROM_DEVICE } output_origin;

typedef struct {
    uint64_t key; /* the same in every run */
    output_origin origin;
    char *name;          /* of a file, as the user would type it; of a process on the card */
    int named_by;        /* the --output that names it, or -1 */
    char *unreadable;    /* why, or NULL */
    uint64_t bytes_hash; /* of a file that is unreadable */
    document *document;
    bool is_shared; /* with an earlier observation, whose file had the same bytes */
} output;

typedef struct {
    process_end end;
    const event_log *log;
    output *outputs;
    size_t count, capacity;
    char *left_out; /* a file that the run wrote, and that --output or --ignore left out; or NULL */
} observation;

/* `models` are earlier observations, which must outlive this one; the first is the precise build's.
 * Fails only for want of disk or memory. Call observation_clear whether or not it succeeds. */
bool observation_read(observation *o, const char *folder, const event_log *log,
                      const program_request *request, const observation *const *models,
                      size_t model_count, failure *why);
void observation_clear(observation *o);

const output *observation_find(const observation *o, uint64_t key);

/* The true answer, with the keys and the fields of the precise run's outputs. */
bool reference_read(observation *truth, const observation *precise, const program_request *request,
                    failure *why);

/* A text or a stored file. */
reading_result output_read(document *d, const char *path, raw_type raw,
                           const program_request *request, failure *why);
/* device.c: what watch.so recorded in one process. `model` is the same of a precise run, or NULL.
 */
bool device_read(document *d, const char *path, const document *model, failure *why);
/* The same for every piece of one kernel's one array, in every launch, late ones too. */
uint64_t device_array(const field *f);
/* The same only for one of those pieces, in launches of one kind. */
uint64_t device_series(const field *f);
/* Of a value, in elements from the pointer that the kernel was given. */
int64_t device_element(const field *f, size_t index);

#endif
