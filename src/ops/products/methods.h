/* The methods that every build has, and what the public calls share with the checks. */
#ifndef LAC_OPS_PRODUCTS_METHODS_H
#define LAC_OPS_PRODUCTS_METHODS_H

#include "ops/products/stages.h"

extern const lac_method lac_spgemm_reference, lac_ptap_reference, lac_add_reference,
    lac_transpose_reference, lac_spgemm_gustavson, lac_ptap_gustavson, lac_add_merge,
    lac_transpose_view;

lac_status lac_spgemm_check(const lac_matrix *a, const char *method, lac_verdict *verdict);
lac_status lac_ptap_check(const lac_matrix *a, const char *method, lac_verdict *verdict);
lac_status lac_add_check(const lac_matrix *a, const char *method, lac_verdict *verdict);
lac_status lac_transpose_check(const lac_matrix *a, const char *method, lac_verdict *verdict);

/* Both phases, into a new matrix. *c starts as NULL. */
lac_status lac_stages_once(lac_problem problem, const char *method, lac_scalar alpha,
                           lac_scalar beta, lac_matrix **c);

static inline lac_problem lac_spgemm_problem(lac_op op_a, lac_op op_b, const lac_matrix *a,
                                             const lac_matrix *b, const lac_matrix *d)
{
    return (lac_problem){&lac_spgemm_operation, .matrices = {a, b, d}, .ops = {op_a, op_b}};
}

static inline lac_problem lac_ptap_problem(lac_op op, const lac_matrix *a, const lac_matrix *p)
{
    return (lac_problem){&lac_ptap_operation, .matrices = {a, p, p},
                         .ops = {LAC_PLAIN, LAC_PLAIN, op}};
}

static inline lac_problem lac_add_problem(lac_op op_a, lac_op op_b, const lac_matrix *a,
                                          const lac_matrix *b)
{
    return (lac_problem){&lac_add_operation, .matrices = {a, b}, .ops = {op_a, op_b}};
}

static inline lac_problem lac_transpose_problem(lac_op op, const lac_matrix *a)
{
    return (lac_problem){&lac_transpose_operation, .matrices = {a}, .ops = {op}};
}

#endif
