/* The configuration file. */
#include "daemon/config/load.h"

#include "daemon/config/syntax.h"
#include "daemon/config/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FILE_BYTES_MAX = 256 << 10 };

struct reading {
    struct settings *settings;
    const char *next, *end;
    int line;
    struct error fault; /* of that line, after which no other is read */
};

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* The length of a line without its comment and its final blanks. */
static size_t useful_length(const char *line, size_t length)
{
    size_t useful = 0;
    for (size_t i = 0; i < length; i++) {
        if ((line[i] == '#' || line[i] == ';') && (i == 0 || is_blank(line[i - 1])))
            break;
        if (!is_blank(line[i]))
            useful = i + 1;
    }
    return useful;
}

static bool check_characters(const char *line, size_t length, struct error *error)
{
    for (size_t i = 0; i < length; i++)
        if (((unsigned char)line[i] < ' ' && line[i] != '\t') || line[i] == 0x7f)
            return FAIL(error, ERROR_INVALID,
                        "there is a control character (0x%02x); the file must be UTF-8 text with LF or CR LF",
                        (unsigned)line[i]);
    return true;
}

static bool check_heading(const char *line, struct error *error)
{
    for (int index = 0; index < config_key_count(); index++) {
        const char *section = config_key_at(index).section;
        if (strncmp(line + 1, section, strlen(section)) == 0 && strcmp(line + 1 + strlen(section), "]") == 0)
            return true;
    }
    return FAIL(error, ERROR_INVALID, "%.80s is not [daemon], [access], [monitor] or [limits]", line);
}

/* Left to itself, inih would cut a long line in two, join an indented one to the one before, keep a comment
 * that starts with # in the value, and say nothing of a heading. */
static char *next_line(char *line, int capacity, void *context)
{
    struct reading *reading = context;
    if (reading->next == reading->end || reading->fault.code)
        return NULL;
    const char *start = reading->next, *end = memchr(start, '\n', (size_t)(reading->end - start));
    reading->next = end ? end + 1 : reading->end;
    reading->line++;
    end = end ? end : reading->end;
    if (end > start && end[-1] == '\r')
        end--;
    while (start < end && is_blank(*start))
        start++;
    if (!check_characters(start, (size_t)(end - start), &reading->fault))
        return NULL;
    size_t length = useful_length(start, (size_t)(end - start)), most = (size_t)capacity - sizeof "\r\n";
    if (length > most) {
        error_set(&reading->fault, ERROR_INVALID, "the line is longer than %zu bytes", most);
        return NULL;
    }
    if (memmem(start, length, "\xc2\xa0", 2)) {
        error_set(&reading->fault, ERROR_INVALID,
                  "there is a no-break space, as from a web page; type a plain one");
        return NULL;
    }
    snprintf(line, (size_t)capacity, "%.*s", (int)length, start);
    return line[0] != '[' || check_heading(line, &reading->fault) ? line : NULL;
}

static int take_assignment(void *context, const char *section, const char *name, const char *value)
{
    struct reading *reading = context;
    struct error *error = &reading->fault, cause;
    int index = config_key_find(name, strlen(name));
    if (index < 0)
        return FAIL(error, ERROR_INVALID, "unknown key \"%.80s\"; spmvd --help lists them", name);
    struct config_key key = config_key_at(index);
    int *origin = &reading->settings->origins[index];
    if (strcmp(section, key.section) != 0)
        return FAIL(error, ERROR_INVALID, "%s belongs under [%s]", name, key.section);
    if (*origin > 0)
        return FAIL(error, ERROR_INVALID, "%s is already set on line %d", name, *origin);
    if (key.kind == &path_kind && *value && *value != '/')
        return FAIL(error, ERROR_INVALID, "%s must be a path that starts with /, without quotes, ~ or $",
                    name);
    *origin = reading->line;
    return key.kind->read(&key, value, reading->settings, &cause) ||
           FAIL(error, ERROR_INVALID, "%s %s", name, cause.message);
}

bool settings_read_text(struct settings *settings, const char *text, size_t bytes, const char *name,
                        struct error *error)
{
    static const char mark[] = "\xef\xbb\xbf";
    struct reading reading = {.settings = settings, .next = text, .end = text + bytes};
    if (bytes >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0)
        reading.next += strlen(mark);
    int bad_line = syntax_parse(next_line, take_assignment, &reading);
    if (bad_line < 0)
        return FAIL(
            error, ERROR_NOT_APPLICABLE,
            "%s: this spmvd was built without inih, so it reads no configuration file; use flags, and "
            "--config none",
            name);
    if (bad_line > 0 && (bad_line < reading.line || !reading.fault.code))
        return FAIL(error, ERROR_INVALID, "%s:%d: expected KEY = VALUE or [SECTION]", name, bad_line);
    return !reading.fault.code ||
           FAIL(error, ERROR_INVALID, "%s:%d: %s", name, reading.line, reading.fault.message);
}

bool settings_read_file(struct settings *settings, const char *path, struct error *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return FAIL(error, ERROR_SYSTEM, "cannot read %s: %m", path);
    char *text = malloc(FILE_BYTES_MAX + 1);
    size_t bytes = text ? fread(text, 1, FILE_BYTES_MAX + 1, file) : 0;
    bool taken = ((text && !ferror(file)) || FAIL(error, ERROR_SYSTEM, "cannot read %s: %m", path)) &&
                 (bytes <= FILE_BYTES_MAX ||
                  FAIL(error, ERROR_INVALID, "%s is too long to be a configuration file", path)) &&
                 settings_read_text(settings, text, bytes, path, error);
    snprintf(settings->file, sizeof settings->file, "%s", path);
    free(text);
    fclose(file);
    return taken;
}
