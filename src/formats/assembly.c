/* An assembly is the map of a view, kept after its source has gone. */
#include "core/call.h"
#include "core/job.h"
#include "formats/dense.h"
#include "formats/format.h"
#include "formats/values.h"
#include "lacuna/convert.h"

struct lac_assembly {
    lac_object object;
    lac_matrix *matrix;
    lac_value_map map;
    int64_t triplets;
};

static void destroy(void *handle)
{
    lac_assembly *assembly = handle;
    lac_free(lac_stream_of(assembly), assembly->map.positions);
    lac_free(lac_stream_of(assembly), assembly->map.runs);
    lac_release(assembly->matrix);
}

static lac_status assemble(lac_assembly *assembly, const lac_matrix *triplets, lac_view *view)
{
    lac_context *context = lac_context_of(triplets);
    LAC_TRY(lac_view_prepare(context->stream, triplets, &triplets->desc, false, false, view));
    if (!view->gathers)
        return lac_matrix_convert(triplets, &(lac_convert_options){.index = view->csr.index},
                                  &assembly->matrix);
    LAC_TRY(lac_sum_values(context->stream, &view->csr, view->map, triplets->desc.values));
    assembly->map = view->map;
    view->memory.count = 0; /* the view held the map and the matrix's arrays, and nothing else */
    return lac_matrix_adopt(context, &view->csr, &assembly->matrix);
}

static lac_status create(const lac_matrix *triplets, lac_assembly **result, lac_matrix **matrix)
{
    LAC_TRY(lac_check_released(triplets));
    if (triplets->desc.batch > 1)
        return lac_fail(LAC_ERROR_ARGUMENT, "an assembly takes one list of triplets, not a batch");
    lac_assembly *assembly = lac_object_create(lac_context_of(triplets), sizeof *assembly, destroy);
    if (!assembly)
        return LAC_ERROR_MEMORY;
    assembly->triplets = triplets->desc.entries;
    lac_view view;
    lac_status status = assemble(assembly, triplets, &view);
    lac_view_close(lac_stream_of(triplets), &view);
    if (status) {
        lac_release(assembly);
        return status;
    }
    *result = assembly;
    *matrix = lac_retain(assembly->matrix);
    return LAC_OK;
}

lac_status lac_assembly_create(const lac_matrix *triplets, lac_assembly **assembly,
                               lac_matrix **matrix)
{
    LAC_REQUIRE(assembly);
    *assembly = NULL;
    LAC_REQUIRE(matrix);
    *matrix = NULL;
    return LAC_CALL(triplets, create(triplets, assembly, matrix));
}

typedef struct {
    lac_job job;
    const lac_assembly *assembly;
    const lac_dense *values;
} update_job;

static lac_status run_update(lac_stream *stream, const lac_job *job)
{
    const update_job *update = (const update_job *)job;
    lac_matrix *matrix = update->assembly->matrix;
    lac_csr csr = lac_csr_of(matrix);
    matrix->value_version++;
    return lac_gather_values(stream, &csr, update->assembly->map, update->values->values, 1, 0);
}

static void destroy_update(void *handle)
{
    const update_job *job = handle;
    lac_release(job->assembly);
    lac_release(job->values);
}

static lac_status submit(lac_stream *stream, const lac_assembly *assembly, const lac_dense *values)
{
    static const lac_job_kind kind = {.run = run_update};
    lac_matrix_expect_write(assembly->matrix, stream);
    if (lac_runs_at_once(stream))
        return lac_job_run(stream, &(update_job){{.kind = &kind}, assembly, values}.job);
    update_job *job = lac_job_create(lac_context_of(stream), &kind, sizeof *job, destroy_update);
    if (!job)
        return LAC_ERROR_MEMORY;
    job->assembly = lac_retain(assembly);
    job->values = lac_retain(values);
    return lac_job_submit(stream, &job->job);
}

static lac_status update(lac_assembly *assembly, const lac_dense *values)
{
    const lac_matrix_desc *d = &assembly->matrix->desc;
    LAC_TRY(lac_check_context(lac_context_of(assembly), values, "values"));
    LAC_TRY(lac_check_released(assembly->matrix));
    if (values->desc.type != d->type)
        return lac_fail(LAC_ERROR_ARGUMENT, "the values are %s, but the matrix is %s",
                        lac_value_name(values->desc.type), lac_value_name(d->type));
    if (lac_dense_count(values) != assembly->triplets || !lac_dense_is_packed(values))
        return lac_fail(LAC_ERROR_SHAPE,
                        "the assembly takes %" PRId64 " values with no gaps, not %" PRId64
                        " spread over %" PRId64,
                        assembly->triplets, lac_dense_count(values), lac_dense_span(values));
    return submit(lac_stream_of(assembly), assembly, values);
}

lac_status lac_assembly_update(lac_assembly *assembly, const lac_dense *values)
{
    return LAC_CAPTURABLE_CALL(assembly, update(assembly, values));
}

void lac_assembly_free(lac_assembly *assembly)
{
    lac_release(assembly);
}
