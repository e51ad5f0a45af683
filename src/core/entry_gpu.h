/* The entry points that turn a kernel's functions into CUDA or OpenCL kernels. */
#ifndef LAC_CORE_ENTRY_GPU_H
#define LAC_CORE_ENTRY_GPU_H

INLINE int64_t item_id(void)
{
    return group_id() * GROUP_SIZE + thread_id();
}

INLINE sums_t group_sums(sums_t sums, LOCAL group_scratch *scratch)
{
    sums.dot = lanes_sum(sums.dot, GROUP_SIZE, scratch);
    sums.first = lanes_sum_real(sums.first, GROUP_SIZE, scratch);
    sums.second = lanes_sum_real(sums.second, GROUP_SIZE, scratch);
    return sums;
}

INLINE sums_t total_sums(GLOBAL const sums_t *partials, int parts, LOCAL group_scratch *scratch)
{
    sums_t sums = sums_zero();
    for (int part = thread_id(); part < parts; part += GROUP_SIZE)
        sums = sums_add(sums, partials[part]);
    return group_sums(sums, scratch);
}

#define MAP_KERNEL(f)                    \
    ENTRY(lac_##f, f##_args, GROUP_SIZE) \
    {                                    \
        UNPACK(f##_args, a);             \
        if (item_id() < a.count)         \
            f(&a, item_id());            \
    }

#define VECTOR_KERNEL(f)                          \
    ENTRY(lac_##f, f##_args, GROUP_SIZE)          \
    {                                             \
        UNPACK(f##_args, a);                      \
        if (item_id() < a.count && f##_begin(&a)) \
            f(&a, item_id());                     \
    }

#define REDUCE_KERNEL(f)                                                              \
    ENTRY(lac_##f, f##_args, GROUP_SIZE)                                              \
    {                                                                                 \
        SHARED group_scratch scratch;                                                 \
        UNPACK(f##_args, a);                                                          \
        sums_t sums = sums_zero();                                                    \
        if (f##_begin(&a))                                                            \
            for (int64_t i = item_id(); i < a.count; i += group_count() * GROUP_SIZE) \
                sums = sums_add(sums, f(&a, i));                                      \
        sums = group_sums(sums, &scratch);                                            \
        if (thread_id() == 0)                                                         \
            partials[group_id()] = sums;                                              \
    }                                                                                 \
    ENTRY(lac_##f##_finish, f##_args, GROUP_SIZE)                                     \
    {                                                                                 \
        SHARED group_scratch scratch;                                                 \
        UNPACK(f##_args, a);                                                          \
        sums_t sums = total_sums(partials, parts, &scratch);                          \
        if (thread_id() == 0 && f##_begin(&a))                                        \
            f##_finish(&a, sums);                                                     \
    }

#define SERIAL_KERNEL(f)        \
    ENTRY(lac_##f, f##_args, 1) \
    {                           \
        UNPACK(f##_args, a);    \
        f(&a);                  \
    }

#define GROUP_KERNEL(f, threads, shared_type) \
    ENTRY(lac_##f, f##_args, threads)         \
    {                                         \
        SHARED shared_type shared;            \
        UNPACK(f##_args, a);                  \
        f(&a, &shared);                       \
    }

#endif
