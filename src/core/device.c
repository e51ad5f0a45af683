/* Lists the devices of every driver. */
#include "lacuna/device.h"

#include "core/context.h"

#include <stdio.h>
#include <string.h>

static const lac_driver *driver_at(int index)
{
    const lac_driver *driver = index < 0 ? NULL : &lac_cpu_driver;
    for (int i = 0; driver && i < index; i++)
        driver = lac_gpu_drivers[i];
    return driver;
}

const char *lac_backend_name(int index)
{
    return driver_at(index) ? driver_at(index)->name : NULL;
}

static lac_status find_driver(const char *backend, const lac_driver **driver)
{
    LAC_REQUIRE(backend);
    for (int i = 0; (*driver = driver_at(i)); i++) {
        if (strcmp((*driver)->name, backend) != 0)
            continue;
        if ((*driver)->absent)
            return lac_fail(LAC_ERROR_UNAVAILABLE, "%s is unavailable: %s", backend,
                            (*driver)->absent);
        return LAC_OK;
    }
    return lac_fail(LAC_ERROR_ARGUMENT, "unknown back end \"%s\"; choose cpu, cuda or opencl",
                    backend);
}

lac_status lac_device_count(const char *backend, int *count)
{
    LAC_REQUIRE(count);
    *count = 0;
    const lac_driver *driver = NULL;
    LAC_TRY(find_driver(backend, &driver));
    return driver->count(count);
}

lac_status lac_device_describe(const char *backend, int ordinal, lac_device_info *info)
{
    LAC_REQUIRE(info);
    *info = (lac_device_info){0};
    const lac_driver *driver = NULL;
    int count = 0;
    LAC_TRY(find_driver(backend, &driver));
    LAC_TRY(driver->count(&count));
    if (ordinal < 0 || ordinal >= count)
        return lac_fail(LAC_ERROR_UNAVAILABLE, "there is no %s:%d; %s has %d device(s)", backend,
                        ordinal, backend, count);
    snprintf(info->id, sizeof info->id, driver->kind == LAC_ON_CPU ? "%s" : "%s:%d", backend,
             ordinal);
    return driver->describe(ordinal, info);
}
