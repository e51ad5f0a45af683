#include "gpu/gpu.h"

#include <stdio.h>

static lac_kernel_slot *find_slot(lac_kernel_slot *slots, const lac_builtin *kernel)
{
    size_t i = (uintptr_t)kernel / sizeof *kernel % LAC_KERNEL_SLOTS;
    while (slots[i].kernel && slots[i].kernel != kernel)
        i = (i + 1) % LAC_KERNEL_SLOTS;
    slots[i].kernel = kernel;
    return &slots[i];
}

lac_status lac_gpu_launch(lac_stream *stream, const lac_launcher *launcher, lac_kernel_slot *slots,
                          const lac_launch *launch)
{
    lac_context *context = lac_context_of(stream);
    const lac_builtin *kernel = launch->kernel;
    lac_kernel_slot *slot = find_slot(slots, kernel);
    if (!slot->handle)
        LAC_TRY(launcher->load(context, kernel, kernel->name, &slot->handle));

    int64_t groups =
        kernel->kind == LAC_GROUP ? launch->count : lac_ceil_div(launch->count, kernel->threads);
    if (groups > INT32_MAX)
        return lac_fail(LAC_ERROR_OVERFLOW, "%" PRId64 " groups are too many for a launch", groups);
    if (kernel->kind != LAC_REDUCE)
        return launcher->start(stream, slot->handle, launch, groups, 0);

    if (!slot->finish) {
        char entry[96];
        snprintf(entry, sizeof entry, "%s_finish", kernel->name);
        LAC_TRY(launcher->load(context, kernel, entry, &slot->finish));
    }
    int parts = (int)lac_min(groups, MOST_PARTIALS);
    if (parts > 0)
        LAC_TRY(launcher->start(stream, slot->handle, launch, parts, 0));
    return launcher->start(stream, slot->finish, launch, 1, parts);
}
