/* Variants: index. Devices: cuda. */
#include "gpu/kernels/flow.h"
#include "gpu/kernels/levels_kernels.h"

/* A thread per row, in the order of their turns. Rows of one warp may depend on each other, so no
 * thread blocks: each takes in the levels that are there, and the warp goes round until all are. */
INLINE void levels_spin(const levels_args *args, idx_t *ticket)
{
    enum { AHEAD = 4 }; /* loads in flight */
    triangle_shape shape = args->shape;
    volatile idx_t *levels = args->keys;
    int64_t turn = (int64_t)draw_ticket(args->counter, ticket) * GROUP_SIZE + thread_id();
    bool pending = turn < shape.rows;
    idx_t row = turn_of(shape, pending ? turn : 0), level = 0, next = 0;
    row_span span = span_of(args->a, shape, row);
    idx_t length = span.last - span.first;
    while (warp_any(pending)) {
        idx_t seen[AHEAD], before = next;
        UNROLL
        for (int i = 0; i < AHEAD; i++)
            seen[i] = pending && i < length - before
                          ? levels[args->a.columns[far_entry(shape, span, before + i)]]
                          : -1;
        UNROLL
        for (int i = 0; i < AHEAD; i++) {
            if (seen[i] >= 0 && next == before + i) {
                level = seen[i] < level ? level : seen[i] + 1;
                next++;
            }
        }
        if (pending && next == length) {
            levels[row] = level;
            pending = false;
        }
        /* Most warps are far from their turn. They wait in a loop short enough to leave the
         * schedulers to the others. */
        if (!warp_any(next > before) && warp_any(pending)) {
            volatile idx_t *awaited =
                pending ? &levels[args->a.columns[far_entry(shape, span, next)]] : NULL;
            while (!warp_any(awaited && *awaited >= 0))
                continue;
        }
    }
}
GROUP_KERNEL(levels_spin, GROUP_SIZE, idx_t)
