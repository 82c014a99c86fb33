/* Which values of a field surely belong together. One array may hold a header, a fill value or a
 * second variable, and none of those may set the scale of the values beside it. */
#ifndef HARNESS_PROGRAM_JUDGE_SCALE_H
#define HARNESS_PROGRAM_JUDGE_SCALE_H

#include "harness/program/observe/field.h"

enum { SCALE_MOST_GROUPS = 32, SCALE_OCTAVES = 2048, SCALE_MOST_STRIDES = 256 };

/* The field's finite values, sorted by magnitude into groups. Declared fill values, and those
 * that no launch wrote, are in none. */
typedef struct {
    const field *field;
    double largest;
    int group_count;
    double tops[SCALE_MOST_GROUPS]; /* the largest magnitude in each, from the largest down */
    int8_t group_of[SCALE_OCTAVES]; /* by binary exponent; -1 where the values are too few */
    bool is_occupied[SCALE_OCTAVES];
    int stride_count;
    size_t strides[SCALE_MOST_STRIDES]; /* of the axes that the field has, or may have */
} field_scale;

void scale_survey(field_scale *s, const field *f);
/* The group of a finite value, or -1 if it stands alone. */
int scale_group(const field_scale *s, double value);
/* Whether a value lies between two magnitudes, or in the octave of either. */
bool scale_has_between(const field_scale *s, double low, double high);

/* A smooth stretch of the field that was found before. It starts as zeros; each thread has its own.
 */
typedef struct {
    size_t first, end, peak;
    double largest;
    bool exhausted; /* no other axis leads from it to a larger value */
} scale_stretch;

/* Whether the value at `index` surely belongs with one whose magnitude is `needed` or more. A no
 * takes far longer than a yes, since every axis is tried. */
bool scale_reaches(const field_scale *s, size_t index, double needed, scale_stretch *known);

#endif
