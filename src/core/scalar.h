/* Arithmetic on val_t, the value type of the variant being compiled, for C, CUDA and OpenCL.
 * LAC_VARIANT is twice the value type (f32, f64, c64, c128) plus one for 64-bit indices. */
#ifndef LAC_CORE_SCALAR_H
#define LAC_CORE_SCALAR_H

#define VAL_IS_DOUBLE (LAC_VARIANT / 2 % 2)
#define VAL_IS_COMPLEX (LAC_VARIANT >= 4)
#define IDX_MAX ((idx_t)(LAC_VARIANT % 2 ? INT64_MAX : INT32_MAX))

#if VAL_IS_DOUBLE
typedef double real_t;
typedef uint64_t real_bits_t;
#define REAL_EPSILON DBL_EPSILON
#define REAL_MIN DBL_MIN
#define REAL_MAX DBL_MAX
#else
typedef float real_t;
typedef uint32_t real_bits_t;
#define REAL_EPSILON FLT_EPSILON
#define REAL_MIN FLT_MIN
#define REAL_MAX FLT_MAX
#endif

/* A function of math.h for real_t: REAL(sqrt)(x). */
#if VAL_IS_DOUBLE || defined(__OPENCL_VERSION__)
#define REAL(function) function
#else
#define REAL(function) function##f
#endif

INLINE real_bits_t real_bits(real_t a)
{
    union {
        real_t real;
        real_bits_t bits;
    } both = {a};
    return both.bits;
}

#if VAL_IS_COMPLEX
typedef struct VALUE_ALIGNMENT {
    real_t re, im;
} val_t;

INLINE val_t val_make(real_t re, real_t im)
{
    val_t a = {re, im};
    return a;
}

INLINE real_t val_re(val_t a)
{
    return a.re;
}

INLINE real_t val_im(val_t a)
{
    return a.im;
}

INLINE val_t val_mul(val_t a, val_t b)
{
    return val_make(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

/* Smith's division, which does not overflow where the quotient does not. */
INLINE val_t val_div(val_t a, val_t b)
{
    if (REAL(fabs)(b.re) >= REAL(fabs)(b.im)) {
        real_t ratio = b.im / b.re, scale = b.re + b.im * ratio;
        return val_make((a.re + a.im * ratio) / scale, (a.im - a.re * ratio) / scale);
    }
    real_t ratio = b.re / b.im, scale = b.re * ratio + b.im;
    return val_make((a.re * ratio + a.im) / scale, (a.im * ratio - a.re) / scale);
}

INLINE real_t val_abs(val_t a)
{
    return REAL(hypot)(a.re, a.im);
}

INLINE real_t val_abs2(val_t a)
{
    return a.re * a.re + a.im * a.im;
}

INLINE val_t val_load_once(GLOBAL const val_t *a)
{
    return *a;
}
#else
typedef real_t val_t;

INLINE val_t val_make(real_t re, real_t im)
{
    (void)im;
    return re;
}

INLINE real_t val_re(val_t a)
{
    return a;
}

INLINE real_t val_im(val_t a)
{
    (void)a;
    return 0;
}

INLINE val_t val_mul(val_t a, val_t b)
{
    return a * b;
}

INLINE val_t val_div(val_t a, val_t b)
{
    return a / b;
}

INLINE real_t val_abs(val_t a)
{
    return REAL(fabs)(a);
}

INLINE real_t val_abs2(val_t a)
{
    return a * a;
}

INLINE val_t val_load_once(GLOBAL const val_t *a)
{
    return load_once(a);
}
#endif

INLINE val_t val_zero(void)
{
    return val_make(0, 0);
}

INLINE val_t val_one(void)
{
    return val_make(1, 0);
}

INLINE val_t val_add(val_t a, val_t b)
{
    return val_make(val_re(a) + val_re(b), val_im(a) + val_im(b));
}

INLINE val_t val_sub(val_t a, val_t b)
{
    return val_make(val_re(a) - val_re(b), val_im(a) - val_im(b));
}

INLINE val_t val_neg(val_t a)
{
    return val_make(-val_re(a), -val_im(a));
}

INLINE val_t val_conj(val_t a)
{
    return val_make(val_re(a), -val_im(a));
}

INLINE val_t val_scale(real_t factor, val_t a)
{
    return val_make(factor * val_re(a), factor * val_im(a));
}

/* a b + c */
INLINE val_t val_fma(val_t a, val_t b, val_t c)
{
    return val_add(val_mul(a, b), c);
}

INLINE bool val_is_zero(val_t a)
{
    return val_re(a) == 0 && val_im(a) == 0;
}

INLINE bool val_is_finite(val_t a)
{
    return REAL(fabs)(val_re(a)) <= REAL_MAX && REAL(fabs)(val_im(a)) <= REAL_MAX;
}

/* Equal bit for bit: tells 0 from -0, and finds a NaN equal to itself. */
INLINE bool val_identical(val_t a, val_t b)
{
    return real_bits(val_re(a)) == real_bits(val_re(b)) &&
           real_bits(val_im(a)) == real_bits(val_im(b));
}

/* alpha x + beta *y. With beta = 0, y is never read. */
INLINE val_t val_axpby(val_t alpha, val_t x, val_t beta, GLOBAL const val_t *y)
{
    val_t product = val_mul(alpha, x);
    return val_is_zero(beta) ? product : val_fma(beta, *y, product);
}

/* A value among a kernel's arguments. Its size and alignment are the same in every variant. */
typedef union {
    uint64_t bits[2];
    real_t parts[2];
} number_t;

INLINE val_t val_of(number_t number)
{
    return val_make(number.parts[0], number.parts[1]);
}

INLINE number_t number_of(val_t a)
{
    number_t number;
    number.parts[0] = val_re(a);
    number.parts[1] = val_im(a);
    return number;
}

/* A lac_scalar: the device's value if it has one, else the host's. */
INLINE val_t val_of_scalar(GLOBAL const val_t *at, number_t number)
{
    return at ? *at : val_of(number);
}

#endif
