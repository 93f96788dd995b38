#include "kernels/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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

void error_rename_file(struct error *error, const char *name)
{
    if (error->file_bytes == 0)
        return;
    struct error given = *error;
    error_set(error, given.code, "%s%s", name, given.message + given.file_bytes);
    error->file_bytes = (int)strnlen(name, sizeof error->message - 1);
}
