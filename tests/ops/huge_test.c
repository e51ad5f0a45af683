/* More than 2³¹ entries. This needs 60 GB on the device, so it runs only under LACUNA_TEST_LARGE=1.
 */
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

DEVICE_TEST(a_matrix_of_over_two_billion_entries_multiplies)
{
    enum { SIDE = 440 };
    if (!getenv("LACUNA_TEST_LARGE")) {
        test_skip("it needs LACUNA_TEST_LARGE=1");
        return;
    }
    lac_matrix *a = NULL;
    FAILS(lac_generate(test_context, "poisson27", SIDE, &(lac_generate_options){.index = LAC_I32},
                       &a),
          LAC_ERROR_OVERFLOW, "32-bit");
    OK(lac_generate(test_context, "poisson27", SIDE, NULL, &a));
    lac_matrix_desc desc = lac_matrix_describe(a);
    ck_assert_int_gt(desc.entries, INT32_MAX);
    lac_dense *x = NULL, *y = NULL;
    OK(lac_dense_create(test_context, desc.rows, 1, LAC_F64, &x));
    OK(lac_dense_create(test_context, desc.rows, 1, LAC_F64, &y));
    OK(lac_dense_fill(x, lac_real(1)));

    /* A row sums to the neighbours that it lacks: 9 on a face, 15 on an edge and 19 at a corner. */
    const double inner = SIDE - 2, squares = 6 * inner * inner * 81 + 12 * inner * 225 + 8 * 361;
    FOR_EACH_METHOD (method, "spmv") {
        if (strcmp(method, "stored") == 0 || strcmp(method, "scatter") == 0 ||
            strcmp(method, "cusparse") == 0)
            continue;
        lac_plan *plan = NULL;
        lac_scalar sum, square;
        OK(lac_spmv_plan(LAC_PLAIN, a, &(lac_plan_options){.method = method}, &plan));
        OK(lac_dense_fill(y, lac_real(7)));
        OK(lac_spmv_execute(plan, lac_real(1), x, lac_real(0), y));
        OK(lac_dot(x, y, &sum));
        OK(lac_dot(y, y, &square));
        EXPECT(sum.re == (double)(27 * desc.rows - desc.entries) && square.re == squares,
               "%s: y sums to %.0f, and its squares to %.0f", method, sum.re, square.re);
        lac_plan_free(plan);
    }
    lac_dense_free(x);
    lac_dense_free(y);
    lac_matrix_free(a);
}
