/* METHOD(name) for each GPU method; those of CUDA alone within #ifdef LAC_HAS_CUDA. */
#ifdef LAC_HAS_CUDA
METHOD(lac_color_cusparse)
METHOD(lac_sparse_vector_cusparse)
#endif
