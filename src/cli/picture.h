#ifndef LAC_CLI_PICTURE_H
#define LAC_CLI_PICTURE_H

#include "cli/cli.h"

/* Writes rows of indices into `palette`, which holds red, green and blue for each colour. */
lac_status cli_write_png(cli_job *job, const uint8_t *pixels, int64_t width, int64_t height,
                         const uint8_t *palette, int colors, const char *path);

#endif
