#include "profiler/cluster/partition/steps.h"

#include "kernels/base/numbers.h"

#include <math.h>

enum { NONE = -1, UNSEEN = 0, IN_SKELETON = 1 };

struct piece {
    int32_t entries;
    int32_t hub;  /* a row to which it has lost an edge, or NONE */
    int32_t part; /* NONE until it is placed */
};

struct survey {
    struct graph *graph;
    const struct csr *a;
    uint32_t hub_degree; /* a hub has more */
    uint32_t *degree;    /* before thinning */
    int32_t *lost_hub;   /* of each row: the smallest to which it has lost an edge, or NONE */
    int32_t *queue;
};

/* AMD's bound for a dense row, unless that is an ordinary row of this matrix. */
static uint32_t find_hub_degree(const struct graph *graph)
{
    int64_t linked = graph_count_linked(graph);
    double mean = (double)graph->degree_sum / (double)max64(linked, 1);
    return (uint32_t)fmin(10 * fmax(sqrt((double)linked), mean), UINT32_MAX);
}

/* The same from either end. The sample draws a hub to where most of its neighbours are. */
static bool keeps_edge(const struct survey *survey, int32_t row, int32_t other)
{
    enum { SAMPLE_IN_HUB_DEGREE = 10 };
    int64_t degree = max64(survey->degree[row], survey->degree[other]);
    return degree <= survey->hub_degree ||
           scramble((uint64_t)min64(row, other) << 32 | max64(row, other)) % degree <
               survey->hub_degree / SAMPLE_IN_HUB_DEGREE;
}

static int32_t smaller_hub(const struct survey *survey, int32_t hub, int32_t other)
{
    return hub == NONE || (other != NONE && survey->degree[other] < survey->degree[hub]) ? other : hub;
}

static void thin_out(const struct survey *survey)
{
    struct graph *graph = survey->graph;
    for (int32_t row = 0; row < graph->vertices; row++)
        survey->degree[row] = graph->degree[row];
    for (int32_t row = 0; row < graph->vertices; row++) {
        int32_t *neighbours = graph->neighbours + graph->start[row];
        graph->degree[row] = 0;
        survey->lost_hub[row] = NONE;
        for (uint32_t i = 0; i < survey->degree[row]; i++)
            if (keeps_edge(survey, row, neighbours[i]))
                neighbours[graph->degree[row]++] = neighbours[i];
            else if (survey->degree[row] <= survey->hub_degree)
                survey->lost_hub[row] = smaller_hub(survey, survey->lost_hub[row], neighbours[i]);
    }
}

struct component {
    int32_t rows; /* they are in the survey's queue */
    int64_t entries;
    int32_t lost_hub;
    bool has_hub;
};

static struct component explore(const struct survey *survey, int32_t first, int32_t *marks)
{
    const struct graph *graph = survey->graph;
    struct component component = {.rows = 1, .lost_hub = NONE};
    survey->queue[0] = first;
    marks[first] = IN_SKELETON;
    for (int32_t next = 0; next < component.rows; next++) {
        int32_t row = survey->queue[next];
        component.entries += csr_length(survey->a, row);
        component.has_hub |= survey->degree[row] > survey->hub_degree;
        component.lost_hub = smaller_hub(survey, component.lost_hub, survey->lost_hub[row]);
        for (uint32_t i = 0; i < graph->degree[row]; i++) {
            int32_t neighbour = graph_neighbours(graph, row)[i];
            if (marks[neighbour] == UNSEEN) {
                marks[neighbour] = IN_SKELETON;
                survey->queue[component.rows++] = neighbour;
            }
        }
    }
    return component;
}

/* Returns the entries of the pieces that may go anywhere. */
static int64_t set_pieces_aside(struct skeleton *skeleton, const struct survey *survey, double most_entries)
{
    int64_t loose_entries = 0;
    for (int32_t row = 0; row < survey->graph->vertices; row++) {
        if (skeleton->vertex_of_row[row] == UNSEEN) {
            struct component component = explore(survey, row, skeleton->vertex_of_row);
            if (!component.has_hub && (double)component.entries <= most_entries) {
                for (int32_t i = 0; i < component.rows; i++)
                    skeleton->vertex_of_row[survey->queue[i]] = ~skeleton->piece_count;
                skeleton->pieces[skeleton->piece_count++] =
                    (struct piece){(int32_t)component.entries, component.lost_hub, NONE};
                loose_entries += component.lost_hub == NONE ? component.entries : 0;
            }
        }
    }
    return loose_entries;
}

bool skeleton_find(struct skeleton *skeleton, struct graph *graph, const struct csr *a,
                   const struct partition_request *request, struct arena *arena, struct error *error)
{
    struct arena brief = {0};
    struct survey survey = {.graph = graph,
                            .a = a,
                            .hub_degree = find_hub_degree(graph),
                            .degree = arena_alloc(&brief, a->rows, sizeof *survey.degree),
                            .lost_hub = arena_alloc(&brief, a->rows, sizeof *survey.lost_hub),
                            .queue = arena_alloc(&brief, a->rows, sizeof *survey.queue)};
    *skeleton = (struct skeleton){.vertex_of_row = arena_alloc(arena, a->rows, sizeof(int32_t)),
                                  .pieces = arena_alloc(arena, a->rows, sizeof(struct piece))};
    if (!survey.degree || !survey.lost_hub || !survey.queue || !skeleton->vertex_of_row ||
        !skeleton->pieces) {
        arena_release(&brief);
        return partition_lacks_memory(error);
    }
    thin_out(&survey);
    double slack_entries = request->tolerance * (double)a->nnz / request->parts;
    int64_t loose_entries = set_pieces_aside(skeleton, &survey, fmin(fmax(slack_entries, 1), INT32_MAX));
    arena_release(&brief);
    for (int32_t row = 0; row < a->rows; row++)
        if (skeleton->vertex_of_row[row] == IN_SKELETON) {
            skeleton->vertex_of_row[row] = skeleton->vertices++;
            skeleton->degree_sum += graph->degree[row];
        }
    double parts_filled = request->parts * ((double)(a->nnz - loose_entries) / (double)a->nnz);
    skeleton->parts = (int)fmin(ceil(parts_filled), skeleton->vertices);
    double room = parts_filled > 0 ? fmax(skeleton->parts / parts_filled - 1, 0) : 0;
    skeleton->tolerance = fmin(request->tolerance + (1 + request->tolerance) * room, 1);
    return true;
}

/* `room` holds the entries that each part lacks. */
static void join_hubs(const struct skeleton *skeleton, const int32_t *part_of_row, double *room)
{
    for (struct piece *piece = skeleton->pieces; piece < skeleton->pieces + skeleton->piece_count; piece++)
        if (piece->hub != NONE && piece->entries <= room[part_of_row[piece->hub]]) {
            piece->part = part_of_row[piece->hub];
            room[piece->part] -= piece->entries;
        }
}

/* In order, and in proportion to the room, so that no part exceeds the mean by more than one piece. Pieces
 * without entries still cost their x and y, and are shared equally. */
static void deal_out(const struct skeleton *skeleton, int parts, const double *room)
{
    struct piece *end = skeleton->pieces + skeleton->piece_count;
    double all_room = 0, entries = 0, dealt_entries = 0;
    int64_t empties = 0, dealt_empties = 0;
    for (int part = 0; part < parts; part++)
        all_room += room[part];
    for (const struct piece *piece = skeleton->pieces; piece < end; piece++)
        if (piece->part == NONE) {
            entries += piece->entries;
            empties += piece->entries == 0;
        }
    int part = 0;
    double room_so_far = room[0];
    for (struct piece *piece = skeleton->pieces; piece < end; piece++) {
        if (piece->part == NONE && piece->entries == 0) {
            piece->part = (int32_t)(dealt_empties++ * parts / max64(empties, 1));
        } else if (piece->part == NONE) {
            while (part + 1 < parts &&
                   (dealt_entries + piece->entries / 2.0) * all_room >= room_so_far * entries)
                room_so_far += room[++part];
            piece->part = part;
            dealt_entries += piece->entries;
        }
    }
}

bool skeleton_top_up(const struct skeleton *skeleton, const struct csr *a, int parts, int32_t *part_of_row,
                     struct arena *scratch, struct error *error)
{
    double *room = arena_alloc(scratch, parts, sizeof *room);
    if (!room)
        return partition_lacks_memory(error);
    for (int part = 0; part < parts; part++)
        room[part] = (double)divide_up(a->nnz, parts);
    for (int32_t row = 0; row < a->rows; row++)
        if (skeleton->vertex_of_row[row] >= 0)
            room[part_of_row[row]] = fmax(0, room[part_of_row[row]] - (double)csr_length(a, row));
    join_hubs(skeleton, part_of_row, room);
    deal_out(skeleton, parts, room);
    for (int32_t row = 0; row < a->rows; row++)
        if (skeleton->vertex_of_row[row] < 0)
            part_of_row[row] = skeleton->pieces[~skeleton->vertex_of_row[row]].part;
    return true;
}
