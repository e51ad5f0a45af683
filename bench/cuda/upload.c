/* A plain copy from pageable memory. */
#include "cuda/peer.h"

#include <stdlib.h>

typedef struct {
    void *host;
    size_t bytes;
} upload;

static lac_status prepare(bench_entrant *e)
{
    upload *u = e->state;
    CLI_TRY(peer_open(e));
    u->bytes = (size_t)e->subject->entries * lac_value_size(e->subject->type);
    u->host = malloc(u->bytes + 1);
    return u->host ? lac_dense_get(e->x, u->host)
                   : cli_fail(LAC_ERROR_MEMORY, "out of memory on the host");
}

static lac_status run(bench_entrant *e)
{
    const upload *u = e->state;
    return peer_cuda(cudaMemcpyAsync(lac_dense_values(e->y), u->host, u->bytes,
                                     cudaMemcpyHostToDevice, peer_stream));
}

static void release(bench_entrant *e)
{
    free(((upload *)e->state)->host);
}

BENCH_PEER(upload, .operation = "upload", .name = "cudaMemcpy", .state_size = sizeof(upload),
           .prepare = prepare, .run = run, .wait = peer_wait, .release = release)
