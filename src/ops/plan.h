/* Operations, their methods, and the plans that choose among them. */
#ifndef LAC_OPS_PLAN_H
#define LAC_OPS_PLAN_H

#include "formats/view.h"
#include "lacuna/plan.h"
#include "lacuna/validate.h"
#include "ops/task.h"

typedef struct lac_method lac_method;

typedef struct {
    const char *name;
    const lac_method *const *methods; /* NULL-terminated; `auto` tries the driver's first */
    /* Optional: stands in, inside the caller's own capture, for methods that have a `refresh`.
     * It runs on the plan's views alone. */
    const char *capture_method;
    bool takes_storage_types; /* f16 and bf16 */
    bool takes_batches;
    /* For lac_validate: runs the operation on `a` by `method`, with operands of its own making, and
     * judges the result. It declines a matrix that the operation does not apply to. */
    lac_status (*check)(const lac_matrix *a, const char *method, lac_verdict *verdict);
} lac_operation;

/* Every operation, NULL-terminated. */
extern const lac_operation *const lac_operations[];

/* One way to do one operation. */
struct lac_method {
    const char *name;
    const lac_operation *operation;
    lac_device_kind devices;
    bool named_only;   /* never chosen by `auto` */
    size_t state_size; /* plan->state starts as this many zero bytes */

    /* Prepares for the pattern and the current values, or returns lac_decline(why). Under `auto`
     * (plan->automatic) it also declines matrices on which a later method is faster. */
    lac_status (*analyse)(lac_stream *stream, lac_plan *plan);

    /* Takes in new values, or declines to get a new analysis. NULL if values are read in place. */
    lac_status (*refresh)(lac_stream *stream, lac_plan *plan);

    /* Queues the operation, with no allocation and no wait. `args` is the operation's own struct.
     */
    lac_status (*execute)(lac_stream *stream, lac_plan *plan, const void *args);

    /* Optional: frees what is not in plan->memory, also after a failed analysis. */
    void (*destroy)(lac_stream *stream, lac_plan *plan);
};

#define lac_decline(...) lac_fail(LAC_ERROR_UNAVAILABLE, __VA_ARGS__)

/* What a plan is for. */
enum { LAC_PLAN_MATRICES = 3 };
typedef struct {
    const lac_operation *operation;
    const lac_matrix *matrices[LAC_PLAN_MATRICES]; /* the first is never NULL */
    lac_op ops[LAC_PLAN_MATRICES];
    const void *settings; /* the operation's own options; the plan keeps a copy */
    size_t settings_size;
} lac_problem;

struct lac_plan {
    lac_object object;
    lac_problem problem;
    const lac_method *method; /* NULL while the plan has no valid analysis */
    const lac_method *named;  /* the caller's choice; NULL under `auto` */
    bool automatic;
    bool cached;        /* held by its matrix, which it therefore does not retain */
    int64_t uses;       /* expected executions; INT64_MAX if unknown */
    lac_stream *stream; /* retained; NULL for the context's */
    void *state;        /* the method's, on the host */
    lac_arena memory;   /* the method's, on the device */
    struct {
        lac_view view;
        bool viewed; /* by the current method */
        bool announced;
        uint64_t pattern_version, value_version;
    } inputs[LAC_PLAN_MATRICES];
};

/* Checks the matrices' context and types, chooses a method and analyses. */
lac_status lac_plan_create(const lac_problem *problem, const lac_plan_options *options,
                           lac_plan **plan);

/* The plan of a one-shot call, which the matrix keeps in `slot` for the next such call. */
lac_status lac_plan_cached(const lac_problem *problem, int slot, lac_plan **plan);

/* For `analyse`: op(matrices[i]) as canonical CSR, which the plan then keeps up to date. It stays
 * at lac_plan_csr(plan, i). */
lac_status lac_plan_view(lac_stream *stream, lac_plan *plan, int i, lac_op op, const lac_csr **csr);

static inline const lac_csr *lac_plan_csr(const lac_plan *plan, int i)
{
    return &plan->inputs[i].view.csr;
}

static inline lac_stream *lac_plan_stream(const lac_plan *plan)
{
    return plan->stream ? plan->stream : lac_stream_of(plan);
}

/* Fails unless `plan` is a plan of `operation`. */
lac_status lac_check_plan(const lac_plan *plan, const lac_operation *operation);

/* Chooses a method afresh and analyses. The open views must be up to date. */
lac_status lac_plan_analyse(lac_stream *stream, lac_plan *plan);

/* The one place where a plan catches up with its matrices. It may allocate and wait. A solver
 * calls it before its loop, and then the method directly. */
lac_status lac_plan_update(lac_stream *stream, lac_plan *plan);

/* The same, less the work that lac_plan_execute does anyway: for lac_submit, and before a replay.
 */
lac_status lac_plan_prepare(lac_stream *stream, lac_plan *plan);

/* Whether the plan's matrices can change unseen while its method keeps a copy of their values.
 * A graph could not keep such a plan fresh between its own steps. */
bool lac_plan_misses_writes(const lac_plan *plan);

/* Inside the caller's own capture, where no analysis can run: fails if the plan needs one. */
lac_status lac_plan_check_capture(const lac_plan *plan);

/* Queues the operation on an up-to-date plan, gathering again any view of values that can change
 * unseen. It can be captured. */
lac_status lac_plan_execute(lac_stream *stream, lac_plan *plan, const void *args);

#endif
