/* The square blocks that the entries of canonical CSR fall in. */
#ifndef LAC_FORMATS_BLOCKS_H
#define LAC_FORMATS_BLOCKS_H

#include "core/memory.h"
#include "formats/matrix.h"

/* The block size, up to 32, at which BSR takes least memory, judged from a sample of the rows. */
lac_status lac_detect_block_size(lac_stream *stream, const lac_csr *csr, int64_t *size);

/* The pattern of blocks, in `memory`: first its sizes and offsets, then its sorted columns. */
lac_status lac_count_blocks(lac_arena *memory, const lac_csr *csr, int64_t size, lac_csr *blocks);
lac_status lac_list_blocks(lac_arena *memory, const lac_csr *csr, int64_t size, lac_csr *blocks);

#endif
