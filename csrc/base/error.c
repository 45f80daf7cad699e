#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void rw_error_set(rw_error *error, rw_error_kind kind, const char *format, ...) {
    error->kind = kind;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
