/* Addresses for OpenCL buffers: a tag, a slot in the table below, and an offset. The tag puts them
 * outside the host's address space, so that dereferencing one faults at once. */
#include "gpu/opencl/device.h"

#include <pthread.h>

enum { OFFSET_BITS = 40, SLOTS = 1 << 20 };
static const uintptr_t tag = (uintptr_t)1 << 62;

static struct {
    cl_mem buffer;
    size_t next_free;
} slots[SLOTS];
static size_t slots_used = 1, first_free; /* slot 0 stands for NULL */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static size_t slot_of(const void *address)
{
    size_t slot = ((uintptr_t)address ^ tag) >> OFFSET_BITS;
    return slot < SLOTS ? slot : 0;
}

lac_status lac_cl_map(cl_mem buffer, void **address)
{
    pthread_mutex_lock(&lock);
    size_t slot = first_free;
    if (slot)
        first_free = slots[slot].next_free;
    else if (slots_used < SLOTS)
        slot = slots_used++;
    pthread_mutex_unlock(&lock);
    if (!slot)
        return lac_fail(LAC_ERROR_MEMORY, "more than %d OpenCL buffers are in use", SLOTS - 1);
    slots[slot].buffer = buffer;
    *address = (void *)(tag | slot << OFFSET_BITS); // NOLINT(performance-no-int-to-ptr)
    return LAC_OK;
}

void lac_cl_unmap(const void *address)
{
    pthread_mutex_lock(&lock);
    slots[slot_of(address)].buffer = NULL;
    slots[slot_of(address)].next_free = first_free;
    first_free = slot_of(address);
    pthread_mutex_unlock(&lock);
}

cl_mem lac_cl_buffer(const void *address, size_t *offset)
{
    *offset = (uintptr_t)address % ((uintptr_t)1 << OFFSET_BITS);
    return slots[slot_of(address)].buffer;
}
