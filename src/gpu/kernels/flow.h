/* What the CUDA kernels share that run all levels in one launch, each row waiting for the very
 * values that it needs.
 *
 * They cannot deadlock. A group draws a ticket when it starts, and the ticket gives it its rows. It
 * waits only for rows of lower tickets, whose groups have therefore started, or for earlier rows in
 * other warps of its own. So the unfinished row of the lowest position can always go on. */
#ifndef LAC_GPU_KERNELS_FLOW_H
#define LAC_GPU_KERNELS_FLOW_H

#include "gpu/kernels/level_arrays.h"

/* Memory that is filled with this byte holds values that are not yet there, or a ticket of -1. */
enum { UNSET_BYTE = 0xff };

#ifdef LAC_KERNEL_CODE
#ifdef __CUDACC__
#define team_barrier(mask) __syncwarp(mask)
#define team_shuffle(mask, value, stride) __shfl_xor_sync(mask, value, stride)
#define warp_any(condition) __any_sync(0xffffffffU, condition)
#define warp_first(value) __shfl_sync(0xffffffffU, value, 0)
#define nap() __nanosleep(100)
#else
void team_barrier(uint32_t mask);
real_t team_shuffle(uint32_t mask, real_t value, int stride);
bool warp_any(bool condition);
int warp_first(int value);
void nap(void);
#endif

INLINE bool real_is_unset(real_t a)
{
    return real_bits(a) == ~(real_bits_t)0;
}

/* The parts of a complex value may arrive one at a time. */
INLINE bool is_unset(val_t a)
{
    return real_is_unset(val_re(a)) || real_is_unset(val_im(a));
}

INLINE val_t peek(const val_t *at)
{
    const volatile real_t *parts = (const volatile real_t *)at;
    return val_make(parts[0], VAL_IS_COMPLEX ? parts[1] : 0);
}

/* The unset pattern is a NaN, which an input may hold too. That one is published as another. */
INLINE void publish(val_t *at, val_t a)
{
    volatile real_bits_t *parts = (volatile real_bits_t *)at;
    parts[0] = real_bits(val_re(a)) - real_is_unset(val_re(a));
    if (VAL_IS_COMPLEX)
        parts[1] = real_bits(val_im(a)) - real_is_unset(val_im(a));
}

/* Every thread of the group makes the call, once. */
INLINE idx_t draw_ticket(idx_t *last_ticket, idx_t *shared)
{
    if (thread_id() == 0)
        *shared = idx_atomic_add(last_ticket, 1) + 1;
    group_barrier();
    return *shared;
}

/* A thread's place: it is `lane` of the `lanes` that work on the row at `position`, or -1. */
typedef struct {
    idx_t level, position;
    int lane, lanes;
} seat;

INLINE seat seat_in(level_arrays levels, int64_t slice, int64_t slices)
{
    seat own = {-1, -1, 0, 1};
    if (slice >= slices)
        return own;
    own.level = levels.slice_levels[slice];
    const idx_t *bins = levels.bins + (int64_t)own.level * LEVEL_BINS;
    int64_t slot =
        (slice - levels.first_slices[own.level]) * LEVEL_SLICE + thread_id() % LEVEL_SLICE;
    UNROLL
    for (int bin = 0; bin < LEVEL_BINS; bin++) {
        int lanes = LEVEL_SLICE >> bin;
        int64_t slots = (int64_t)(bins[bin + 1] - bins[bin]) * lanes;
        if (slot >= 0 && slot < slots) {
            own.position = bins[bin] + (idx_t)(slot / lanes);
            own.lane = (int)(slot % lanes);
            own.lanes = lanes;
        }
        slot -= slots;
    }
    return own;
}

/* The position that is to an earlier level what `own` is to its own; or -1 if there is no such
 * level. The front of a level can run far ahead of its back, so it tells little about that. */
INLINE idx_t position_in(level_arrays levels, seat own, int64_t level)
{
    if (level < 0)
        return -1;
    int64_t offset = own.position - levels.bins[(int64_t)own.level * LEVEL_BINS];
    return (idx_t)min64(levels.bins[level * LEVEL_BINS] + offset,
                        levels.bins[(level + 1) * LEVEL_BINS] - 1);
}

/* Holds the group back until `at` is set, with its first thread looking. Groups far ahead of their
 * turn would otherwise crowd out the loads of those whose turn it is. */
INLINE void pass_gate(const val_t *at)
{
    while (thread_id() == 0 && at && is_unset(peek(at)))
        continue;
    group_barrier();
}

INLINE val_t shuffle_value(uint32_t mask, val_t a, int stride)
{
    real_t re = team_shuffle(mask, val_re(a), stride);
    return val_make(re, VAL_IS_COMPLEX ? team_shuffle(mask, val_im(a), stride) : 0);
}
#endif

#endif
