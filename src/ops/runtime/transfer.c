/* Uploads and downloads that are not waited for. */
#include "core/call.h"
#include "core/job.h"
#include "core/queue.h"
#include "core/stream.h"
#include "formats/dense.h"

typedef struct {
    lac_job job;
    const lac_dense *dense;
    void *host;
    lac_direction direction;
} transfer_job;

static lac_status run(lac_stream *stream, const lac_job *job)
{
    const transfer_job *transfer = (const transfer_job *)job;
    void *device = transfer->dense->values, *host = transfer->host;
    bool up = transfer->direction == LAC_TO_DEVICE;
    return lac_start_transfer(stream, up ? device : host, up ? host : device, (size_t)job->bytes,
                              transfer->direction);
}

static void destroy(void *job)
{
    lac_release(((transfer_job *)job)->dense);
}

static lac_status submit(lac_stream *stream, const lac_dense *dense, void *host_values,
                         lac_direction direction)
{
    static const lac_job_kind kind = {.run = run};
    LAC_TRY(lac_stream_choose(lac_stream_of(dense), &stream));
    LAC_TRY(lac_check_uncaptured(stream, "a transfer"));
    if (lac_dense_count(dense) > 0)
        LAC_REQUIRE(host_values);
    if (!lac_dense_is_packed(dense))
        return lac_fail(LAC_ERROR_ARGUMENT, "the object has gaps; transfer it with lac_dense_set "
                                            "or lac_dense_get");
    transfer_job *job = lac_job_create(lac_context_of(dense), &kind, sizeof *job, destroy);
    if (!job)
        return LAC_ERROR_MEMORY;
    job->job.bytes = lac_dense_count(dense) * (int64_t)lac_value_size(dense->desc.type);
    job->dense = lac_retain(dense);
    job->host = host_values;
    job->direction = direction;
    return lac_job_submit(stream, &job->job);
}

lac_status lac_dense_set_async(lac_stream *stream, lac_dense *dense, const void *host_values)
{
    return LAC_CAPTURABLE_CALL(dense, submit(stream, dense, (void *)host_values, LAC_TO_DEVICE));
}

lac_status lac_dense_get_async(lac_stream *stream, const lac_dense *dense, void *host_values)
{
    return LAC_CAPTURABLE_CALL(dense, submit(stream, dense, host_values, LAC_TO_HOST));
}
