/* One pass over the rows. It needs no memory in proportion to the matrix. */
#include "lacuna/statistics.h"

#include "core/call.h"
#include "formats/view.h"
#include "io/elements.h"
#include "io/host.h"
#include "io/print.h"

#include <float.h>

enum { PARTS = 64, GRAIN = 1 << 15 }; /* fixed parts: the sums do not depend on the threads */

enum { SAMPLES = 1 << 17 };

/* Squares are summed in three ranges, each scaled so that none overflows or vanishes (Blue). */
#define RANGE 0x1p450
#define SCALE 0x1p600

typedef struct {
    lac_statistics facts;
    int64_t paired; /* entries whose mirror image has been found */
    double small_squares, squares, large_squares;
    double length_squares; /* of the rows' differences from the mean */
} tally;

static const tally nothing = {.facts = {.shortest_row = INT64_MAX,
                                        .symmetric = true,
                                        .skew_symmetric = true,
                                        .hermitian = true,
                                        .all_ones = true,
                                        .all_integers = true,
                                        .smallest = INFINITY}};

static double larger(double a, double b)
{
    return b > a || isnan(b) ? b : a;
}

static double square(double x)
{
    return x * x;
}

/* Returns the magnitude. */
static double count_value(tally *sum, lac_value value)
{
    lac_statistics *s = &sum->facts;
    double size = value.im == 0 ? fabs(value.re) : hypot(value.re, value.im);
    s->zeros += size == 0;
    s->non_finite += !isfinite(value.re) || !isfinite(value.im);
    s->all_ones = s->all_ones && value.re == 1 && value.im == 0;
    s->all_integers = s->all_integers && value.im == 0 && lac_is_whole(value.re);
    if (size > 0 && size <= DBL_MAX) {
        s->smallest = size < s->smallest ? size : s->smallest;
        s->largest = size > s->largest ? size : s->largest;
    }
    if (size > RANGE)
        sum->large_squares += square(size / SCALE);
    else if (size < 1 / RANGE)
        sum->small_squares += square(size * SCALE);
    else
        sum->squares += square(size);
    return size;
}

/* Pairs are looked up from below the diagonal, for as long as some symmetry may hold. The count of
 * them reveals lone entries above it. */
static void count_image(tally *sum, const lac_csr *csr, int64_t row, int64_t column,
                        lac_value value)
{
    lac_statistics *s = &sum->facts;
    if (!s->symmetric && !s->skew_symmetric && !s->hermitian)
        return;
    int64_t k = lac_find_entry(csr, column, row);
    if (k < 0) {
        s->symmetric = s->skew_symmetric = s->hermitian = false;
        return;
    }
    lac_value image = lac_get_value(csr->values, csr->type, k);
    sum->paired += row == column ? 1 : 2;
    s->symmetric &= value.re == image.re && value.im == image.im;
    s->skew_symmetric &= value.re == -image.re && value.im == -image.im;
    s->hermitian &= value.re == image.re && value.im == -image.im;
}

static void count_row(tally *sum, const lac_csr *csr, int64_t row, double mean_length)
{
    lac_statistics *s = &sum->facts;
    int64_t first = lac_row_start(csr, row), last = lac_row_start(csr, row + 1);
    s->empty_rows += first == last;
    s->shortest_row = lac_min(s->shortest_row, last - first);
    s->longest_row = lac_max(s->longest_row, last - first);
    sum->length_squares += square((double)(last - first) - mean_length);
    if (first == last)
        return;
    double diagonal = 0, others = 0;
    for (int64_t k = first; k < last; k++) {
        int64_t column = lac_get_index(csr->columns, csr->index, k);
        lac_value value = lac_get_value(csr->values, csr->type, k);
        double size = count_value(sum, value);
        s->lower_bandwidth = lac_max(s->lower_bandwidth, row - column);
        s->upper_bandwidth = lac_max(s->upper_bandwidth, column - row);
        if (column <= row && csr->rows == csr->cols)
            count_image(sum, csr, row, column, value);
        if (column == row) {
            diagonal = size;
            s->diagonal++;
            s->nonzero_diagonal += size != 0;
            s->positive_diagonal += value.re > 0 && value.im == 0;
        } else {
            others += size;
        }
    }
    s->dominant_rows += diagonal > 0 && diagonal >= others;
    s->infinity_norm = larger(s->infinity_norm, diagonal + others);
}

static void add(tally *sum, const tally *part)
{
    lac_statistics *s = &sum->facts;
    const lac_statistics *p = &part->facts;
    s->zeros += p->zeros;
    s->non_finite += p->non_finite;
    s->diagonal += p->diagonal;
    s->nonzero_diagonal += p->nonzero_diagonal;
    s->positive_diagonal += p->positive_diagonal;
    s->dominant_rows += p->dominant_rows;
    s->empty_rows += p->empty_rows;
    s->shortest_row = lac_min(s->shortest_row, p->shortest_row);
    s->longest_row = lac_max(s->longest_row, p->longest_row);
    s->lower_bandwidth = lac_max(s->lower_bandwidth, p->lower_bandwidth);
    s->upper_bandwidth = lac_max(s->upper_bandwidth, p->upper_bandwidth);
    s->symmetric &= p->symmetric;
    s->skew_symmetric &= p->skew_symmetric;
    s->hermitian &= p->hermitian;
    s->all_ones &= p->all_ones;
    s->all_integers &= p->all_integers;
    s->smallest = fmin(s->smallest, p->smallest);
    s->largest = fmax(s->largest, p->largest);
    s->infinity_norm = larger(s->infinity_norm, p->infinity_norm);
    sum->paired += part->paired;
    sum->small_squares += part->small_squares;
    sum->squares += part->squares;
    sum->large_squares += part->large_squares;
    sum->length_squares += part->length_squares;
}

/* Each look-up misses the cache, so a large matrix gives one entry from each of SAMPLES runs. Its
 * place in the run varies, lest it keep step with the rows. */
static double pattern_symmetry(const lac_csr *csr)
{
    int64_t run = lac_ceil_div(csr->entries, SAMPLES), seen = 0, found = 0, row = 0;
    for (int64_t first = 0; first < csr->entries; first += run) {
        uint64_t scrambled = (uint64_t)first * UINT64_C(0x9e3779b97f4a7c15) >> 32;
        int64_t k = lac_min(first + (int64_t)scrambled % run, csr->entries - 1);
        while (lac_row_start(csr, row + 1) <= k)
            row++;
        int64_t column = lac_get_index(csr->columns, csr->index, k);
        seen += column != row;
        found += column != row && lac_find_entry(csr, column, row) >= 0;
    }
    return seen ? (double)found / (double)seen : 1;
}

static lac_statistics count_csr(const lac_context *context, const lac_csr *csr)
{
    tally parts[PARTS], sum = nothing;
    int64_t share = lac_ceil_div(csr->rows, PARTS);
    double rows = (double)lac_max(csr->rows, 1);
#pragma omp parallel for schedule(dynamic) \
    num_threads(lac_threads_for(context, csr->rows + csr->entries, GRAIN))
    for (int part = 0; part < PARTS; part++) {
        tally mine = nothing;
        for (int64_t row = part * share; row < lac_min((part + 1) * share, csr->rows); row++)
            count_row(&mine, csr, row, (double)csr->entries / rows);
        parts[part] = mine;
    }
    for (int part = 0; part < PARTS; part++)
        add(&sum, &parts[part]);

    lac_statistics s = sum.facts;
    bool paired = csr->rows == csr->cols && sum.paired == csr->entries;
    s.entries = csr->entries;
    s.pattern_symmetry = paired ? 1 : csr->rows == csr->cols ? pattern_symmetry(csr) : 0;
    s.symmetric &= paired;
    s.skew_symmetric &= paired;
    s.hermitian &= paired;
    s.shortest_row = lac_min(s.shortest_row, s.longest_row);
    s.smallest = fmin(s.smallest, s.largest);
    s.row_deviation = sqrt(sum.length_squares / rows);
    s.frobenius_norm = hypot(hypot(sqrt(sum.large_squares) * SCALE, sqrt(sum.squares)),
                             sqrt(sum.small_squares) / SCALE);
    return s;
}

static lac_status count_matrix(const lac_matrix *matrix, lac_statistics *statistics)
{
    LAC_REQUIRE(statistics);
    lac_matrix *host = NULL;
    LAC_TRY(lac_matrix_on_host(matrix, &host));
    lac_view view = {0};
    lac_status status = lac_view_open(lac_stream_of(host), host, LAC_PLAIN, &view);
    if (!status)
        *statistics = count_csr(lac_context_of(host), &view.csr);
    lac_view_close(lac_stream_of(host), &view);
    lac_matrix_free(host);
    return status;
}

lac_status lac_matrix_statistics(const lac_matrix *matrix, lac_statistics *statistics)
{
    return LAC_CALL(matrix, count_matrix(matrix, statistics));
}
