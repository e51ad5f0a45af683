/* Colouring from the inside. It depends on the pattern alone, so a method's analysis does it. */
#ifndef LAC_OPS_COLOR_COLOR_H
#define LAC_OPS_COLOR_COLOR_H

#include "lacuna/color.h"
#include "ops/color/adjacency.h"
#include "ops/plan.h"

struct lac_coloring {
    lac_object object;
    lac_coloring_desc desc;
};

typedef struct {
    lac_csr graph; /* A at first; it has at least one row */
    int distance;
    bool automatic;
    lac_arena scratch;
    int32_t *colors; /* the result, on the device */
    int64_t count;
} lac_color_job;

/* A method's `analyse` hands its algorithm to this. The plan's state is a lac_coloring pointer. */
lac_status lac_color_analyse(lac_stream *stream, lac_plan *plan,
                             lac_status (*algorithm)(lac_color_job *job));
void lac_color_destroy(lac_stream *stream, lac_plan *plan);

#define LAC_COLOR_METHOD \
    .operation = &lac_color_operation, .state_size = sizeof(void *), .destroy = lac_color_destroy

extern const lac_operation lac_color_operation;
extern const lac_method lac_color_reference, lac_color_greedy, lac_color_greedy_on_host,
    lac_color_speculative, lac_color_jones_plassmann;

/* Makes job->graph the symmetric graph in which exactly the rows that must differ are joined. */
lac_status lac_color_conflict_graph(lac_color_job *job, bool sorted);

/* Turns any numbers in job->colors into a valid colouring of that graph, keeping what it can. */
lac_status lac_color_repair(lac_color_job *job);

lac_status lac_check_distance(int distance);
lac_status lac_color_check(const lac_matrix *a, const char *method, lac_verdict *verdict);

#endif
