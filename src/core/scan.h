/* Prefix sums, which turn counts into offsets. */
#ifndef LAC_CORE_SCAN_H
#define LAC_CORE_SCAN_H

#include "core/context.h"

/* Replaces counts[0, n) by the sum of the counts before each, and sets counts[n] to their total.
 * With `total`, it waits for that sum, and fails with LAC_ERROR_OVERFLOW if `index` cannot hold it.
 */
lac_status lac_scan(lac_stream *stream, lac_index_type index, void *counts, int64_t n,
                    int64_t *total);

#endif
