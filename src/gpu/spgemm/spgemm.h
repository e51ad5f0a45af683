/* Sparse products on a GPU. */
#ifndef LAC_GPU_SPGEMM_SPGEMM_H
#define LAC_GPU_SPGEMM_SPGEMM_H

#include "gpu/kernels/spgemm_pattern_kernels.h"
#include "ops/products/stages.h"

typedef struct {
    leader_rows rows;
    int64_t count;
    const void *shifts; /* of B; NULL if every row counts as a leader */
    void *anchors;      /* see leaders_args */
} lac_leaders;

/* Finds the leaders, with arrays from `scratch`, and puts the length of each row in c.offsets.
 * `pass` is then ready for lac_spgemm_fill. */
lac_status lac_spgemm_count(lac_arena *scratch, const lac_stage *stage, lac_leaders *leaders,
                            row_union_args *pass);
lac_status lac_spgemm_fill(lac_stream *stream, const lac_stage *stage, const lac_leaders *leaders,
                           row_union_args *pass);

/* The least power of two that reaches `wanted`, within [fewest, most]. */
static inline int32_t lac_lanes_for(double wanted, int fewest, int most)
{
    int lanes = fewest;
    while (lanes < wanted && lanes < most)
        lanes *= 2;
    return lanes;
}

#endif
