#include "store/matrix/formats/petsc/values.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define FLOAT_SIGN UINT32_C(0x80000000)

/* Numbers that are read as the wrong type are seldom of a usual size, and seldom round: the floats 4 and 0.1
 * make the double 512.00011787414561, and the lower half of a double is as good as random. */
enum eight_byte_fit { FITS_FLOAT64, FITS_COMPLEX64_BETTER, FITS_COMPLEX64_WITH_CONJUGATES };

static bool is_usual(double number)
{
    return number == 0 || (fabs(number) >= 0x1p-40 && fabs(number) < 0x1p40);
}

/* The bits that a number saves by ending in zeros: in binary, or in its first `digits` decimal digits. */
static double roundness_bits(double number, int binary_zeros, int digits)
{
    char text[32];
    snprintf(text, sizeof text, "%.*e", digits - 1, fabs(number));
    int zeros = 0;
    while (text[digits - zeros] == '0')
        zeros++;
    return fmax(binary_zeros, zeros * M_LN10 / M_LN2);
}

static double float_roundness_bits(const unsigned char *data)
{
    double number = petsc_real(data, 4);
    int zeros = __builtin_ctzll((uint64_t)petsc_integer(data, 4) | 1U << (FLT_MANT_DIG - 1));
    return number == 0 ? 32 : roundness_bits(number, zeros, FLT_DIG + 1);
}

/* The first distinct values decide. A double that is short as it stands says nothing, and neither its last
 * bits nor its last digits count, which are rounding noise. */
static enum eight_byte_fit fit_eight_bytes(const unsigned char *data, int64_t count)
{
    enum { SAMPLES_MAX = 32, NOISE_BITS = 16, SURE_DIGITS = 13, USUAL_BITS = 2, CONVINCING_BITS = 16 };
    uint64_t samples[SAMPLES_MAX];
    int sampled = 0;
    double lead_bits = 0;
    bool has_conjugates = false;
    for (const unsigned char *at = data; at < data + 8 * count && sampled < SAMPLES_MAX; at += 8) {
        uint64_t bits = (uint64_t)petsc_integer(at, 8);
        double number = petsc_real(at, 8);
        bool says_nothing = bits << 29 == 0 || (fabs(number) < 0x1p21 && number == trunc(number));
        for (int i = 0; i < sampled && !says_nothing; i++) {
            says_nothing = (samples[i] ^ bits) >> NOISE_BITS == 0;
            has_conjugates |= (uint32_t)(samples[i] ^ bits) == FLOAT_SIGN;
        }
        if (says_nothing)
            continue;
        if (!is_usual(petsc_real(at, 4)) || !is_usual(petsc_real(at + 4, 4)))
            return FITS_FLOAT64;
        samples[sampled++] = bits;
        lead_bits += USUAL_BITS + float_roundness_bits(at) + float_roundness_bits(at + 4) -
                     roundness_bits(number, __builtin_ctzll(bits), SURE_DIGITS);
    }
    if (lead_bits < CONVINCING_BITS)
        return FITS_FLOAT64;
    return has_conjugates ? FITS_COMPLEX64_WITH_CONJUGATES : FITS_COMPLEX64_BETTER;
}

/* What follows the column indices, as far as the draft has room for. */
struct tail {
    struct source *source;
    struct draft *draft;
    int64_t bytes;
    int64_t count;
    int integer_bytes;
};

static const unsigned char *data_of(const struct tail *tail)
{
    return (const unsigned char *)tail->draft->values;
}

static int64_t end_of(const struct tail *tail, enum value_type type)
{
    return tail->count * (int64_t)value_bytes(type);
}

/* The class of the object that would follow values of this type, or 0 if none does. */
static int64_t class_after(const struct tail *tail, enum value_type type)
{
    if (tail->bytes < end_of(tail, type) + tail->integer_bytes)
        return 0;
    int64_t class_id = petsc_integer(data_of(tail) + end_of(tail, type), tail->integer_bytes);
    return class_id >= PETSC_CLASS_FIRST && class_id <= PETSC_CLASS_LAST ? class_id : 0;
}

static bool has_length_of(const struct tail *tail, enum value_type type)
{
    return tail->bytes == end_of(tail, type) || class_after(tail, type) != 0;
}

/* Reads on until the draft is full. */
static bool fill(struct tail *tail)
{
    int64_t room = (tail->count + 1) * (int64_t)value_bytes(tail->draft->type) - tail->bytes;
    int64_t more = source_read(tail->source, (char *)tail->draft->values + tail->bytes, room);
    tail->bytes += more;
    return more >= 0;
}

static bool make_complex(struct tail *tail)
{
    return draft_make_complex(tail->draft, tail->source, tail->count) && fill(tail);
}

static bool take_given_type(struct tail *tail, enum value_type type)
{
    return (!value_is_complex(type) || make_complex(tail)) &&
           (has_length_of(tail, type) ||
            REFUSE(tail->source, WHOLE_FILE,
                   "the file does not hold %" PRId64 " values of the type that was given", tail->count));
}

/* A caller who asks for complex64 values may mean that the file has them. */
static bool infer_eight_bytes(struct tail *tail, enum value_type *type)
{
    enum eight_byte_fit fit = fit_eight_bytes(data_of(tail), tail->count);
    *type = fit == FITS_COMPLEX64_WITH_CONJUGATES ? VALUE_C64 : VALUE_F64;
    if (*type == VALUE_C64) {
        source_warn(tail->source, WARNING_PERHAPS_COMPLEX, WHOLE_FILE,
                    "the values are read as complex64, since they fit that far better; "
                    "--petsc-scalar float64 reads them as real doubles");
        return make_complex(tail);
    }
    struct stated_type wanted = tail->source->options.value_type;
    return (fit == FITS_FLOAT64 && !(wanted.is_stated && wanted.type == VALUE_C64)) ||
           REFUSE(tail->source, WHOLE_FILE,
                  "the file does not record its type, and the values fit complex64 %s real doubles; "
                  "give --petsc-scalar complex64 or float64",
                  fit == FITS_FLOAT64 ? "as well as" : "better than");
}

static bool infer_type(struct tail *tail, enum value_type *type)
{
    struct source *source = tail->source;
    *type = tail->count > 0 ? VALUE_F32 : VALUE_F64;
    if (has_length_of(tail, *type))
        return true;
    if (tail->bytes < end_of(tail, VALUE_F64))
        return REFUSE(source, WHOLE_FILE, "byte %" PRId64 ": the file ends among the values", source->offset);
    if (has_length_of(tail, VALUE_F64))
        return infer_eight_bytes(tail, type);

    *type = VALUE_C128;
    return make_complex(tail) &&
           (has_length_of(tail, *type) ||
            REFUSE(source, WHOLE_FILE,
                   "byte %" PRId64 ": what follows is not %" PRId64
                   " real or complex values in single or double precision; is the file cut short?",
                   source->offset - tail->bytes, tail->count));
}

bool petsc_values_read(struct source *source, int integer_bytes, int64_t count, struct draft *draft,
                       bool *is_single)
{
    struct tail tail = {source, draft, .count = count, .integer_bytes = integer_bytes};
    struct stated_type given = source->options.petsc_scalar;
    enum value_type type = given.type;
    if (!fill(&tail) || !(given.is_stated ? take_given_type(&tail, type) : infer_type(&tail, &type)))
        return false;
    if (class_after(&tail, type) == PETSC_CLASS_MATRIX)
        source_warn(source, WARNING_SECOND_MATRIX, WHOLE_FILE, "only the first of several matrices is read");
    *is_single = value_is_single(type);
    /* In place and backwards, so that a widened number overwrites only floats that are done with. */
    int64_t bytes = *is_single ? sizeof(float) : sizeof(double);
    for (int64_t i = count * parts_of(value_is_complex(type)) - 1; i >= 0; i--)
        draft->values[i] = petsc_real(data_of(&tail) + bytes * i, bytes);
    return true;
}
