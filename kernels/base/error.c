#include "kernels/base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(struct error *error, enum error_code code, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->code = code;
    error->file_bytes = 0;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
