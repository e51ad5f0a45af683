/* The entry points that run a kernel's functions on the CPU, and each kernel's lac_builtin. */
#ifndef LAC_CORE_ENTRY_CPU_H
#define LAC_CORE_ENTRY_CPU_H

#ifdef LAC_IMAGE
extern const lac_image LAC_IMAGE;
#define IMAGE_ADDRESS &LAC_IMAGE
#else
#define IMAGE_ADDRESS NULL
#endif

#define BUILTIN_NAME(f, variant) lac_##f##_##variant
#define BUILTIN_OF(f, variant) BUILTIN_NAME(f, variant)
#define BUILTIN(f, kind, threads, ...)                                                   \
    const lac_builtin BUILTIN_OF(f, LAC_VARIANT) = {"lac_" #f,   kind,          threads, \
                                                    LAC_VARIANT, IMAGE_ADDRESS, __VA_ARGS__};

#define UNUSED __attribute__((unused))
#define CPU_ENTRY(name)                                                                           \
    void name(const void *args, UNUSED int64_t first, UNUSED int64_t last, UNUSED void *partials, \
              UNUSED int part)

/* Builds f_run for one instruction set. */
#define CPU_LEVEL(f, level, attributes)             \
    attributes static CPU_ENTRY(f##_##level)        \
    {                                               \
        f##_run(args, first, last, partials, part); \
    }

#define ONE_LEVEL(f, kind, threads) \
    CPU_LEVEL(f, baseline, )        \
    BUILTIN(f, kind, threads, {f##_baseline, f##_baseline, f##_baseline}, NULL)

#if defined(__x86_64__) && !defined(LAC_ONE_LEVEL)
#define EVERY_LEVEL(f, kind, finish)                                                             \
    CPU_LEVEL(f, baseline, )                                                                     \
    CPU_LEVEL(f, avx2, __attribute__((target("avx2,fma,bmi,bmi2,popcnt"))))                      \
    CPU_LEVEL(f, avx512,                                                                         \
              __attribute__((target("avx512f,avx512vl,avx512bw,avx512dq,fma,bmi,bmi2,popcnt")))) \
    BUILTIN(f, kind, GROUP_SIZE, {f##_baseline, f##_avx2, f##_avx512}, finish)
#else
#define EVERY_LEVEL(f, kind, finish) \
    CPU_LEVEL(f, baseline, )         \
    BUILTIN(f, kind, GROUP_SIZE, {f##_baseline, f##_baseline, f##_baseline}, finish)
#endif

#define EACH_ITEM(f)                                \
    INLINE CPU_ENTRY(f##_run)                       \
    {                                               \
        const f##_args a = *(const f##_args *)args; \
        for (int64_t i = first; i < last; i++)      \
            f(&a, i);                               \
    }

#define MAP_KERNEL(f) EACH_ITEM(f) ONE_LEVEL(f, LAC_MAP, GROUP_SIZE)
#define PARTS_KERNEL(f) EACH_ITEM(f) EVERY_LEVEL(f, LAC_PARTS, NULL)
#define GROUP_KERNEL(f, threads, shared_type) BUILTIN(f, LAC_GROUP, threads, {NULL}, NULL)

#define SERIAL_KERNEL(f)      \
    INLINE CPU_ENTRY(f##_run) \
    {                         \
        f(args);              \
    }                         \
    ONE_LEVEL(f, LAC_MAP, 1)

/* clang-format off */
#ifdef __clang__
#define INDEPENDENT_ITEMS
#else
#define INDEPENDENT_ITEMS _Pragma("GCC ivdep")
#endif

#define VECTOR_KERNEL(f)                       \
    INLINE CPU_ENTRY(f##_run)                  \
    {                                          \
        f##_args a = *(const f##_args *)args;  \
        if (!f##_begin(&a))                    \
            return;                            \
        INDEPENDENT_ITEMS                      \
        for (int64_t i = first; i < last; i++) \
            f(&a, i);                          \
    }                                          \
    EVERY_LEVEL(f, LAC_VECTOR, NULL)

/* Items go to SUM_LANES running sums, which vectorise; and through short blocks, so that rounding
 * errors do not grow with the length. */
enum { SUM_LANES = 16, SUM_BLOCK = 4096 };

typedef struct {
    real_t re[SUM_LANES], im[SUM_LANES], first[SUM_LANES], second[SUM_LANES];
} lane_sums;

INLINE void add_to_lane(lane_sums *lanes, int lane, sums_t sums)
{
    lanes->re[lane] += val_re(sums.dot);
    if (VAL_IS_COMPLEX)
        lanes->im[lane] += val_im(sums.dot);
    lanes->first[lane] += sums.first;
    lanes->second[lane] += sums.second;
}

INLINE sums_t add_lanes(const lane_sums *lanes)
{
    sums_t sums = sums_zero();
    for (int i = 0; i < SUM_LANES; i++)
        sums = sums_add(sums, sums_of(val_make(lanes->re[i], lanes->im[i]), lanes->first[i],
                                      lanes->second[i]));
    return sums;
}

#define REDUCE_KERNEL(f)                                                            \
    INLINE CPU_ENTRY(f##_run)                                                       \
    {                                                                               \
        f##_args a = *(const f##_args *)args;                                       \
        sums_t total = sums_zero();                                                 \
        int64_t i = f##_begin(&a) ? first : last;                                   \
        while (i + SUM_LANES <= last) {                                             \
            lane_sums lanes = {0};                                                  \
            for (int64_t end = min64(i + SUM_BLOCK, last); i + SUM_LANES <= end;    \
                 i += SUM_LANES) {                                                  \
                INDEPENDENT_ITEMS                                                   \
                for (int lane = 0; lane < SUM_LANES; lane++)                        \
                    add_to_lane(&lanes, lane, f(&a, i + lane));                     \
            }                                                                       \
            total = sums_add(total, add_lanes(&lanes));                             \
        }                                                                           \
        for (; i < last; i++)                                                       \
            total = sums_add(total, f(&a, i));                                      \
        ((sums_t *)partials)[part] = total;                                         \
    }                                                                               \
    static void f##_total(const void *args, const void *partials, int parts)        \
    {                                                                               \
        f##_args a = *(const f##_args *)args;                                       \
        if (f##_begin(&a))                                                          \
            f##_finish(&a, total_sums(partials, parts));                            \
    }                                                                               \
    EVERY_LEVEL(f, LAC_REDUCE, f##_total)
/* clang-format on */

INLINE sums_t total_sums(const sums_t *partials, int parts)
{
    sums_t sums = sums_zero();
    for (int part = 0; part < parts; part++)
        sums = sums_add(sums, partials[part]);
    return sums;
}

#endif
