#include "ops/color/adjacency.h"

#include "core/scan.h"
#include "formats/sort.h"
#include "lacuna/spgemm.h"
#include "ops/color/adjacency_kernels.h"

enum { CPU_RUN = 64, GPU_RUN = 8 };

lac_status lac_check_graph(const lac_matrix *a, const char *task)
{
    if (a->desc.rows != a->desc.cols)
        return lac_fail(LAC_ERROR_SHAPE, "%s needs a square matrix, but A is %" PRId64 "×%" PRId64,
                        task, a->desc.rows, a->desc.cols);
    if (a->desc.batch > 1)
        return lac_fail(LAC_ERROR_SHAPE, "%s takes a single matrix, not a batch", task);
    return LAC_OK;
}

/* Counts the images that each row lacks, unless none does. */
static lac_status count_missing(lac_stream *stream, lac_index_type index, const mirror_args *runs,
                                int64_t *any)
{
    int variant = lac_variant(LAC_VALUE_AUTO, index);
    if (lac_on_cpu(stream)) {
        mirror_args once = *runs;
        once.count = 1;
        LAC_TRY(LAC_LAUNCH_WITH(stream, mirror_sweep, variant, &once));
        LAC_TRY(lac_read_index(stream, index, runs->missing, runs->rows, any));
        if (!*any)
            return LAC_OK;
    }
    LAC_TRY(lac_fill(stream, runs->missing, 0, runs->rows + 1, lac_index_size(index)));
    LAC_TRY(LAC_LAUNCH_WITH(stream, mirror_count, variant, runs));
    return lac_read_index(stream, index, runs->missing, runs->rows, any);
}

lac_status lac_symmetrise(lac_arena *memory, bool sorted, lac_csr *graph)
{
    lac_stream *stream = memory->stream;
    int variant = lac_variant(LAC_VALUE_AUTO, graph->index);
    size_t size = lac_index_size(graph->index);
    int64_t run = lac_on_cpu(stream) ? CPU_RUN : GPU_RUN, any = 0;
    mirror_args runs = {.a = CSR_ARRAYS(graph),
                        .missing = lac_take(memory, graph->rows + 1, size),
                        .count = lac_ceil_div(graph->entries, run),
                        .rows = graph->rows,
                        .entries = graph->entries,
                        .run = run};
    LAC_TRY(memory->status);
    LAC_TRY(count_missing(stream, graph->index, &runs, &any));
    if (!any)
        return LAC_OK;

    graph->values = NULL;
    graph->offsets = runs.offsets = lac_take(memory, graph->rows + 1, size);
    LAC_TRY(memory->status);
    mirror_args rows = runs;
    rows.count = graph->rows;
    LAC_TRY(LAC_LAUNCH_WITH(stream, mirror_lengths, variant, &rows));
    LAC_TRY(lac_scan(stream, graph->index, graph->offsets, graph->rows, &graph->entries));
    graph->columns = runs.columns = lac_take(memory, graph->entries, size);
    LAC_TRY(memory->status);
    LAC_TRY(LAC_LAUNCH_WITH(stream, mirror_fill, variant, &runs));
    return sorted ? lac_csr_sort_rows(stream, graph) : LAC_OK;
}

static lac_status copy_pattern(lac_stream *from, lac_arena *memory, lac_csr *graph)
{
    size_t size = lac_index_size(graph->index);
    const lac_csr source = *graph;
    graph->offsets = lac_take(memory, source.rows + 1, size);
    graph->columns = lac_take(memory, source.entries, size);
    graph->values = NULL;
    LAC_TRY(memory->status);
    lac_stream *to = memory->stream;
    LAC_TRY(lac_transfer(to, graph->offsets, from, source.offsets, source.rows + 1, size));
    return lac_transfer(to, graph->columns, from, source.columns, source.entries, size);
}

lac_status lac_square_graph(lac_arena *memory, lac_csr *graph)
{
    lac_matrix_desc desc = {.type = LAC_F32,
                            .index = graph->index,
                            .rows = graph->rows,
                            .cols = graph->rows,
                            .entries = graph->entries,
                            .offsets = graph->offsets,
                            .columns = graph->columns,
                            .values = lac_take_zeros(memory, graph->entries, sizeof(float))};
    LAC_TRY(memory->status);
    lac_matrix *g = NULL, *square = NULL;
    lac_status status = lac_matrix_wrap(lac_context_of(memory->stream), &desc, &g);
    if (!status)
        status = lac_spgemm(LAC_PLAIN, LAC_PLAIN, lac_real(1), g, g, lac_real(0), g, &square);
    if (!status) {
        graph->entries = square->desc.entries;
        graph->offsets = (void *)square->desc.offsets;
        graph->columns = (void *)square->desc.columns;
        status = copy_pattern(memory->stream, memory, graph);
    }
    lac_release(g);
    lac_release(square);
    return status;
}

lac_status lac_narrow_graph(lac_arena *memory, lac_csr *graph)
{
    if (graph->index == LAC_I32)
        return LAC_OK;
    const lac_csr wide = *graph;
    graph->index = LAC_I32;
    graph->offsets = lac_take(memory, wide.rows + 1, sizeof(int32_t));
    graph->columns = lac_take(memory, wide.entries, sizeof(int32_t));
    LAC_TRY(memory->status);
    int variant = lac_variant(LAC_VALUE_AUTO, wide.index);
    lac_stream *stream = memory->stream;
    LAC_TRY(
        LAC_LAUNCH(stream, narrow_indices, variant, wide.offsets, graph->offsets, wide.rows + 1));
    return LAC_LAUNCH(stream, narrow_indices, variant, wide.columns, graph->columns, wide.entries);
}

lac_status lac_count_paths(lac_arena *memory, const lac_csr *graph, double *paths)
{
    float *sum = lac_take(memory, 1, sizeof *sum), result = 0;
    LAC_TRY(memory->status);
    LAC_TRY(LAC_LAUNCH(memory->stream, count_paths, lac_variant(LAC_F32, graph->index),
                       graph->offsets, sum, graph->rows));
    LAC_TRY(lac_download(memory->stream, &result, sum, 1, sizeof result));
    *paths = result;
    return LAC_OK;
}

lac_status lac_graph_to_host(lac_stream *stream, lac_arena *memory, lac_csr *graph)
{
    return lac_on_cpu(stream) ? LAC_OK : copy_pattern(stream, memory, graph);
}
