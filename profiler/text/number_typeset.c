#include "profiler/text/number.h"

#include "profiler/text/digits.h"

#include <string.h>

#define MINUS_SIGN "\xe2\x88\x92"
#define NARROW_SPACE "\xe2\x80\xaf"

enum { TYPESET_BYTES = 64 };

static void replace(char *text, const char *old, char by)
{
    for (char *at = text; (at = strstr(at, old));) {
        const char *rest = at + strlen(old);
        *at++ = by;
        memmove(at, rest, strlen(rest) + 1);
    }
}

/* Removes the marks between groups of three, and returns that mark, or 0 if `digits` is not so grouped. */
static char remove_grouping(char *digits)
{
    size_t lead = strspn(digits, DIGITS);
    char *at = digits + lead, mark = *at;
    if (lead < 1 || lead > 3 || *digits == '0' || !mark || !strchr(",.'", mark))
        return 0;
    for (; *at == mark; at += 3) {
        if (strspn(at + 1, DIGITS) != 3)
            return 0;
        memmove(at, at + 1, strlen(at));
    }
    if (strchr(at, mark) || (*at && *at != '.' && *at != ','))
        return 0;
    return mark;
}

enum number_form number_parse_typeset(const char *token, size_t length, double *value)
{
    char text[TYPESET_BYTES];
    if (length >= sizeof text || memchr(token, '\0', length))
        return NUMBER_INVALID;
    memcpy(text, token, length);
    text[length] = '\0';
    replace(text, MINUS_SIGN, '-');
    replace(text, NARROW_SPACE, '\'');
    replace(text, " ", '\'');
    enum number_form form = number_parse(text, strlen(text), value);
    if (form != NUMBER_INVALID)
        return form;

    char mark = remove_grouping(text + (*text == '-' || *text == '+'));
    form = mark ? number_parse(text, strlen(text), value) : NUMBER_INVALID;
    if (form == NUMBER_INVALID || form == NUMBER_TOO_LARGE || mark == '\'')
        return form;
    return mark == ',' ? NUMBER_POINT : NUMBER_COMMA;
}
