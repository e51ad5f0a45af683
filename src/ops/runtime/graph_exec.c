/* Launching graphs, and their kernel nodes. */
#include "core/call.h"
#include "core/graph.h"
#include "core/memory.h"
#include "core/replay.h"
#include "core/stream.h"
#include "ops/runtime/user_kernel.h"

struct lac_graph_exec {
    lac_object object;
    lac_graph *graph; /* its own copy */
    lac_replay replay;
    void **natives; /* each kernel node's counterpart in the native graph */
    void **after;   /* room for one node's native dependencies */
};

static lac_status add_kernel(lac_graph *graph, const lac_kernel_params *params, const int *after,
                             int count, int *node)
{
    lac_kernel_job *job = NULL;
    LAC_TRY(lac_kernel_job_create(lac_context_of(graph), params, &job));
    lac_status status = lac_graph_append(graph, &job->job, after, count);
    lac_release(job);
    if (!status && node)
        *node = graph->count - 1;
    return status;
}

lac_status lac_graph_add_kernel(lac_graph *graph, const lac_kernel_params *params, const int *after,
                                int count, int *node)
{
    return LAC_CAPTURABLE_CALL(graph, add_kernel(graph, params, after, count, node));
}

static lac_status find_kernel(const lac_graph *graph, int node, const lac_kernel_job **job)
{
    LAC_TRY(lac_check_node(graph, node));
    *job = lac_as_kernel_job(graph->nodes[node].job);
    return *job ? LAC_OK
                : lac_fail(LAC_ERROR_ARGUMENT, "node %d is an operation, not a kernel", node);
}

static lac_status get_kernel(const lac_graph *graph, int node, lac_kernel_params *params)
{
    const lac_kernel_job *job = NULL;
    LAC_REQUIRE(params);
    LAC_TRY(find_kernel(graph, node, &job));
    *params = job->params;
    return LAC_OK;
}

lac_status lac_graph_get_kernel(const lac_graph *graph, int node, lac_kernel_params *params)
{
    return LAC_CAPTURABLE_CALL(graph, get_kernel(graph, node, params));
}

lac_status lac_graph_exec_get_kernel(const lac_graph_exec *exec, int node,
                                     lac_kernel_params *params)
{
    return LAC_CAPTURABLE_CALL(exec, get_kernel(exec->graph, node, params));
}

/* The node's launch, if it becomes exactly one native node. */
static const lac_kernel_job *single_launch(const lac_node *node)
{
    const lac_kernel_job *job = lac_as_kernel_job(node->job);
    return job && !lac_launches_nothing(job) ? job : NULL;
}

/* Operations share their stream's workspace, so a graph that has any runs as a chain. */
static bool may_branch(const lac_graph *graph)
{
    for (int i = 0; i < graph->count; i++)
        if (!single_launch(&graph->nodes[i]))
            return false;
    return true;
}

static lac_status run_nodes(lac_stream *stream, void *data)
{
    const lac_graph_exec *exec = data;
    const lac_context *context = lac_context_of(exec);
    const lac_graph_driver *graphs = context->capturing ? context->driver->graphs : NULL;
    bool branches = graphs && may_branch(exec->graph);
    for (int i = 0; i < exec->graph->count; i++) {
        const lac_node *node = &exec->graph->nodes[i];
        if (branches) {
            for (int k = 0; k < node->after_count; k++)
                exec->after[k] = exec->natives[node->after[k]];
            LAC_TRY(graphs->follow(stream, exec->after, node->after_count));
        }
        LAC_TRY(node->job->kind->run(stream, node->job));
        if (graphs && single_launch(node))
            LAC_TRY(graphs->latest(stream, &exec->natives[i]));
    }
    return LAC_OK;
}

/* Brings every plan up to date. One that is analysed anew makes the replay capture again. */
static lac_status prepare_nodes(lac_stream *stream, const lac_graph *graph, int64_t *bytes)
{
    LAC_TRY(lac_stream_catch_up(stream));
    for (int i = 0; i < graph->count; i++) {
        const lac_job *job = graph->nodes[i].job;
        if (job->kind->prepare)
            LAC_TRY(job->kind->prepare(stream, job));
        if (job->kind->check_replayable)
            LAC_TRY(job->kind->check_replayable(job));
        *bytes += job->bytes;
    }
    return LAC_OK;
}

static void destroy(void *handle)
{
    lac_graph_exec *exec = handle;
    lac_replay_free(lac_stream_of(exec), &exec->replay);
    lac_host_free(lac_context_of(exec), exec->natives);
    lac_release(exec->graph);
}

static lac_status build(lac_stream *stream, const lac_graph *graph, lac_graph_exec *exec)
{
    int64_t bytes = 0;
    LAC_TRY(lac_graph_copy(graph, &exec->graph));
    exec->natives = lac_host_alloc(lac_context_of(graph), 2 * graph->count, sizeof(void *));
    if (!exec->natives)
        return LAC_ERROR_MEMORY;
    exec->after = exec->natives + graph->count;
    exec->replay.direct = graph->count == 0;
    LAC_TRY(prepare_nodes(stream, graph, &bytes));
    lac_replay_prepare(stream, &exec->replay, run_nodes, exec);
    return LAC_OK;
}

static lac_status instantiate(const lac_graph *graph, lac_graph_exec **result)
{
    lac_graph_exec *exec = lac_object_create(lac_context_of(graph), sizeof *exec, destroy);
    lac_status status = exec ? build(lac_stream_of(graph), graph, exec) : LAC_ERROR_MEMORY;
    if (status)
        lac_release(exec);
    else
        *result = exec;
    return status;
}

lac_status lac_graph_instantiate(const lac_graph *graph, lac_graph_exec **exec)
{
    LAC_REQUIRE(exec);
    *exec = NULL;
    return LAC_CALL(graph, instantiate(graph, exec));
}

static lac_status launch(lac_stream *stream, lac_graph_exec *exec)
{
    const lac_graph *graph = exec->graph;
    LAC_TRY(lac_stream_choose(lac_stream_of(exec), &stream));
    if (!lac_runs_at_once(stream) || lac_context_of(exec)->capturing ||
        lac_captured_by_caller(stream)) {
        for (int i = 0; i < graph->count; i++)
            LAC_TRY(lac_job_submit(stream, lac_retain(graph->nodes[i].job)));
        return LAC_OK;
    }
    int64_t bytes = 0;
    LAC_TRY(prepare_nodes(stream, graph, &bytes));
    lac_count_bytes(bytes);
    return lac_replay_run(stream, &exec->replay, run_nodes, exec);
}

lac_status lac_graph_launch(lac_stream *stream, lac_graph_exec *exec)
{
    return LAC_CAPTURABLE_CALL(exec, launch(stream, exec));
}

static lac_status set_kernel(lac_graph_exec *exec, int node, const lac_kernel_params *params)
{
    const lac_kernel_job *old = NULL;
    lac_kernel_job *job = NULL;
    LAC_REQUIRE(params);
    LAC_TRY(find_kernel(exec->graph, node, &old));
    if (params->kernel != old->params.kernel)
        return lac_fail(LAC_ERROR_ARGUMENT, "node %d's kernel cannot be changed", node);
    LAC_TRY(lac_kernel_job_create(lac_context_of(exec), params, &job));

    /* What the native graph cannot take in place, the next launch captures anew. */
    if (exec->replay.native &&
        (lac_launches_nothing(old) || lac_launches_nothing(job) ||
         lac_programs_of(exec)->update(exec->replay.native, exec->natives[node], &job->invocation)))
        lac_replay_free(lac_stream_of(exec), &exec->replay);
    exec->graph->nodes[node].job = &job->job;
    lac_release(old);
    return LAC_OK;
}

lac_status lac_graph_exec_set_kernel(lac_graph_exec *exec, int node,
                                     const lac_kernel_params *params)
{
    return LAC_CAPTURABLE_CALL(exec, set_kernel(exec, node, params));
}

void lac_graph_exec_free(lac_graph_exec *exec)
{
    lac_release(exec);
}
