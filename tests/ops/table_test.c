/* Holds the table in docs/operations.md against the code. */
#include "ops/methods.h"
#include "support/sample.h"

#include <stdio.h>
#include <string.h>

enum { LINE = 512 };

/* The cells of the table's line for an operation; NULL if the sources are not at hand. */
static char **documented(const char *operation)
{
    FILE *file = fopen(LACUNA_SOURCE_DIR "/docs/operations.md", "r");
    if (!file)
        return NULL;
    char *line = test_alloc(LINE, 1), start[64], **cells = test_alloc(LINE, sizeof *cells);
    snprintf(start, sizeof start, "| `%s` |", operation);
    bool found = false;
    while (!found && fgets(line, LINE, file))
        found = strncmp(line, start, strlen(start)) == 0;
    fclose(file);
    EXPECT(found, "the table has no line for %s", operation);
    for (int i = 0; line; i++)
        cells[i] = strsep(&line, "|");
    return cells;
}

static void expect_methods(const lac_driver *driver, const lac_operation *operation,
                           const char *cell)
{
    const lac_context context = {.driver = driver};
    const lac_method *method = NULL;
    char list[LINE] = "";
    for (int i = 0; (method = lac_method_at(&context, operation, i)); i++) {
        size_t used = strlen(list);
        snprintf(list + used, LINE - used, method->named_only ? " (%s)" : " %s", method->name);
    }
    EXPECT(driver->absent ||
               (strncmp(cell, list, strlen(list)) == 0 && strlen(cell) == strlen(list) + 1),
           "%s on %s has%s, but the table says%s", operation->name, driver->name, list, cell);
}

TEST(the_table_lists_every_method_and_format)
{
    enum { FORMATS = 3, FIRST_DEVICE };
    const lac_driver *drivers[] = {&lac_cpu_driver, lac_gpu_drivers[0], lac_gpu_drivers[1]};
    lac_matrix *csr = sample_matrix(test_host, sample_stencil(5, 1, true), test_variants[0]);
    for (const lac_operation *const *operation = lac_operations; *operation; operation++) {
        char **cells = documented((*operation)->name);
        if (!cells) {
            test_skip("the sources are not here");
            break;
        }
        for (size_t i = 0; i < LAC_COUNT(drivers); i++)
            expect_methods(drivers[i], *operation, cells[FIRST_DEVICE + i]);
        for (lac_format format = LAC_CSR;
             strcmp(cells[FORMATS], " all nine ") == 0 && format <= LAC_HYB; format++) {
            lac_matrix *a = NULL;
            OK(lac_matrix_convert(csr, &(lac_convert_options){.format = format}, &a));
            OK(lac_validate(
                a, &(lac_validate_options){.operation = (*operation)->name, .method = "auto"}));
            lac_matrix_free(a);
        }
    }
    lac_matrix_free(csr);
}
