/* One build of a user's program under one set of flags. */
#ifndef HARNESS_PROGRAM_COMPILE_BUILD_H
#define HARNESS_PROGRAM_COMPILE_BUILD_H

#include "harness/program/sandbox/job.h"

#define FLAGS_PLACEHOLDER "{flags}"

/* Its strings must outlive the build. */
typedef struct {
    const char *name;  /* for people */
    const char *flags; /* in place of the math flags that the build gives nvcc */
    bool in_command;   /* they stand for {flags}; else the shim adds them to each call of nvcc */
    const char *edit;  /* the argument of the shim's edit, of any length; NULL for no edit */
    const char *foreign_flags; /* stand for {flags} while the others go to nvcc; may be NULL */
    const char *run;           /* a command in place of the usual one, with no build of its own */
} program_recipe;

typedef struct {
    program_recipe recipe;
    job job;
    char *notes; /* what the edit wrote; "" if nothing */
} program_build;

/* The build starts as its recipe and zeros. Call build_clear whether or not it succeeds. Several
 * threads may each make a build. */
bool build_make(program_build *b, const sandbox *s, const char *command, failure *why);
void build_clear(program_build *b);

bool build_used_nvcc(const program_build *b);
/* Whether its flags can only have changed device code that nvcc compiled. */
bool build_spares_host(const program_build *b);

/* Whether it made this fat binary. */
bool build_made_image(const program_build *b, uint64_t image);
/* Whether both made the same fat binaries, and `b` with the settings that it asked for. */
bool build_has_same_images(const program_build *b, const program_build *other);
/* The PTX that a job kept of an image's code for a card, to be freed; NULL if there is none. */
char *job_ptx(const job *j, uint64_t image, int compute_capability);

#endif
