/* METHOD(name) for each GPU method; those of CUDA alone within #ifdef LAC_HAS_CUDA. */
METHOD(lac_spgemm_hash)
METHOD(lac_ptap_hash)
#ifdef LAC_HAS_CUDA
METHOD(lac_spgemm_cusparse)
METHOD(lac_ptap_cusparse)
METHOD(lac_add_cusparse)
METHOD(lac_transpose_cusparse)
#endif
