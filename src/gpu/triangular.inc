/* METHOD(name) for each GPU method; those of CUDA alone within #ifdef LAC_HAS_CUDA. */
