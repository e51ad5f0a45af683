/* cuSPARSE's older routines come once per value type. */
#ifndef LAC_GPU_CUSPARSE_TYPED_H
#define LAC_GPU_CUSPARSE_TYPED_H

#include "gpu/cusparse/cusparse.h"

/* Calls the routine for `type`. Pass values as void pointers, which suit all four. */
#define CUSPARSE_TYPED(type, name, ...)                                        \
    lac_cusparse_check((type) == LAC_F32   ? lac_cusparse.S##name(__VA_ARGS__) \
                       : (type) == LAC_F64 ? lac_cusparse.D##name(__VA_ARGS__) \
                       : (type) == LAC_C64 ? lac_cusparse.C##name(__VA_ARGS__) \
                                           : lac_cusparse.Z##name(__VA_ARGS__))

#endif
