/* Incomplete factors as preconditioners. */
#ifndef LAC_OPS_FACTOR_H
#define LAC_OPS_FACTOR_H

#include "core/context.h"
#include "lacuna/factor.h"

/* Readies the two triangular solves; due after lac_ilu0, lac_ic0 and each lac_factor_update. */
lac_status lac_factor_prepare(lac_stream *stream, lac_factor *factor);

/* x = (L U)⁻¹ b or (L Lᴴ)⁻¹ b on contiguous vectors, which may be the same. It neither allocates
 * nor waits. */
lac_status lac_factor_apply(lac_stream *stream, const lac_factor *factor, const void *b, void *x);

#endif
