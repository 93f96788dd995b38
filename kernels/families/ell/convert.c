#include "kernels/families/ell/ell.h"

struct build {
    const struct conversion *conversion;
    const struct ell *format;
};

static bool count_part(void *context, int64_t part)
{
    const struct build *build = context;
    const struct ell *format = build->format;
    int64_t count = 0;
    for (int64_t row = format->parts[part]; row < format->parts[part + 1]; row++)
        count += max64(0, csr_length(&build->conversion->a, row) - format->width);
    format->coo_starts[part + 1] = count;
    return true;
}

static bool fill_part(void *context, int64_t part)
{
    const struct build *build = context;
    const struct csr a = build->conversion->a;
    const struct ell format = *build->format;
    int64_t triplet = format.coo_starts[part];
    for (int64_t row = format.parts[part]; row < format.parts[part + 1]; row++) {
        for (int64_t k = 0, first = csr_start(&a, row), length = csr_length(&a, row); k < length; k++) {
            int64_t slot =
                k < format.width ? k * format.stride + row : format.width * format.stride + triplet;
            if (k < format.width)
                format.masks[row / LANES * format.width + k] |= 1U << row % LANES;
            else
                format.coo_rows[triplet++] = row;
            format.cols[slot] = csr_col(&a, first + k);
            coder_put(&build->conversion->coder, format.values.slots, slot, &a, first + k);
        }
    }
    return true;
}

bool ell_convert(struct conversion *conversion, int64_t width)
{
    int parts = conversion->threads;
    struct ell *format = conversion_note(conversion, 1, sizeof *format);
    if (!format)
        return false;
    /* An odd stride keeps the columns out of each other's cache sets. */
    int64_t chunks = divide_up(conversion->a.rows, LANES) | 1;
    *format = (struct ell){.parts = conversion_parts(conversion, parts, (int)width + 1, LANES),
                           .width = width,
                           .stride = chunks * LANES,
                           .coo_starts = conversion_note(conversion, parts + 1, sizeof *format->coo_starts)};
    if (!format->parts || !format->coo_starts)
        return false;
    struct build build = {conversion, format};
    conversion_run(conversion, parts, count_part, &build);
    for (int part = 0; part < parts; part++)
        format->coo_starts[part + 1] += format->coo_starts[part];

    int64_t slots = width * format->stride + format->coo_starts[parts];
    format->cols = conversion_array(conversion, ARRAY_COLUMN_INDICES, slots, sizeof *format->cols);
    format->coo_rows =
        conversion_array(conversion, ARRAY_ROW_INDICES, format->coo_starts[parts], sizeof *format->coo_rows);
    format->masks = conversion_array(conversion, ARRAY_MASKS, chunks * width, sizeof *format->masks);
    if (!format->cols || !format->coo_rows || !format->masks ||
        !conversion_values(conversion, slots, &format->values))
        return false;
    conversion_run(conversion, parts, fill_part, &build);
    conversion_add_phase(conversion, (struct phase){TASK(ell_task, conversion), format, .tasks = parts});
    return true;
}
