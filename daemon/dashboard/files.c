#include "daemon/dashboard/files.h"

#include "kernels/base/numbers.h"
#include "profiler/text/embedded.h"
#include "store/files/file.h"

#include <stdlib.h>
#include <string.h>

extern const struct embedded_file embedded_web[];

static const char *content_type_of(const char *name)
{
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".svg", "image/svg+xml"}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (file_has_extension(name, types[i][0]))
            return types[i][1];
    return "application/octet-stream";
}

struct reply reply_web_file(const char *folder, const char *name)
{
    char path[SUBJECT_BYTES + 32];
    snprintf(path, sizeof path, "web/%s%s", folder, name);
    for (const struct embedded_file *file = embedded_web; file->name; file++)
        if (strcmp(file->name, path) == 0)
            return (struct reply){
                .status = HTTP_OK, .text = strdup(file->text), .content_type = content_type_of(name)};
    return reply_problem(HTTP_NOT_FOUND, "the dashboard has no file %s", path);
}
