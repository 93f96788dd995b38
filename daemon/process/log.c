#include "daemon/process/log.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool to_journal;

/* The variable alone proves nothing: it is inherited by programs whose output goes elsewhere. */
void log_open(void)
{
    const char *journal = getenv("JOURNAL_STREAM");
    struct stat status;
    char own[48];
    if (!journal || fstat(STDERR_FILENO, &status) != 0)
        return;
    snprintf(own, sizeof own, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    to_journal = strcmp(journal, own) == 0;
}

/* How many bytes here could end a line or steer a terminal: a control character of ASCII or Latin-1, or one
 * of Unicode's separators and overrides of direction. */
static size_t control_bytes(const unsigned char *text)
{
    if (text[0] < ' ' || text[0] == 0x7f)
        return 1;
    if (text[0] == 0xc2 && text[1] >= 0x80 && text[1] <= 0x9f)
        return 2;
    return text[0] == 0xe2 && text[1] == 0x80 && text[2] >= 0xa8 && text[2] <= 0xae ? 3 : 0;
}

void log_at(enum log_level level, const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *c = line; *c; c++)
        memset(c, ' ', control_bytes((unsigned char *)c));
    if (to_journal)
        fprintf(stderr, "<%d>%s\n", (int)level, line);
    else
        fprintf(stderr, "spmvd: %s%s\n", level == LOG_LEVEL_WARNING ? "warning: " : "", line);
}
