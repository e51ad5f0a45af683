#include "core/kernel.h"

#include "core/trace.h"

#include <string.h>

lac_status lac_launch_builtin(lac_stream *stream, const lac_builtin *kernel, const void *args,
                              size_t size, size_t count_offset)
{
    lac_launch launch = {kernel, args, size, (int)(count_offset / sizeof(void *)), 0};
    memcpy(&launch.count, (const char *)args + count_offset, sizeof launch.count);
    if (launch.count == 0 && kernel->kind != LAC_REDUCE)
        return LAC_OK;
    if (lac_context_of(stream)->trace.profile)
        return lac_profile_launch(stream, &launch);
    return lac_context_of(stream)->driver->launch(stream, &launch);
}
