/* The tridiagonal methods that run on any device. */
#include "ops/gtsv/gtsv_kernels.h"
#include "ops/gtsv/method.h"
#include "ops/gtsv/reduction_kernels.h"

enum {
    CPU_GRAIN = 4096,        /* rows that make another thread worth waking */
    REDUCTION_THREADS = 8,   /* on the CPU, to make up for its arithmetic */
    GPU_COLUMNS_PER_ROW = 8, /* with as many, elimination keeps a GPU as busy as reduction would */
    MOST_STAGES = 12,        /* for 2^31 rows */
};

typedef struct {
    lac_gtsv_state common;
    void *kept;
} elimination_state;

static lac_status analyse_elimination(lac_stream *stream, lac_plan *plan)
{
    (void)stream;
    elimination_state *state = plan->state;
    const lac_gtsv_shape *shape = lac_gtsv_begin(plan);
    state->kept = lac_take(&plan->memory, shape->rows * shape->columns,
                           ELIMINATION_KEPT * lac_value_size(shape->type));
    return plan->memory.status;
}

static lac_status execute_elimination(lac_stream *stream, lac_plan *plan, const void *arguments)
{
    const elimination_state *state = plan->state;
    const lac_gtsv_shape *shape = plan->problem.settings;
    const lac_gtsv_args *args = arguments;
    int variant = lac_variant(shape->type, LAC_INDEX_AUTO);
    gtsv_eliminate_args all = {args->arrays, state->kept,         shape->columns,
                               args->layout, {shape->columns, 1}, shape->columns};
    if (!lac_on_cpu(plan)) {
        LAC_TRY(LAC_LAUNCH_WITH(stream, gtsv_eliminate, variant, &all));
        return LAC_LAUNCH_WITH(stream, gtsv_substitute, variant, &all);
    }
    all.kept_steps = (dense_steps){1, ELIMINATION_KEPT * shape->rows};
    all.count = plan->method == &lac_gtsv_reference
                    ? 1
                    : lac_threads_for(lac_context_of(plan), shape->columns,
                                      lac_ceil_div(CPU_GRAIN, shape->rows));
    LAC_TRY(LAC_LAUNCH_WITH(stream, gtsv_eliminate_parts, variant, &all));
    return LAC_LAUNCH_WITH(stream, gtsv_substitute_parts, variant, &all);
}

const lac_method lac_gtsv_reference = {
    .name = "reference",
    .operation = &lac_gtsv_operation,
    .devices = LAC_ON_CPU,
    .named_only = true,
    .state_size = sizeof(elimination_state),
    .analyse = analyse_elimination,
    .execute = execute_elimination,
};

const lac_method lac_gtsv_elimination = {
    .name = "elimination",
    .operation = &lac_gtsv_operation,
    .devices = LAC_ON_ANY,
    .state_size = sizeof(elimination_state),
    .analyse = analyse_elimination,
    .execute = execute_elimination,
};

typedef struct {
    lac_gtsv_state common;
    reduction_args stages[MOST_STAGES];
    int count;
} reduction_state;

static bool reduction_pays(const lac_plan *plan, const lac_gtsv_shape *shape)
{
    if (!lac_on_cpu(plan))
        return shape->rows > 32 &&
               shape->columns < GPU_COLUMNS_PER_ROW * lac_min(shape->rows, 1024);
    return lac_threads_for(lac_context_of(plan), shape->rows, 8 * CPU_GRAIN) >=
           REDUCTION_THREADS * shape->columns;
}

static lac_status analyse_reduction(lac_stream *stream, lac_plan *plan)
{
    (void)stream;
    reduction_state *state = plan->state;
    const lac_gtsv_shape *shape = plan->problem.settings;
    if (plan->automatic && !reduction_pays(plan, shape))
        return lac_decline("a thread for each system is faster");
    lac_gtsv_begin(plan);
    size_t size = lac_value_size(shape->type);
    reduction_args stage = {.pairs = lac_ceil_div(shape->rows, 2), .span = 1};
    stage.joints = lac_take(&plan->memory, (stage.pairs + 1) * shape->columns, 2 * size);
    stage.link_count = stage.pairs;
    do {
        int64_t steps = lac_max(lac_min(stage.link_count, REDUCTION_FAN) - 1, 0);
        stage.joined_count = lac_ceil_div(stage.link_count, REDUCTION_FAN);
        stage.count = stage.joined_count * shape->columns;
        stage.joined = lac_take(&plan->memory, stage.count, LINK_VALUES * size);
        stage.kept = lac_take(&plan->memory, stage.count * steps, JOINT_VALUES * size);
        state->stages[state->count++] = stage;
        stage.links = stage.joined;
        stage.link_count = stage.joined_count;
        stage.span *= REDUCTION_FAN;
    } while (stage.link_count > 1);
    return plan->memory.status;
}

static lac_status execute_reduction(lac_stream *stream, lac_plan *plan, const void *arguments)
{
    reduction_state *state = plan->state;
    const lac_gtsv_shape *shape = plan->problem.settings;
    const lac_gtsv_args *args = arguments;
    int variant = lac_variant(shape->type, LAC_INDEX_AUTO);
    for (int i = 0; i < state->count; i++) {
        state->stages[i].arrays = args->arrays;
        state->stages[i].layout = args->layout;
        LAC_TRY(LAC_LAUNCH_WITH(stream, reduction_join, variant, &state->stages[i]));
    }
    for (int i = state->count - 1; i >= 0; i--)
        LAC_TRY(LAC_LAUNCH_WITH(stream, reduction_split, variant, &state->stages[i]));
    reduction_args all = state->stages[0];
    all.count = shape->rows * shape->columns;
    return LAC_LAUNCH_WITH(stream, reduction_store, variant, &all);
}

const lac_method lac_gtsv_reduction = {
    .name = "reduction",
    .operation = &lac_gtsv_operation,
    .devices = LAC_ON_ANY,
    .state_size = sizeof(reduction_state),
    .analyse = analyse_reduction,
    .execute = execute_reduction,
};
