#include "harness/base/failure.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(failure *why, exit_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    why->status = status;
    why->lacks_tool = false;
    (void)vsnprintf(why->message, sizeof why->message, format, arguments);
    va_end(arguments);
    return false;
}
