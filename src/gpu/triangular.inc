/* METHOD(name) for each GPU method; those of CUDA alone within #ifdef LAC_HAS_CUDA. */
#ifdef LAC_HAS_CUDA
METHOD(lac_trsv_flow)
METHOD(lac_ilu0_flow)
METHOD(lac_ic0_flow)
#endif
METHOD(lac_trsv_levels)
METHOD(lac_ilu0_levels)
METHOD(lac_ic0_levels)
#ifdef LAC_HAS_CUDA
METHOD(lac_trsv_cusparse)
METHOD(lac_ilu0_cusparse)
METHOD(lac_ic0_cusparse)
METHOD(lac_gtsv_cusparse)
#endif
