/* A time-stepping loop as a graph: the heat equation on a rod, with a heater that fades.
 *
 *     example-time_stepping [DEVICE]
 *
 * One step, u += rate L u + power(t) heater, is captured once. Before each launch, the kernel's
 * node gets the new power. */
#include <lacuna/lacuna.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { CELLS = 1000, HEATED = 100, STEPS = 500 };
static const double RATE = 0.25; /* diffusivity × time step / cell width² */

static const char source[] = "LAC_KERNEL void heat(int cells, double power, LAC_GLOBAL double *u)\n"
                             "{\n"
                             "    if (LAC_ITEM < cells)\n"
                             "        u[LAC_ITEM] += power;\n"
                             "}\n";

static void heat_on_cpu(void *const *args, const int64_t items[3])
{
    const double *power = args[1];
    double *u = args[2];
    for (int64_t i = 0; i < items[0]; i++)
        u[i] += *power;
}

typedef struct {
    lac_context *context;
    lac_matrix *laplacian;
    lac_plan *plan;
    lac_dense *u, *change;
    lac_program *program;
    lac_kernel *heat;
    lac_graph *graph;
    lac_graph_exec *step;
    int heat_node;
} rod;

/* The ends are insulated, so each column of L sums to zero and no heat is lost. */
static lac_status make_laplacian(rod *r)
{
    static int32_t offsets[CELLS + 1], columns[3 * CELLS];
    static double values[3 * CELLS];
    int32_t k = 0;
    for (int32_t row = 0; row < CELLS; offsets[++row] = k) {
        int32_t first = row > 0 ? row - 1 : row, last = row < CELLS - 1 ? row + 1 : row;
        for (int32_t column = first; column <= last; column++, k++) {
            columns[k] = column;
            values[k] = column == row ? first - last : 1;
        }
    }
    lac_matrix_desc desc = {.format = LAC_CSR,
                            .type = LAC_F64,
                            .index = LAC_I32,
                            .rows = CELLS,
                            .cols = CELLS,
                            .entries = k,
                            .offsets = offsets,
                            .columns = columns,
                            .values = values};
    return lac_matrix_create(r->context, &desc, &r->laplacian);
}

static bool make_kernel(rod *r)
{
    if (strcmp(lac_context_device(r->context), "cpu") == 0)
        return !lac_kernel_from_function(r->context, heat_on_cpu, &r->heat);
    return !(lac_program_from_source(r->context, source, &r->program) ||
             lac_kernel_create(r->program, "heat", &r->heat));
}

static bool set_up(rod *r, const char *device)
{
    return !(lac_context_create(device, &r->context) || make_laplacian(r) ||
             lac_spmv_plan(LAC_PLAIN, r->laplacian, NULL, &r->plan) ||
             lac_dense_create(r->context, CELLS, 1, LAC_F64, &r->u) ||
             lac_dense_create(r->context, CELLS, 1, LAC_F64, &r->change));
}

static bool capture_step(rod *r)
{
    lac_kernel_params heating = {
        .kernel = r->heat,
        .items = {HEATED},
        .args = {lac_arg_i32(HEATED), lac_arg_f64(0), lac_arg_output(r->u)},
    };
    if (lac_capture_begin(r->context) ||
        lac_spmv_execute(r->plan, lac_real(1), r->u, lac_real(0), r->change) ||
        lac_axpy(lac_real(RATE), r->change, r->u) || lac_kernel_launch(NULL, &heating))
        return false;
    r->heat_node = lac_capture_latest(r->context);
    return !(lac_capture_end(r->context, &r->graph) || lac_graph_instantiate(r->graph, &r->step));
}

/* Nothing in this loop waits for the device. */
static bool simulate(rod *r, double *supplied)
{
    lac_kernel_params heating;
    if (lac_graph_exec_get_kernel(r->step, r->heat_node, &heating))
        return false;
    for (int step = 0; step < STEPS; step++) {
        double power = exp(-0.01 * step);
        heating.args[1] = lac_arg_f64(power);
        if (lac_graph_exec_set_kernel(r->step, r->heat_node, &heating) ||
            lac_graph_launch(NULL, r->step))
            return false;
        *supplied += power * HEATED;
    }
    return true;
}

static void tear_down(rod *r)
{
    lac_graph_exec_free(r->step);
    lac_graph_free(r->graph);
    lac_kernel_free(r->heat);
    lac_program_free(r->program);
    lac_dense_free(r->change);
    lac_dense_free(r->u);
    lac_plan_free(r->plan);
    lac_matrix_free(r->laplacian);
    lac_context_free(r->context);
}

int main(int argc, char **argv)
{
    static double u[CELLS];
    rod r = {0};
    double supplied = 0, stored = 0;
    bool ran = set_up(&r, argc > 1 ? argv[1] : "auto") && make_kernel(&r) && capture_step(&r) &&
               simulate(&r, &supplied) && !lac_dense_get(r.u, u);
    for (int i = 0; i < CELLS; i++)
        stored += u[i];
    if (ran)
        printf(
            "%s: after %d steps the rod holds %.6f of the %.6f supplied, %.6f of it in the first "
            "unheated cell\n",
            lac_context_device(r.context), STEPS, stored, supplied, u[HEATED]);
    else
        fprintf(stderr, "%s\n", lac_last_error());
    tear_down(&r);
    return ran && fabs(stored - supplied) <= 1e-10 * supplied && u[HEATED] > 0 ? 0 : 1;
}
