/* reference_screen for the type REAL; screen.c includes it once for each. Every system is factored
 * once, into coefficients that take no branch, so that the compiler runs the lanes as vectors:
 *
 *     going down    y[i] = from_carry carry + from_next d[i+1]
 *                   carry = keep_carry carry + keep_next d[i+1]
 *     going up      x[i] = y[i] - first x[i+1] - second x[i+2]
 *
 * A periodic system sets its last unknown aside. The other rows are solved for d and, once, for
 * that unknown's column (the spike), and the last row then gives the unknown. */

#define EACH_LANE _Pragma("omp simd") for (int k = 0; k < REFERENCE_LANES; k++)
#define ROW NAMED(lane_row)

typedef struct {
    REAL from_carry[REFERENCE_LANES], from_next[REFERENCE_LANES], keep_carry[REFERENCE_LANES],
        keep_next[REFERENCE_LANES];
    REAL first[REFERENCE_LANES], second[REFERENCE_LANES], x[REFERENCE_LANES];
    REAL left[REFERENCE_LANES], self[REFERENCE_LANES], right[REFERENCE_LANES],
        source[REFERENCE_LANES], spike[REFERENCE_LANES];
} ROW;

static void NAMED(factor)(ROW *rows, int k, const reference_system *s, int64_t count) {
    wide_row row = wide_row_at(s, s->element_size, 0);
    REAL b = (REAL)row.b, c = count > 1 ? (REAL)row.c : 0;
    long double size = fmaxl(fabsl(row.b), fabsl(row.c));
    for (int64_t i = 0; i + 1 < count; i++) {
        row = wide_row_at(s, s->element_size, i + 1);
        if (s->n == 2) /* which has its one neighbour as c */
            row = (wide_row){row.c, row.b, 0};
        const REAL next_a = (REAL)row.a, next_b = (REAL)row.b,
                   next_c = i + 2 < count ? (REAL)row.c : 0;
        const long double next_size = fmaxl(fabsl(row.a), fmaxl(fabsl(row.b), fabsl(row.c)));
        ROW *r = &rows[i];
        if (fabsl(b) * next_size >= fabsl(next_a) * size) {
            r->from_carry[k] = 1 / b, r->first[k] = c / b;
            r->keep_carry[k] = -next_a / b, r->keep_next[k] = 1;
            b = next_b - next_a * r->first[k], c = next_c, size = next_size;
        } else {
            r->from_next[k] = 1 / next_a, r->first[k] = next_b / next_a,
            r->second[k] = next_c / next_a;
            r->keep_carry[k] = 1, r->keep_next[k] = -b / next_a;
            const REAL remaining = c - b * r->first[k];
            c = -b * r->second[k], b = remaining;
        }
    }
    rows[count - 1].from_carry[k] = 1 / b;
}

/* Replaces the right-hand side in x by the solution. One row past `count` is read, times zero. */
WIDE_VECTORS static void NAMED(solve)(ROW *rows, int64_t count) {
    REAL carry[REFERENCE_LANES], after[REFERENCE_LANES] = {0}, beyond[REFERENCE_LANES] = {0};
    EACH_LANE carry[k] = rows[0].x[k];
    for (ROW *r = rows; r < rows + count; r++) {
        EACH_LANE {
            const REAL next = r[1].x[k];
            r->x[k] = r->from_carry[k] * carry[k] + r->from_next[k] * next;
            carry[k] = r->keep_carry[k] * carry[k] + r->keep_next[k] * next;
        }
    }
    for (ROW *r = rows + count; r-- > rows;) {
        EACH_LANE {
            r->x[k] = r->x[k] - r->second[k] * beyond[k] - r->first[k] * after[k];
            beyond[k] = after[k], after[k] = r->x[k];
        }
    }
}

static void NAMED(prepare_ring)(ROW *rows, const reference_system *const *systems, int64_t last) {
    for (int k = 0; k < REFERENCE_LANES; k++) {
        rows[0].x[k] = (REAL)wide_row_at(systems[k], systems[k]->element_size, 0).a;
        rows[last - 1].x[k] += (REAL)wide_row_at(systems[k], systems[k]->element_size, last - 1).c;
    }
    NAMED(solve)(rows, last);
    for (int k = 0; k < REFERENCE_LANES; k++) {
        const wide_row row = wide_row_at(systems[k], systems[k]->element_size, last);
        for (int64_t i = 0; i < last; i++)
            rows[i].spike[k] = rows[i].x[k];
        rows[last].first[k] = (REAL)row.c, rows[last].second[k] = (REAL)row.a;
        rows[last].spike[k] =
            (REAL)row.b - (REAL)row.c * rows[0].spike[k] - (REAL)row.a * rows[last - 1].spike[k];
    }
}

static void NAMED(close_ring)(ROW *rows, int64_t last) {
    ROW *end = &rows[last];
    EACH_LANE end->x[k] =
        (end->x[k] - end->first[k] * rows[0].x[k] - end->second[k] * end[-1].x[k]) / end->spike[k];
    for (ROW *r = rows; r < end; r++) {
        EACH_LANE r->x[k] -= r->spike[k] * end->x[k];
    }
}

static void NAMED(load)(ROW *rows, int k, const reference_system *s, const reference_step *step) {
    for (int64_t i = 0; i < s->n; i++) {
        rows[i].x[k] = (REAL)entry_get(s->d, s->element_size, i);
        rows[i].self[k] = (REAL)step->own;
        if (step->sign == 0)
            continue;
        const wide_row row = wide_row_at(&step->terms, step->terms.element_size, i);
        rows[i].left[k] = (REAL)(step->sign * row.a), rows[i].right[k] = (REAL)(step->sign * row.c);
        rows[i].self[k] += (REAL)(step->sign * row.b);
        rows[i].source[k] =
            step->terms.d ? (REAL)entry_get(step->terms.d, step->terms.element_size, i) : 0;
    }
}

WIDE_VECTORS static void NAMED(next_rhs)(ROW *rows, int64_t n) {
    REAL before[REFERENCE_LANES];
    EACH_LANE before[k] = rows[n - 1].x[k], rows[n].x[k] = rows[0].x[k];
    for (ROW *r = rows; r < rows + n; r++) {
        EACH_LANE {
            const REAL here = r->x[k];
            r->x[k] =
                r->self[k] * here + r->left[k] * before[k] + r->right[k] * r[1].x[k] + r->source[k];
            before[k] = here;
        }
    }
}

bool NAMED(reference_screen)(double *high, double *low, const reference_system *systems,
                             const reference_step *steps, int count, int64_t step_count) {
    const int64_t n = systems->n, chain = n - (systems->periodic && n > 2);
    ROW *rows = calloc((size_t)n + 1, sizeof *rows);
    if (!rows)
        return false;
    const reference_system *lanes[REFERENCE_LANES];
    for (int k = 0; k < REFERENCE_LANES; k++)
        NAMED(factor)(rows, k, lanes[k] = &systems[k % count], chain);
    if (chain < n)
        NAMED(prepare_ring)(rows, lanes, chain);
    for (int k = 0; k < REFERENCE_LANES; k++)
        NAMED(load)(rows, k, lanes[k], &steps[k % count]);

    for (int64_t step = 0; step < step_count; step++) {
        if (step > 0 && (steps->sign != 0 || steps->own != 1))
            NAMED(next_rhs)(rows, n);
        NAMED(solve)(rows, chain);
        if (chain < n)
            NAMED(close_ring)(rows, chain);
    }
    for (int k = 0; k < count; k++)
        for (int64_t i = 0; i < n; i++) {
            high[k * n + i] = (double)rows[i].x[k];
            if (low)
                low[k * n + i] = (double)((long double)rows[i].x[k] - high[k * n + i]);
        }
    free(rows);
    return true;
}

#undef EACH_LANE
#undef ROW
#undef REAL
#undef NAMED
