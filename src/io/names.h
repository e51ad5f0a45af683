/* What a file's name says. */
#ifndef LAC_IO_NAMES_H
#define LAC_IO_NAMES_H

#include "io/text.h"
#include "lacuna/io.h"

/* folder/stem.extension.compression */
typedef struct {
    lac_text folder; /* the last one only */
    lac_text stem, extension;
    lac_file_type type;
    int filter; /* libarchive's code for the compression */
} lac_file_name;

lac_file_name lac_split_name(const char *path);

#endif
