/* Whether a table's entries stand for their mirror images too. */
#include "store/matrix/formats/table/table.h"

#include <inttypes.h>

/* Many lists of undirected edges have each in both directions. */
static bool merge_directions(struct table *table, const struct statement *statement)
{
    struct source *source = table->text.source;
    struct facing pair;
    if (!triplets_drop_facing(&table->triplets, source, &pair))
        return false;
#define DIFFERING                                                                                            \
    "the edge between %" PRId64 " and %" PRId64 " is listed both ways with different weights or counts"
    if (pair.differ && statement)
        return REFUSE_STATEMENT(source, statement,
                                "does not hold: " DIFFERING "; --directed takes edges as listed",
                                pair.row + table->base, pair.col + table->base);
    if (pair.differ)
        return REFUSE(source, WHOLE_FILE, DIFFERING ", so it is not undirected", pair.row + table->base,
                      pair.col + table->base);
    if (pair.found)
        source_warn(source, WARNING_BOTH_WAYS, WHOLE_FILE, "an edge that is listed both ways counts once");
    return true;
}

/* `statement` is NULL where the option says so. */
static bool mirror(struct table *table, enum symmetry symmetry, const struct statement *statement)
{
    struct source *source = table->text.source;
    struct triplets *triplets = &table->triplets;
    struct triplet_survey survey = triplets_survey(triplets);
    int64_t side = triplets->rows > triplets->cols ? triplets->rows : triplets->cols;
    if (triplets->rows != triplets->cols && source->options.shape != SHAPE_FIT)
        return statement ? REFUSE_STATEMENT(source, statement,
                                            "cannot hold of a matrix that is %" PRId64 " x %" PRId64,
                                            triplets->rows, triplets->cols)
                         : REFUSE(source, WHOLE_FILE, "an undirected graph's shape must be square");
    triplets->mirror = (enum mirroring)(symmetry - SYMMETRY_GENERAL);
    table->is_mirrored = true;
    return triplets_grow(triplets, source, WHOLE_FILE, side, side, 0) &&
           (!survey.above || !survey.below || merge_directions(table, statement));
}

/* The statement, if any, by which entries may be missing and no option has spoken. */
static const struct statement *claim_of(const struct table *table)
{
    const struct read_options *options = &table->text.source->options;
    const struct statements *statements = &table->preamble.statements;
    const struct statement *symmetry = &statements->on[TOPIC_SYMMETRY];
    if (options->directed || options->undirected || statements->on[TOPIC_LISTING].value == LISTS_EACH_ONCE)
        return NULL;
    if (symmetry->value > SYMMETRY_GENERAL)
        return symmetry;
    if (statements->against[TOPIC_SYMMETRY].line)
        return &statements->against[TOPIC_SYMMETRY];
    return !is_firm(symmetry) && statements->on[TOPIC_LISTING].line ? &statements->on[TOPIC_LISTING] : NULL;
}

bool table_settle_symmetry(struct table *table)
{
    struct source *source = table->text.source;
    const struct statements *statements = &table->preamble.statements;
    const struct statement *claim = claim_of(table), *unit = &statements->on[TOPIC_UNIT_DIAGONAL];
    if (source->options.undirected)
        return mirror(table, SYMMETRY_EQUAL, NULL);
    if (!source->options.directed && statements->on[TOPIC_LISTING].value == LISTS_EACH_ONCE)
        statement_warn(source, WARNING_BOTH_WAYS, &statements->on[TOPIC_LISTING],
                       "is not followed, and edges are read as listed; --undirected mirrors them");
    if (source->options.directed || (!claim && !unit->line))
        return true;
    struct triplet_survey survey = triplets_survey(&table->triplets);
    if (unit->line && survey.above + survey.below == table->triplets.count)
        return REFUSE_STATEMENT(source, unit,
                                "speaks of a diagonal that the file does not list; add its entries");
    bool is_clear = claim == &statements->on[TOPIC_SYMMETRY] && is_firm(claim) &&
                    !statements->against[TOPIC_SYMMETRY].line &&
                    (claim->value > SYMMETRY_EQUAL || !statements->on[TOPIC_SIGNED].line);
    table->has_both_sides = survey.above && survey.below;
    /* A matrix with entries on both sides should list them all, as table_check_symmetry sees. */
    bool may_face =
        is_firm(&statements->on[TOPIC_GRAPH]) && is_stated(statements, TOPIC_SYMMETRY, SYMMETRY_EQUAL);
    return !is_clear || (table->has_both_sides && !may_face) || mirror(table, claim->value, claim);
}

bool table_check_symmetry(const struct table *table, const struct csr *a)
{
    struct source *source = table->text.source;
    const struct statements *statements = &table->preamble.statements;
    const struct statement *claim = claim_of(table);
    if (!claim || table->is_mirrored || has_symmetric_pattern(a))
        return true;
    bool may_be_mirrored = a->rows == a->cols && (!table->has_both_sides || statements->on[TOPIC_GRAPH].line);
    if (claim->is_loose && !may_be_mirrored)
        return true;
    /* --undirected copies values as they are. */
    const char *remedy =
        statements->on[TOPIC_SIGNED].line || value_is_complex(a->value_type)
            ? "state one symmetry in a comment of its own, or list both triangles; --directed takes the "
              "entries as listed"
            : "give --undirected to mirror the entries, or --directed to take them as listed";
    return statements_agree(statements, TOPIC_SYMMETRY, source, remedy) &&
           REFUSE_STATEMENT(
               source, claim, "%s; %s",
               claim == &statements->on[TOPIC_LISTING] ? "does not say what the other triangle holds"
               : may_be_mirrored ? "could mean that each entry stands for its mirror image too"
                                 : "does not fit entries that are neither one triangle nor both in full",
               remedy);
}
