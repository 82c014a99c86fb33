/* Stochastic rounding, as in Monte Carlo arithmetic: each float and double operation goes to one of
 * the two numbers around its exact result, and to the nearer one more often, so that it is right on
 * average. How far a program's results then move tells how many digits rounding has spoiled. */
#ifndef HARNESS_PROGRAM_PTX_NOISE_H
#define HARNESS_PROGRAM_PTX_NOISE_H

#include <stdio.h>

/* A unit_edit. The code takes its seed from the constant WATCH_SEED_NAME, which watch.so sets as it
 * loads it. */
void noise_write(FILE *out, const char *ptx, void *unused);
/* A unit_edit that rounds to the further neighbour. A constant that is rounded once and used
 * everywhere may go the usual way under every seed, and this shows what it could cost. */
void noise_write_contrary(FILE *out, const char *ptx, void *unused);
/* The seed's constant, by which watch.so also tells that edited code was loaded. */
void noise_declare_seed(FILE *out);

#endif
