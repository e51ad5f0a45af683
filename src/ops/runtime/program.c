/* Building the caller's programs. */
#include "core/call.h"
#include "core/memory.h"
#include "core/stream.h"
#include "ops/runtime/user_kernel.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LETTERS "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static void unload(lac_program *program)
{
    if (program->module.native)
        lac_dispose(lac_context_of(program), lac_programs_of(program)->unload,
                    program->module.native);
    program->module.native = NULL;
}

static void destroy(void *handle)
{
    lac_program *program = handle;
    const lac_context *context = lac_context_of(program);
    unload(program);
    while (program->constants) {
        lac_constant *constant = program->constants;
        program->constants = constant->next;
        lac_host_free(context, constant);
    }
    lac_host_free(context, program->source);
    lac_host_free(context, program->module.log);
    lac_host_free(context, program->module.binary);
}

static lac_status create(lac_context *context, const void *code, size_t size, bool is_source,
                         lac_program **result)
{
    if (!lac_programs_of(context))
        return lac_fail(LAC_ERROR_UNAVAILABLE,
                        "the CPU builds no programs; use lac_kernel_from_function");
    if (!is_source && size == 0)
        return lac_fail(LAC_ERROR_ARGUMENT, "the binary is empty");
    lac_program *program = lac_object_create(context, sizeof *program, destroy);
    if (!program)
        return LAC_ERROR_MEMORY;
    program->module.binary_size = is_source ? 0 : size;
    lac_status status = lac_text_create(context, code, size,
                                        is_source ? &program->source : &program->module.binary);
    if (status)
        lac_release(program);
    else
        *result = program;
    return status;
}

lac_status lac_program_from_source(lac_context *context, const char *source, lac_program **program)
{
    LAC_REQUIRE(program);
    *program = NULL;
    LAC_REQUIRE(source);
    return LAC_CAPTURABLE_CALL(context, create(context, source, strlen(source), true, program));
}

lac_status lac_program_from_binary(lac_context *context, const void *binary, size_t size,
                                   lac_program **program)
{
    LAC_REQUIRE(program);
    *program = NULL;
    LAC_REQUIRE(binary);
    return LAC_CAPTURABLE_CALL(context, create(context, binary, size, false, program));
}

static double real_of(lac_arg arg)
{
    return arg.kind == LAC_ARG_F32 ? arg.value.f32 : arg.kind == LAC_ARG_F64 ? arg.value.f64 : 0;
}

static lac_status set_constant(lac_program *program, const char *name, lac_arg value)
{
    LAC_REQUIRE(name);
    if (program->state == LAC_BUILT)
        return lac_fail(LAC_ERROR_ARGUMENT, "the program is built already");
    if (!program->source && !lac_programs_of(program)->set_constant)
        return lac_fail(LAC_ERROR_UNAVAILABLE, "a binary for %s takes no constants",
                        lac_context_of(program)->name);
    if (strspn(name, LETTERS) == 0 || strspn(name, LETTERS "0123456789") != strlen(name))
        return lac_fail(LAC_ERROR_ARGUMENT, "the name \"%s\" is not an identifier", name);
    if (value.kind <= LAC_ARG_NONE || lac_arg_is_array(value) || !isfinite(real_of(value)))
        return lac_fail(LAC_ERROR_ARGUMENT, "the constant %s is not a finite number", name);

    lac_constant *constant = program->constants;
    while (constant && strcmp(constant->name, name) != 0)
        constant = constant->next;
    if (!constant) {
        size_t size = strlen(name) + 1;
        constant = lac_host_alloc(lac_context_of(program), 1, sizeof *constant + size);
        if (!constant)
            return LAC_ERROR_MEMORY;
        memcpy(constant->name, name, size);
        constant->next = program->constants;
        program->constants = constant;
    }
    constant->value = value;
    return LAC_OK;
}

lac_status lac_program_set_constant(lac_program *program, const char *name, lac_arg value)
{
    return LAC_CAPTURABLE_CALL(program, set_constant(program, name, value));
}

/* An expression of exactly the number's value and type, whatever the locale. */
static void print_number(FILE *text, lac_arg number)
{
    if (number.kind == LAC_ARG_F32 || number.kind == LAC_ARG_F64) {
        int exponent = 0;
        double fraction = frexp(real_of(number), &exponent);
        fprintf(text, "(%s0x%" PRIx64 "p%d%s)", signbit(fraction) ? "-" : "",
                (uint64_t)ldexp(fabs(fraction), 53), exponent - 53,
                number.kind == LAC_ARG_F32 ? "f" : "");
        return;
    }
    int64_t value = number.kind == LAC_ARG_I32 ? number.value.i32 : number.value.i64;
    const char *suffix = number.kind == LAC_ARG_I64 ? "L" : "";
    if (value < 0) /* the least value has no literal of its own */
        fprintf(text, "(-%" PRId64 "%s - 1)", -(value + 1), suffix);
    else
        fprintf(text, "%" PRId64 "%s", value, suffix);
}

static lac_status build_source(lac_program *program, const char *options)
{
    const lac_program_driver *driver = lac_programs_of(program);
    char *whole = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&whole, &size);
    if (!text)
        return lac_fail(LAC_ERROR_MEMORY, "out of memory on the host");
    fputs(driver->preamble, text);
    for (const lac_constant *constant = program->constants; constant; constant = constant->next) {
        fprintf(text, "#define %s ", constant->name);
        print_number(text, constant->value);
        fputc('\n', text);
    }
    fprintf(text, "#line 1\n%s\n", program->source);
    lac_status status =
        ferror(text) | fclose(text)
            ? lac_fail(LAC_ERROR_MEMORY, "out of memory on the host")
            : driver->build(lac_context_of(program), whole, options, &program->module);
    free(whole);
    return status;
}

static lac_status build_binary(lac_program *program, const char *options)
{
    lac_context *context = lac_context_of(program);
    const lac_program_driver *driver = lac_programs_of(program);
    LAC_TRY(driver->build(context, NULL, options, &program->module));
    for (const lac_constant *constant = program->constants; constant; constant = constant->next)
        LAC_TRY(
            driver->set_constant(context, program->module.native, constant->name, constant->value));
    return LAC_OK;
}

static lac_status build(lac_program *program, const char *options)
{
    if (program->state == LAC_BUILT)
        return lac_fail(LAC_ERROR_ARGUMENT, "the program is built already");
    lac_host_free(lac_context_of(program), program->module.log);
    program->module.log = NULL;
    lac_status status =
        (program->source ? build_source : build_binary)(program, options ? options : "");
    program->state = status ? LAC_BUILD_FAILED : LAC_BUILT;
    if (status)
        unload(program);
    if (status == LAC_ERROR_BUILD && *lac_program_log(program))
        lac_set_error("the program did not build:\n%s", lac_program_log(program));
    return status;
}

lac_status lac_program_build(lac_program *program, const char *options)
{
    return LAC_CALL(program, build(program, options));
}

lac_build_state lac_program_state(const lac_program *program)
{
    return program ? program->state : LAC_NOT_BUILT;
}

const char *lac_program_log(const lac_program *program)
{
    return program && program->module.log ? program->module.log : "";
}

static lac_status get_binary(lac_program *program, const void **binary, size_t *size)
{
    if (program->state != LAC_BUILT)
        return lac_fail(LAC_ERROR_ARGUMENT, "the program is not built");
    if (!program->module.binary)
        LAC_TRY(lac_programs_of(program)->fetch_binary(lac_context_of(program), &program->module));
    *binary = program->module.binary;
    *size = program->module.binary_size;
    return LAC_OK;
}

lac_status lac_program_binary(lac_program *program, const void **binary, size_t *size)
{
    LAC_REQUIRE(binary);
    LAC_REQUIRE(size);
    *binary = NULL;
    *size = 0;
    return LAC_CAPTURABLE_CALL(program, get_binary(program, binary, size));
}

void lac_program_free(lac_program *program)
{
    lac_release(program);
}
