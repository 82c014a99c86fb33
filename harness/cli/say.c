#include "harness/base/wall_clock.h"
#include "harness/cli/command.h"
#include "harness/measure/measure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("pcrbench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void say_progress(const char *activity, const char *subject) {
    static const double quiet_seconds = 2;
    static double start, last;
    static char problem[512];
    double now = wall_clock_seconds();
    bool new_problem = strcmp(activity, MEASURE_NEW_PROBLEM) == 0;
    if (new_problem)
        (void)snprintf(problem, sizeof problem, "%s", subject);
    if (start == 0)
        start = now;
    else if (now - last < quiet_seconds)
        return;
    last = now;
    fprintf(stderr, "[%3.0f s] %s", now - start, problem);
    if (!new_problem)
        fprintf(stderr, ": %s %s", activity, subject);
    fputc('\n', stderr);
}
