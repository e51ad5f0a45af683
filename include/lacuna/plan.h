/* A plan is an operation analysed for particular matrices, with a method chosen for them.
 *
 * Plans follow their matrices: after new values or a new pattern, the next use catches up. */
#ifndef LACUNA_PLAN_H
#define LACUNA_PLAN_H

#include "lacuna/types.h"

LAC_BEGIN_DECLS

/* Zero in any field is the default, and so is a NULL pointer to the options. */
typedef struct {
    const char *method; /* "auto", or a name from lac_method_name, which never falls back */
    int64_t uses;       /* expected executions, if known: few of them do not repay an analysis */
} lac_plan_options;

/* The name of the method that the plan runs. */
LAC_API const char *lac_plan_method(const lac_plan *plan);

/* Device memory that the plan holds. */
LAC_API int64_t lac_plan_bytes(const lac_plan *plan);

LAC_API void lac_plan_free(lac_plan *plan);

/* The methods of an operation (such as "spmv") on the context's device, in the order in which
 * `auto` considers them; NULL past the last. */
LAC_API const char *lac_method_name(const lac_context *context, const char *operation, int index);

LAC_END_DECLS
#endif
