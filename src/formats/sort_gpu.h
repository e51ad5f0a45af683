/* The calls of sort.h on a GPU. Duplicates stay, and no input is freed. */
#ifndef LAC_FORMATS_SORT_GPU_H
#define LAC_FORMATS_SORT_GPU_H

#include "formats/sort.h"

lac_status lac_gpu_order(lac_stream *stream, const lac_triplets *triplets, lac_csr *csr);
lac_status lac_gpu_transpose(lac_stream *stream, const lac_csr *csr, lac_csr *transpose);
lac_status lac_gpu_sort_rows(lac_stream *stream, const lac_csr *csr);

#endif
