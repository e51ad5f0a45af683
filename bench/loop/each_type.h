/* Includes the file LOOPS once for each value type. In it `value` is the type, and TYPED(name) a
 * name with the type's suffix. BY_TYPE(name) then lists those names by lac_value_type. */
#include <complex.h>

#define BY_TYPE(name)                                         \
    {                                                         \
        NULL, name##_f32, name##_f64, name##_c64, name##_c128 \
    }

#define value float
#define TYPED(name) name##_f32
#define CONJUGATE(x) (x)
#include LOOPS
#undef value
#undef TYPED
#undef CONJUGATE

#define value double
#define TYPED(name) name##_f64
#define CONJUGATE(x) (x)
#include LOOPS
#undef value
#undef TYPED
#undef CONJUGATE

#define value float complex
#define TYPED(name) name##_c64
#define CONJUGATE(x) conjf(x)
#include LOOPS
#undef value
#undef TYPED
#undef CONJUGATE

#define value double complex
#define TYPED(name) name##_c128
#define CONJUGATE(x) conj(x)
#include LOOPS
#undef value
#undef TYPED
#undef CONJUGATE
