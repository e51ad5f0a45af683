/* A file that appears whole or not at all. Messages leave out its name. */
#ifndef LAC_IO_OUTPUT_H
#define LAC_IO_OUTPUT_H

#include "core/context.h"

#include <archive.h>
#include <limits.h>

typedef struct {
    int descriptor;
    bool borrowed;            /* the process's own, such as standard output */
    char target[PATH_MAX];    /* the file to replace at the end; empty when writing directly */
    char temporary[PATH_MAX]; /* the new file's name, once it has one */
    struct archive *packer;   /* compresses what is written */
    lac_status status;        /* a failed write, whose message stands */
} lac_output;

/* `filter` is libarchive's code for a compression. Close the output even after a failure. */
lac_status lac_output_open(lac_output *output, const char *path, int filter);
lac_status lac_output_write(lac_output *output, const void *bytes, size_t count);
__attribute__((format(printf, 2, 3))) lac_status lac_output_print(lac_output *output,
                                                                  const char *format, ...);

/* Puts the file in place if `status` is success, and else discards it. Returns the outcome. */
lac_status lac_output_close(lac_output *output, lac_status status);

/* Prints items [first, last) and returns the end. It may scribble on LAC_PRINT_SLACK more bytes. */
typedef char *lac_printer(const void *items, int64_t first, int64_t last, char *to);
enum { LAC_PRINT_SLACK = 64 };

/* Prints `count` items, of at most `longest` bytes each, on all threads and writes them in order.
 */
lac_status lac_output_items(const lac_context *context, lac_output *output, lac_printer *print,
                            const void *items, int64_t count, int64_t longest);

#endif
