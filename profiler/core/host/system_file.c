#include "profiler/core/host/system_file.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool system_file_read(const char *folder, const char *name, char *text, size_t capacity)
{
    char path[PATH_MAX];
    text[0] = '\0';
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return false;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t length = read(file, text, capacity - 1);
    close(file);
    if (length > 0)
        text[length] = '\0';
    return length > 0;
}

int64_t system_file_number(const char *folder, const char *name)
{
    char text[64];
    char *end = text;
    int64_t number = system_file_read(folder, name, text, sizeof text) ? strtoll(text, &end, 10) : -1;
    return end > text ? number : -1;
}

int64_t system_text_field(const char *text, const char *label, int64_t otherwise)
{
    const char *found = strstr(text, label);
    return found ? strtoll(found + strlen(label), NULL, 10) : otherwise;
}

const char *system_root(void)
{
    const char *root = secure_getenv("SPMV_SYSTEM_ROOT");
    return root ? root : "";
}
