/* GSL's tridiagonal solvers behind the reference's view of a system. */
#include "reference/entries.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>
#include <pthread.h>
#include <stdlib.h>

/* GSL's own handler aborts, and it is global, so it cannot be switched for one call. */
static void silence_gsl(void) {
    gsl_set_error_handler_off();
}

/* GSL's entry k above or below the diagonal joins rows k and k + 1, around the end if periodic. */
static int call_gsl(double *x, const double *below, const double *diagonal, const double *above,
                    const double *d, size_t n, bool cyclic) {
    if (n == 1) { /* GSL has no empty vector for the off-diagonals */
        x[0] = d[0] / diagonal[0];
        return diagonal[0] == 0 ? GSL_EZERODIV : GSL_SUCCESS;
    }
    size_t couplings = cyclic ? n : n - 1;
    gsl_vector_const_view below_view = gsl_vector_const_view_array(below, couplings);
    gsl_vector_const_view above_view = gsl_vector_const_view_array(above, couplings);
    gsl_vector_const_view diagonal_view = gsl_vector_const_view_array(diagonal, n);
    gsl_vector_const_view d_view = gsl_vector_const_view_array(d, n);
    gsl_vector_view x_view = gsl_vector_view_array(x, n);
    return (cyclic ? gsl_linalg_solve_cyc_tridiag
                   : gsl_linalg_solve_tridiag)(&diagonal_view.vector, &above_view.vector,
                                               &below_view.vector, &d_view.vector, &x_view.vector);
}

const char *reference_gsl_solve(void *x, const reference_system *system) {
    static pthread_once_t silenced = PTHREAD_ONCE_INIT;
    pthread_once(&silenced, silence_gsl);

    int64_t n = system->n;
    size_t size = system->element_size;
    double *below = calloc((size_t)n, 5 * sizeof *below);
    if (!below)
        return "out of memory";
    double *diagonal = below + n, *above = diagonal + n, *d = above + n, *solved = d + n;
    for (int64_t i = 0; i < n; i++) {
        wide_row row = wide_row_at(system, size, i);
        below[i > 0 ? i - 1 : n - 1] = (double)row.a;
        diagonal[i] = (double)row.b;
        above[i] = (double)row.c;
        d[i] = entry_get(system->d, size, i);
    }
    /* The cyclic solver needs three rows. With two, the corners have joined c. */
    if (n == 2)
        below[0] = above[1];

    int status = call_gsl(solved, below, diagonal, above, d, (size_t)n, system->periodic && n > 2);
    for (int64_t i = 0; i < n; i++) {
        double value = status == GSL_SUCCESS ? solved[i] : NAN;
        if (size == sizeof(float))
            ((float *)x)[i] = (float)value;
        else
            ((double *)x)[i] = value;
    }
    free(below);
    if (status == GSL_SUCCESS)
        return NULL;
    return status == GSL_EZERODIV ? REFERENCE_ZERO_PIVOT : gsl_strerror(status);
}
