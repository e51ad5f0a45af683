/* Which matrix a numeric phase writes. */
#include "core/call.h"
#include "core/stream.h"
#include "formats/format.h"
#include "ops/operands.h"
#include "ops/products/row_pattern_kernels.h"
#include "ops/products/stages.h"

lac_status lac_same_pattern(lac_stream *stream, const lac_csr *a, const lac_csr *b, bool *same)
{
    *same = a->entries == b->entries;
    if (!*same)
        return LAC_OK;
    lac_arena scratch = {.stream = stream};
    void *differs = lac_take_zeros(&scratch, 1, lac_index_size(a->index));
    int64_t found = 0;
    lac_status status = scratch.status;
    if (!status)
        status = LAC_LAUNCH(stream, compare_patterns, CSR_VARIANT(a), CSR_PATTERN(a),
                            CSR_PATTERN(b), differs, a->rows + a->entries, a->rows);
    if (!status)
        status = lac_read_index(stream, a->index, differs, 0, &found);
    lac_arena_free(&scratch);
    *same = !found;
    return status;
}

/* A sum reads each value just before it writes that place, so its terms may be the result. */
static lac_status check_apart_from_factors(const lac_plan *plan, const lac_matrix *c)
{
    const lac_problem *problem = &plan->problem;
    int factors = problem->operation == &lac_add_operation ? 0 : 2;
    for (int i = 0; i < factors && problem->matrices[i] && c->desc.entries > 0; i++)
        if (problem->matrices[i]->desc.values == c->desc.values)
            return lac_fail(LAC_ERROR_ARGUMENT, "the result of %s cannot overwrite its operand",
                            problem->operation->name);
    return LAC_OK;
}

static lac_status check_target(lac_stream *stream, const lac_plan *plan, const lac_matrix *c)
{
    const lac_stages *all = plan->state;
    const lac_csr *want = &all->stages[all->count - 1].c;
    LAC_TRY(lac_check_context(lac_context_of(plan), c, "the result"));
    if (c->acquired)
        return lac_fail(LAC_ERROR_ARGUMENT, "the result's values are acquired; release them");
    if (c == all->result && c->pattern_version == all->result_version)
        return LAC_OK;
    lac_csr given = lac_csr_of(c);
    if (c->desc.format != LAC_CSR || c->desc.attributes.base || !c->survey.ordered ||
        c->desc.batch > 1 || given.type != want->type || given.index != want->index ||
        c->desc.offset_index != want->index)
        return lac_fail(LAC_ERROR_ARGUMENT, "the result must be NULL, or sorted, zero-based CSR "
                                            "with the operands' value and index types");
    LAC_TRY(check_apart_from_factors(plan, c));
    bool same = given.rows == want->rows && given.cols == want->cols;
    if (same)
        LAC_TRY(lac_same_pattern(stream, &given, want, &same));
    if (!same)
        return lac_fail(LAC_ERROR_SHAPE, "the matrix given for the result has another pattern; "
                                         "pass NULL to get a new one");
    return LAC_OK;
}

/* An owned matrix with the pattern of `like`, and values still to be written. */
static lac_status copy_pattern(lac_stream *stream, const lac_csr *like, lac_matrix **matrix)
{
    lac_csr csr = *like;
    lac_arena arrays = {.stream = stream};
    size_t size = lac_index_size(csr.index);
    csr.offsets = lac_take(&arrays, csr.rows + 1, size);
    csr.columns = lac_take(&arrays, csr.entries, size);
    csr.values = lac_take(&arrays, csr.entries, lac_value_size(csr.type));
    lac_status status = arrays.status;
    if (!status)
        status = lac_copy(stream, csr.offsets, like->offsets, csr.rows + 1, size);
    if (!status)
        status = lac_copy(stream, csr.columns, like->columns, csr.entries, size);
    if (!status)
        return lac_matrix_adopt(lac_context_of(stream), &csr, matrix);
    lac_arena_free(&arrays);
    return status;
}

/* Makes `c` the matrix that the plan writes, or a new one if that is NULL. The plan reads the
 * pattern of its result again and again, so it keeps only one whose arrays cannot go away. */
static lac_status aim(lac_stream *stream, lac_plan *plan, lac_matrix *c)
{
    lac_stages *all = plan->state;
    lac_csr *arrays = &all->stages[all->count - 1].c;
    *arrays = lac_csr_of(all->result);
    if (c)
        LAC_TRY(check_target(stream, plan, c));
    if (c == all->result || (!c && !all->executed))
        return LAC_OK;
    all->executed = true;
    if (c && !c->owned) {
        arrays->values = (void *)c->desc.values;
        return LAC_OK;
    }
    if (c)
        lac_retain(c);
    else
        LAC_TRY(copy_pattern(stream, arrays, &c));
    lac_context_of(plan)->generation++; /* a graph may hold the result before */
    lac_release(all->result);
    all->result = c;
    all->result_version = c->pattern_version;
    *arrays = lac_csr_of(c);
    return LAC_OK;
}

/* A graph can neither make a result nor compare its pattern, so it takes only the plan's own. */
static lac_status check_replayable(const lac_plan *plan, const lac_matrix *c)
{
    const lac_stages *all = plan->state;
    const char *name = plan->problem.operation->name;
    if (!all || !all->executed || c != all->result || c->pattern_version != all->result_version)
        return lac_fail(LAC_ERROR_CAPTURE,
                        "in a graph, %s writes only the owned result of the plan's "
                        "latest execution; execute it once, then capture",
                        name);
    if (plan->method->devices == LAC_ON_CUDA)
        return lac_fail(LAC_ERROR_CAPTURE, "%s by \"%s\" may allocate, so it cannot be captured",
                        name, plan->method->name);
    return LAC_OK;
}

static lac_status replay(lac_stream *stream, const lac_task *task)
{
    lac_matrix *c = (lac_matrix *)task->operands[0];
    LAC_TRY(check_replayable(task->plan, c));
    lac_stages *all = task->plan->state;
    all->stages[all->count - 1].c = lac_csr_of(c);
    c->value_version++;
    return lac_plan_execute(stream, task->plan, &(lac_stages_args){task->alpha, task->beta});
}

static lac_status record(lac_plan *plan, lac_scalar alpha, lac_scalar beta, lac_matrix *c)
{
    LAC_TRY(check_replayable(plan, c));
    lac_matrix_expect_write(c, lac_plan_stream(plan));
    lac_task task = {.name = plan->problem.operation->name,
                     .run = replay,
                     .plan = plan,
                     .operands = {c},
                     .alpha = alpha,
                     .beta = beta,
                     .bytes = lac_matrix_bytes(c)};
    return lac_submit(lac_plan_stream(plan), &task);
}

lac_status lac_stages_run(lac_plan *plan, lac_scalar alpha, lac_scalar beta, lac_matrix **c)
{
    LAC_REQUIRE(c);
    lac_stream *stream = lac_plan_stream(plan);
    lac_value_type type = plan->problem.matrices[0]->desc.type;
    LAC_TRY(lac_check_scalar(lac_context_of(plan), alpha, "alpha", type));
    LAC_TRY(lac_check_scalar(lac_context_of(plan), beta, "beta", type));
    if (lac_stages_captured(plan))
        return record(plan, alpha, beta, *c);
    if (plan->stream) {
        LAC_TRY(lac_stream_settle(stream, plan->problem.operation->name));
        LAC_TRY(lac_stream_catch_up(stream));
    }
    LAC_TRY(lac_plan_prepare(stream, plan));
    LAC_TRY(aim(stream, plan, *c));
    lac_stages *all = plan->state;
    for (const lac_stage *stage = all->stages; stage < all->stages + all->count; stage++)
        lac_count_bytes(lac_csr_bytes(&stage->a) + lac_csr_bytes(&stage->b) +
                        lac_csr_bytes(&stage->c));
    lac_status status = lac_plan_execute(stream, plan, &(lac_stages_args){alpha, beta});
    if (*c)
        (*c)->value_version++;
    else if (!status)
        *c = lac_retain(all->result);
    return status;
}
