/* CUDA graphs, made by capturing a stream. */
#include "core/memory.h"
#include "core/replay.h"
#include "gpu/cuda/device.h"

bool lac_cuda_captured(const lac_stream *stream)
{
    enum cudaStreamCaptureStatus state = cudaStreamCaptureStatusNone;
    cudaError_t error = cudaStreamIsCapturing(stream->native, &state);
    if (error != cudaSuccess)
        cudaGetLastError();
    /* The default stream is out of use while any blocking stream is captured. */
    return state != cudaStreamCaptureStatusNone || error == cudaErrorStreamCaptureImplicit;
}

/* A relaxed capture of a non-blocking stream restricts no other stream or thread. */
static lac_status begin(lac_context *context, void **native_stream)
{
    lac_cuda_device *device = context->device;
    if (!device->capture_stream)
        CUDA_TRY(cudaStreamCreateWithFlags(&device->capture_stream, cudaStreamNonBlocking));
    *native_stream = device->capture_stream;
    return lac_cuda_check(
        cudaStreamBeginCapture(device->capture_stream, cudaStreamCaptureModeRelaxed));
}

static void destroy(lac_context *context, void *native)
{
    lac_cuda_graph *graph = native;
    if (graph->exec)
        cudaGraphExecDestroy(graph->exec);
    cudaGraphDestroy(graph->source);
    lac_host_free(context, graph);
}

static lac_status end(lac_context *context, void **native)
{
    const lac_cuda_device *device = context->device;
    cudaGraph_t source = NULL;
    CUDA_TRY(cudaStreamEndCapture(device->capture_stream, &source));
    lac_cuda_graph *graph = native ? lac_host_alloc(context, 1, sizeof *graph) : NULL;
    if (!graph) {
        cudaGraphDestroy(source);
        return native ? LAC_ERROR_MEMORY : LAC_OK;
    }
    *graph = (lac_cuda_graph){.source = source};
    lac_status status = lac_cuda_check(cudaGraphInstantiate(&graph->exec, source, 0));
    if (status)
        destroy(context, graph);
    else
        *native = graph;
    return status;
}

static lac_status launch(lac_stream *stream, void *graph)
{
    return lac_cuda_check(cudaGraphLaunch(((lac_cuda_graph *)graph)->exec, stream->native));
}

static lac_status latest(lac_stream *stream, void **node)
{
    enum cudaStreamCaptureStatus state = cudaStreamCaptureStatusNone;
    const cudaGraphNode_t *nodes = NULL;
    size_t count = 0;
    CUDA_TRY(cudaStreamGetCaptureInfo(stream->native, &state, NULL, NULL, &nodes, NULL, &count));
    if (count != 1)
        return lac_fail(LAC_ERROR_CAPTURE, "a launch became %zu nodes", count);
    *node = nodes[0];
    return LAC_OK;
}

static lac_status follow(lac_stream *stream, void **nodes, int count)
{
    return lac_cuda_check(
        cudaStreamUpdateCaptureDependencies(stream->native, count ? (cudaGraphNode_t *)nodes : NULL,
                                            NULL, (size_t)count, cudaStreamSetCaptureDependencies));
}

const lac_graph_driver lac_cuda_graphs = {begin, end, launch, destroy, latest, follow};
