/* Facts about a matrix. */
#ifndef LACUNA_STATISTICS_H
#define LACUNA_STATISTICS_H

#include "lacuna/types.h"

LAC_BEGIN_DECLS

/* Of the matrix that operations see: mirrored, duplicates summed, explicit zeros kept. */
typedef struct {
    int64_t entries;
    int64_t zeros, non_finite; /* entries that are 0, and that are Inf or NaN */
    int64_t diagonal;          /* entries on the diagonal... */
    int64_t nonzero_diagonal;  /* ...those that are not zero... */
    int64_t positive_diagonal; /* ...and those that are real and positive */
    int64_t dominant_rows;     /* with 0 < |a(i,i)| >= the sum of the other magnitudes */
    int64_t empty_rows, shortest_row, longest_row;
    double row_deviation;                     /* the standard deviation of the row lengths */
    int64_t lower_bandwidth, upper_bandwidth; /* the largest i - j and j - i; at least 0 */

    /* The share of the entries off the diagonal whose mirror image is stored; 0 unless the matrix
     * is square. Beyond 131,072 entries it is estimated from that many. */
    double pattern_symmetry;
    bool symmetric, skew_symmetric, hermitian; /* exactly, in pattern and in values */
    bool all_ones, all_integers;

    double smallest, largest; /* magnitudes, among the finite nonzeros; 0 if there are none */
    double frobenius_norm, infinity_norm;
} lac_statistics;

/* Works on the host, for any format and device. Of a batch, the first matrix. */
LAC_API lac_status lac_matrix_statistics(const lac_matrix *matrix, lac_statistics *statistics);

LAC_END_DECLS
#endif
