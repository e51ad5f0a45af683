/* The public colouring calls. */
#include "ops/color/color.h"

#include "core/call.h"
#include "formats/sort.h"
#include "ops/reorder/permutation.h"
#include "ops/reorder/permutation_kernels.h"

static const lac_method *const methods[] = {
    &lac_color_greedy,          &lac_color_speculative, &lac_color_greedy_on_host,
    &lac_color_jones_plassmann, &lac_color_reference,   NULL,
};

const lac_operation lac_color_operation = {
    .name = "color",
    .methods = methods,
    .takes_storage_types = true,
    .check = lac_color_check,
};

static void destroy(void *handle)
{
    lac_coloring *coloring = handle;
    lac_free(lac_stream_of(coloring), coloring->desc.colors);
}

lac_status lac_color_analyse(lac_stream *stream, lac_plan *plan,
                             lac_status (*algorithm)(lac_color_job *job))
{
    const lac_matrix *a = plan->problem.matrices[0];
    LAC_TRY(lac_check_graph(a, "colouring"));
    lac_coloring *coloring = lac_object_create(lac_context_of(plan), sizeof *coloring, destroy);
    if (!coloring)
        return LAC_ERROR_MEMORY;
    *(lac_coloring **)plan->state = coloring;

    lac_view view;
    LAC_TRY(lac_view_open(stream, a, LAC_PLAIN, &view));
    lac_color_job job = {.graph = view.csr,
                         .distance = *(const int *)plan->problem.settings,
                         .automatic = plan->automatic,
                         .scratch = {.stream = stream}};
    job.colors = lac_take(&job.scratch, a->desc.rows, sizeof *job.colors);
    lac_status status = job.scratch.status;
    if (!status && a->desc.rows > 0)
        status = algorithm(&job);
    coloring->desc = (lac_coloring_desc){a->desc.rows, job.count, job.distance, plan->method->name,
                                         lac_arena_keep(&job.scratch, job.colors)};
    lac_arena_free(&job.scratch);
    lac_view_close(stream, &view);
    return status;
}

void lac_color_destroy(lac_stream *stream, lac_plan *plan)
{
    (void)stream;
    lac_release(*(lac_coloring **)plan->state);
}

lac_status lac_check_distance(int distance)
{
    if (distance != 1 && distance != 2)
        return lac_fail(LAC_ERROR_ARGUMENT, "the distance must be 1 or 2, not %d", distance);
    return LAC_OK;
}

static lac_status create_plan(const lac_matrix *a, const lac_color_options *options,
                              lac_plan **plan)
{
    int distance = options && options->distance ? options->distance : 1;
    LAC_TRY(lac_check_distance(distance));
    lac_problem problem = {.operation = &lac_color_operation,
                           .matrices = {a},
                           .settings = &distance,
                           .settings_size = sizeof distance};
    return lac_plan_create(&problem,
                           &(lac_plan_options){.method = options ? options->method : NULL}, plan);
}

static lac_status execute(lac_plan *plan, lac_coloring **coloring)
{
    LAC_TRY(lac_check_plan(plan, &lac_color_operation));
    LAC_TRY(lac_plan_update(lac_stream_of(plan), plan));
    *coloring = lac_retain(*(lac_coloring **)plan->state);
    return LAC_OK;
}

static lac_status once(const lac_matrix *a, const lac_color_options *options,
                       lac_coloring **coloring)
{
    lac_plan *plan = NULL;
    LAC_TRY(create_plan(a, options, &plan));
    lac_status status = execute(plan, coloring);
    lac_release(plan);
    return status;
}

lac_status lac_color(const lac_matrix *a, const lac_color_options *options, lac_coloring **coloring)
{
    LAC_REQUIRE(coloring);
    *coloring = NULL;
    return LAC_CALL(a, once(a, options, coloring));
}

lac_status lac_color_plan(const lac_matrix *a, const lac_color_options *options, lac_plan **plan)
{
    LAC_REQUIRE(plan);
    *plan = NULL;
    return LAC_CALL(a, create_plan(a, options, plan));
}

lac_status lac_color_execute(lac_plan *plan, lac_coloring **coloring)
{
    LAC_REQUIRE(coloring);
    *coloring = NULL;
    return LAC_CALL(plan, execute(plan, coloring));
}

lac_coloring_desc lac_coloring_describe(const lac_coloring *coloring)
{
    return coloring ? coloring->desc : (lac_coloring_desc){.method = ""};
}

lac_status lac_coloring_get(const lac_coloring *coloring, int32_t *host_colors)
{
    if (lac_coloring_describe(coloring).rows > 0)
        LAC_REQUIRE(host_colors);
    return LAC_CALL(coloring,
                    lac_download(lac_stream_of(coloring), host_colors, coloring->desc.colors,
                                 coloring->desc.rows, sizeof *host_colors));
}

static lac_status sort_by_color(lac_arena *scratch, const lac_coloring_desc *coloring,
                                int64_t *order, int64_t *host_starts)
{
    lac_stream *stream = scratch->stream;
    int64_t *keys = lac_take(scratch, coloring->rows, sizeof *keys);
    int64_t *starts = lac_take_zeros(scratch, coloring->count + 1, sizeof *starts);
    LAC_TRY(scratch->status);
    group_args args = {coloring->colors, keys, order, starts, coloring->rows};
    LAC_TRY(LAC_LAUNCH_WITH(stream, group_keys, 0, &args));
    LAC_TRY(lac_sort_pairs(stream, LAC_I64, keys, order, coloring->rows));
    if (!host_starts)
        return LAC_OK;
    LAC_TRY(LAC_LAUNCH_WITH(stream, group_starts, 0, &args));
    return lac_download(stream, host_starts, starts, coloring->count + 1, sizeof *starts);
}

static lac_status group(const lac_coloring *coloring, int64_t *host_starts,
                        lac_permutation **result)
{
    lac_permutation *permutation = NULL;
    LAC_TRY(lac_permutation_allocate(lac_context_of(coloring), coloring->desc.rows, &permutation));
    lac_arena scratch = {.stream = lac_stream_of(coloring)};
    lac_status status = sort_by_color(&scratch, &coloring->desc, permutation->order, host_starts);
    lac_arena_free(&scratch);
    return lac_permutation_finish(status, permutation, result);
}

lac_status lac_coloring_permutation(const lac_coloring *coloring, int64_t *host_starts,
                                    lac_permutation **permutation)
{
    LAC_REQUIRE(permutation);
    *permutation = NULL;
    return LAC_CALL(coloring, group(coloring, host_starts, permutation));
}

void lac_coloring_free(lac_coloring *coloring)
{
    lac_release(coloring);
}
