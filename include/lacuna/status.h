/* Statuses and messages. The library never prints or aborts. */
#ifndef LACUNA_STATUS_H
#define LACUNA_STATUS_H

#define LAC_API __attribute__((visibility("default")))

/* clang-format off */
#ifdef __cplusplus
#define LAC_BEGIN_DECLS extern "C" {
#define LAC_END_DECLS }
#else
#define LAC_BEGIN_DECLS
#define LAC_END_DECLS
#endif
/* clang-format on */

LAC_BEGIN_DECLS

/* Success is zero, so calls chain with ||. */
typedef enum {
    LAC_OK = 0,
    LAC_ERROR_ARGUMENT,      /* NULL, out of range, or of the wrong type or context */
    LAC_ERROR_SHAPE,         /* sizes that do not fit together */
    LAC_ERROR_INPUT,         /* a malformed file or invalid arrays */
    LAC_ERROR_IO,            /* a file cannot be opened, read or written */
    LAC_ERROR_MEMORY,        /* out of host or device memory */
    LAC_ERROR_OVERFLOW,      /* too large for the index or value type */
    LAC_ERROR_UNAVAILABLE,   /* the named device or method is missing or cannot do this */
    LAC_ERROR_DEVICE,        /* the driver or a vendor library failed */
    LAC_ERROR_BUILD,         /* a kernel did not compile */
    LAC_ERROR_CAPTURE,       /* the call cannot be part of a graph */
    LAC_ERROR_ZERO_PIVOT,    /* a pivot is zero or absent */
    LAC_ERROR_NOT_CONVERGED, /* the solver stopped short of the tolerance */
    LAC_ERROR_MISMATCH,      /* validation found an error beyond rounding */
} lac_status;

/* The message of the calling thread's latest failure. Never NULL. */
LAC_API const char *lac_last_error(void);

/* A few words for a status, such as "out of memory". */
LAC_API const char *lac_status_name(lac_status status);

/* The library's version, as "major.minor.patch". */
LAC_API const char *lac_version(void);

LAC_END_DECLS
#endif
