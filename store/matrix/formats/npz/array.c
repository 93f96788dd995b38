#include "store/matrix/formats/npz/array.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>

enum { STRING_CHARACTERS_MAX = 64, UNICODE_BYTES = 4 };

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t\r\n");
}

static bool is_quote(char c)
{
    return c == '\'' || c == '"';
}

/* What follows 'key': in the dictionary, or "". */
static const char *value_of(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    if (!at || !is_quote(at[strlen(key)]))
        return "";
    at = skip_blanks(at + strlen(key) + 1);
    return *at == ':' ? skip_blanks(at + 1) : "";
}

/* Negative unless there are digits. A huge number comes out as LLONG_MAX. */
static int64_t scan_count(const char **at)
{
    if (**at < '0' || **at > '9')
        return -1;
    char *end;
    int64_t count = strtoll(*at, &end, 10);
    *at = end + (*end == 'L'); /* Python 2 */
    return count;
}

static bool is_float_size(int64_t bytes)
{
    return bytes == 2 || bytes == sizeof(float) || bytes == sizeof(double) || bytes == sizeof(long double);
}

static bool is_known_type(char kind, int64_t size)
{
    switch (kind) {
    case 'b':
        return size == 1;
    case 'i':
    case 'u':
        return size == 1 || size == 2 || size == 4 || size == 8;
    case 'f':
        return is_float_size(size);
    case 'c':
        return size % 2 == 0 && is_float_size(size / 2);
    default:
        return (kind == 'S' || kind == 'U') && size >= 1 && size <= STRING_CHARACTERS_MAX;
    }
}

static bool parse_type(struct npy *array, const char *at)
{
    if (!is_quote(at[0]) || !at[1] || !strchr("<>|=", at[1]) || !at[2])
        return false;
    array->swapped = at[1] == (BYTE_ORDER == LITTLE_ENDIAN ? '>' : '<');
    array->kind = at[2];
    at += 3;
    int64_t size = scan_count(&at);
    if (!is_quote(*at) || !is_known_type(array->kind, size))
        return false;
    array->item_bytes = (int)size * (array->kind == 'U' ? UNICODE_BYTES : 1);
    return true;
}

static const char *parse_shape(struct npy *array, const char *at)
{
    if (*at != '(')
        return "has no shape in its header";
    array->items = 1;
    for (at = skip_blanks(at + 1); *at != ')'; at = skip_blanks(at + (*at == ','))) {
        int64_t length = scan_count(&at);
        at = skip_blanks(at);
        if (length < 0 || (*at != ',' && *at != ')'))
            return "has a shape that is not a tuple of sizes";
        if (array->axes == NPY_AXES_MAX)
            return "has too many dimensions";
        if (length > SIDE_MAX || __builtin_mul_overflow(array->items, length, &array->items) ||
            array->items > SIDE_MAX)
            return "is impossibly large";
        array->shape[array->axes++] = length;
    }
    return NULL;
}

const char *npy_parse_header(struct npy *array, const char *header)
{
    if (!parse_type(array, value_of(header, "descr")))
        return "is not of a plain type of number; save it as float64 or complex128";
    const char *order = value_of(header, "fortran_order");
    array->fortran_order = strncmp(order, "True", strlen("True")) == 0;
    if (!array->fortran_order && strncmp(order, "False", strlen("False")) != 0)
        return "has no fortran_order in its header";
    return parse_shape(array, value_of(header, "shape"));
}

/* A number of 1, 2, 4 or 8 bytes, by its place among those of that size. */
static inline uint64_t bits_at(const struct npy *array, int64_t place, int bytes)
{
    const unsigned char *at = array->data + place * bytes;
    if (bytes == sizeof(uint64_t)) {
        uint64_t bits;
        memcpy(&bits, at, sizeof bits);
        return array->swapped ? __builtin_bswap64(bits) : bits;
    }
    if (bytes == sizeof(uint32_t)) {
        uint32_t bits;
        memcpy(&bits, at, sizeof bits);
        return array->swapped ? __builtin_bswap32(bits) : bits;
    }
    if (bytes == sizeof(uint16_t)) {
        uint16_t bits;
        memcpy(&bits, at, sizeof bits);
        return array->swapped ? __builtin_bswap16(bits) : bits;
    }
    return *at;
}

int64_t npy_integer(const struct npy *array, int64_t item)
{
    int unused_bits = array->kind == 'i' ? 64 - 8 * array->item_bytes : 0;
    return (int64_t)(bits_at(array, item, array->item_bytes) << unused_bits) >> unused_bits;
}

static double from_half(unsigned bits)
{
    unsigned exponent = bits >> 10 & 0x1f, fraction = bits & 0x3ff;
    double magnitude = exponent == 0x1f ? (fraction ? NAN : INFINITY)
                       : exponent       ? ldexp(fraction + 0x400, (int)exponent - 25)
                                        : ldexp(fraction, -24);
    return bits >> 15 ? -magnitude : magnitude;
}

/* As in NumPy, the longest kind is whatever long double is on this processor. */
static double float_at(const struct npy *array, int64_t place, int bytes, bool *rounded)
{
    if (bytes == 2)
        return from_half((unsigned)bits_at(array, place, bytes));
    if (bytes == sizeof(float)) {
        float narrow;
        memcpy(&narrow, &(uint32_t){(uint32_t)bits_at(array, place, bytes)}, sizeof narrow);
        return narrow;
    }
    if (bytes == sizeof(double)) {
        double value;
        memcpy(&value, &(uint64_t){bits_at(array, place, bytes)}, sizeof value);
        return value;
    }
    unsigned char ordered[sizeof(long double)];
    for (size_t i = 0; i < sizeof ordered; i++)
        ordered[i] = array->data[place * bytes + (array->swapped ? sizeof ordered - 1 - i : i)];
    long double wide;
    memcpy(&wide, ordered, sizeof wide);
    *rounded |= (double)wide != wide && !isnan(wide);
    return (double)wide;
}

double _Complex npy_value(const struct npy *array, int64_t item, bool *rounded)
{
    if (array->kind == 'f')
        return float_at(array, item, array->item_bytes, rounded);
    if (array->kind == 'c')
        return complex_of(float_at(array, 2 * item, array->item_bytes / 2, rounded),
                          float_at(array, 2 * item + 1, array->item_bytes / 2, rounded));
    int64_t integer = npy_integer(array, item);
    if (array->kind == 'b')
        return integer != 0;
    bool negative = array->kind == 'i' && integer < 0;
    uint64_t magnitude = negative ? -(uint64_t)integer : (uint64_t)integer;
    double value = (double)magnitude;
    *rounded |= value >= 0x1p64 || (uint64_t)value != magnitude;
    return negative ? -value : value;
}

bool npy_says(const struct npy *array, const char *text)
{
    if (!array->data || array->items != 1 || (array->kind != 'S' && array->kind != 'U'))
        return false;
    int bytes = array->kind == 'U' ? UNICODE_BYTES : 1;
    for (int place = 0; place < array->item_bytes / bytes; place++, text += *text != '\0')
        if (bits_at(array, place, bytes) != (unsigned char)*text)
            return false;
    return *text == '\0';
}
