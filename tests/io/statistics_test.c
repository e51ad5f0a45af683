#include "io/files.h"
#include "lacuna/statistics.h"

#include <math.h>

static lac_statistics statistics_of(const char *text)
{
    lac_matrix *a = NULL;
    lac_statistics s;
    OK(lac_matrix_read(test_context, file_of(text), NULL, &a));
    OK(lac_matrix_statistics(a, &s));
    lac_matrix_free(a);
    return s;
}

DEVICE_TEST(a_small_matrix_is_described)
{
    lac_statistics s =
        statistics_of(GENERAL "4 4 6\n1 1 4\n1 2 -2\n1 3 0\n2 1 2\n2 2 -1\n4 1 0.5\n");
    ck_assert(s.entries == 6 && s.zeros == 1 && s.non_finite == 0 && s.pattern_symmetry == 0.5);
    ck_assert(s.nonzero_diagonal == 2 && s.positive_diagonal == 1 && s.dominant_rows == 1);
    ck_assert(s.empty_rows == 1 && s.shortest_row == 0 && s.longest_row == 3);
    ck_assert(s.lower_bandwidth == 3 && s.upper_bandwidth == 2);
    ck_assert(s.smallest == 0.5 && s.largest == 4 && s.infinity_norm == 6);
    ck_assert(!s.symmetric && !s.skew_symmetric && !s.all_integers);
    ck_assert_double_eq_tol(s.frobenius_norm, sqrt(25.25), 1e-15);
    ck_assert_double_eq_tol(s.row_deviation, sqrt(1.25), 1e-15);
}

TEST(symmetry_is_found_whatever_the_file_declares)
{
    ck_assert(statistics_of(GENERAL "2 2 2\n1 2 3\n2 1 3\n").symmetric);
    ck_assert(statistics_of(GENERAL "2 2 2\n1 2 3\n2 1 -3\n").skew_symmetric);
    ck_assert(!statistics_of(GENERAL "2 2 1\n1 2 3\n").symmetric);
    ck_assert(!statistics_of(GENERAL "1 2 1\n1 1 3\n").symmetric);
    ck_assert(!statistics_of(BANNER "array complex general\n1 1\n1 1\n").hermitian);
}

TEST(norms_neither_overflow_nor_vanish)
{
    ck_assert_double_eq_tol(statistics_of("3e300\n4e300\n").frobenius_norm / 5e300, 1, 1e-15);
    ck_assert_double_eq_tol(statistics_of("3e-300\n4e-300\n").frobenius_norm / 5e-300, 1, 1e-15);
    lac_statistics s = statistics_of("nan\n1\n");
    ck_assert(s.non_finite == 1 && isnan(s.frobenius_norm) && isnan(s.infinity_norm));
    s = statistics_of(GENERAL "0 0 0\n");
    ck_assert(s.frobenius_norm == 0 && s.smallest == 0 && s.shortest_row == 0);
}
