/* A complex number in one piece: (1.5,-2) from Fortran and C++, (1.5-2j) from Python, 1.5-2i from R. */
#include "store/matrix/text/records.h"

#include "profiler/text/number.h"

#include <string.h>

static bool is_sign(char c)
{
    return c == '+' || c == '-';
}

static struct field between(const char *start, const char *end)
{
    return span_field(span_trim((struct text_span){start, end}));
}

/* Where commas mark decimals, Fortran parts the two with a semicolon. */
static bool split_pair(struct field inside, struct field parts[2])
{
    const char *end = inside.start + inside.length, *mark = memchr(inside.start, ';', inside.length);
    if (!mark)
        mark = memchr(inside.start, ',', inside.length);
    if (!mark || memchr(mark + 1, *mark, (size_t)(end - mark - 1)))
        return false;
    parts[0] = between(inside.start, mark);
    parts[1] = between(mark + 1, end);
    return true;
}

/* Python leaves out a real part of zero, and old versions of NumPy write 1+-2j. */
static bool split_sum(struct field sum, struct field parts[2])
{
    if (sum.length < 2)
        return false;
    const char *unit = sum.start + sum.length - 1, *sign = unit - 1;
    if (*unit != 'i' && *unit != 'j')
        return false;
    while (sign > sum.start && !(is_sign(*sign) && sign[-1] != 'e' && sign[-1] != 'E'))
        sign--;
    parts[0] = sign == sum.start ? (struct field){"0", 1} : between(sum.start, sign - (sign[-1] == '+'));
    parts[1] = between(sign, unit);
    return true;
}

bool field_split_complex(struct field field, struct field parts[2])
{
    bool is_enclosed = field.length > 2 && *field.start == '(' && field.start[field.length - 1] == ')';
    if (is_enclosed)
        field = between(field.start + 1, field.start + field.length - 1);
    double value;
    return (split_sum(field, parts) || (is_enclosed && split_pair(field, parts))) &&
           number_parse(parts[0].start, parts[0].length, &value) != NUMBER_INVALID &&
           number_parse(parts[1].start, parts[1].length, &value) != NUMBER_INVALID;
}
