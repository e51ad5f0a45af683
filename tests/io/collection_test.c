/* Files that other programs wrote. Their index gives each file's expected figures, or a refusal. */
#include "io/files.h"

#include <math.h>

enum { FILE_NAME, EXPECTATION, ROWS, COLS, FROBENIUS_NORM, PRODUCT_NORM, COLUMNS };

static bool is_near(double got, const char *want)
{
    return fabs(got - strtod(want, NULL)) <= 1e-10 * got;
}

/* The product is A x, for x[j] = 1 + (j mod 7) / 8. */
static void expect_figures(const char *path, char *const *cells)
{
    sample a = read_sample(path, NULL);
    double norm = 0, product_norm = 0;
    for (int64_t row = 0; row < a.rows; row++) {
        double complex sum = 0;
        for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; k++) {
            norm = hypot(norm, cabs(a.values[k]));
            sum += a.values[k] * (1 + (double)(a.columns[k] % 7) / 8);
        }
        product_norm = hypot(product_norm, cabs(sum));
    }
    EXPECT(is_near(a.rows, cells[ROWS]) && is_near(a.cols, cells[COLS]) &&
               is_near(norm, cells[FROBENIUS_NORM]) && is_near(product_norm, cells[PRODUCT_NORM]),
           "%s: %ld x %ld, norms %.17g and %.17g", path, a.rows, a.cols, norm, product_norm);
}

TEST(public_format_files_are_read_or_refused)
{
    const char *index = test_data("files/index.tsv");
    if (!index) {
        test_skip("no test data");
        return;
    }
    char *rest = bytes_of_file(index, NULL);
    int count = 0;
    strsep(&rest, "\n");
    for (char *line; (line = strsep(&rest, "\n")) && *line; count++) {
        char *cells[COLUMNS], name[256];
        for (int i = 0; i < COLUMNS; i++)
            cells[i] = strsep(&line, "\t");
        snprintf(name, sizeof name, "files/%s", cells[FILE_NAME]);
        lac_matrix *a = NULL;
        if (strcmp(cells[EXPECTATION], "read") == 0)
            expect_figures(test_data(name), cells);
        else if (lac_matrix_read(test_host, test_data(name), NULL, &a) == LAC_OK)
            EXPECT(strcmp(cells[EXPECTATION], "either") == 0, "%s was read", name);
        lac_matrix_free(a);
    }
    ck_assert_int_gt(count, 0);
}
