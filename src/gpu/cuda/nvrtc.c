#include "gpu/cuda/nvrtc.h"

#include "core/library.h"
#include "core/memory.h"

#include <nvrtc.h>
#include <stdio.h>
#include <string.h>

enum { MOST_OPTIONS = 256, MOST_ARCHITECTURES = 128 };

/* clang-format off */
#define FUNCTIONS(F)                                                                  \
    F(CompileProgram) F(CreateProgram) F(DestroyProgram) F(GetCUBIN) F(GetCUBINSize)  \
    F(GetErrorString) F(GetNumSupportedArchs) F(GetPTX) F(GetPTXSize) F(GetProgramLog) \
    F(GetProgramLogSize) F(GetSupportedArchs)
/* clang-format on */
#define POINTER(name) __typeof__(nvrtc##name) *name;
#define SYMBOL(name) {"nvrtc" #name, &nvrtc.name},

static struct {
    FUNCTIONS(POINTER)
} nvrtc;
static const lac_symbol symbols[] = {FUNCTIONS(SYMBOL)};
static lac_library library = {LAC_NVRTC_FILE, symbols, LAC_COUNT(symbols), false};

static lac_status check(nvrtcResult result)
{
    if (result == NVRTC_SUCCESS)
        return LAC_OK;
    return lac_fail(result == NVRTC_ERROR_OUT_OF_MEMORY ? LAC_ERROR_MEMORY : LAC_ERROR_BUILD,
                    "NVRTC: %s", nvrtc.GetErrorString(result));
}

/* The newest architecture that NVRTC knows and the device runs. */
static int nearest_architecture(int architecture)
{
    int count = 0, known[MOST_ARCHITECTURES], nearest = 0;
    if (nvrtc.GetNumSupportedArchs(&count) || count > MOST_ARCHITECTURES ||
        nvrtc.GetSupportedArchs(known))
        return architecture;
    for (int i = 0; i < count; i++)
        if (known[i] <= architecture && known[i] > nearest)
            nearest = known[i];
    return nearest;
}

static lac_status fetch(const lac_context *context, nvrtcProgram program,
                        nvrtcResult (*get_size)(nvrtcProgram, size_t *),
                        nvrtcResult (*get)(nvrtcProgram, char *), char **text, size_t *size)
{
    lac_host_free(context, *text);
    *text = NULL;
    LAC_TRY(check(get_size(program, size)));
    LAC_TRY(lac_text_create(context, NULL, *size, text));
    return *size ? check(get(program, *text)) : LAC_OK;
}

/* A card that is newer than NVRTC gets PTX, which its driver compiles. */
static lac_status compile(const lac_context *context, nvrtcProgram program, int architecture,
                          char *options, lac_module *module)
{
    int nearest = nearest_architecture(architecture), count = 1;
    char target[48], *rest = NULL;
    snprintf(target, sizeof target, "--gpu-architecture=%s_%d",
             nearest == architecture ? "sm" : "compute", nearest);
    const char *words[MOST_OPTIONS] = {target};
    for (char *word = strtok_r(options, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (count == MOST_OPTIONS)
            return lac_fail(LAC_ERROR_ARGUMENT, "there are %d options or more", MOST_OPTIONS);
        words[count++] = word;
    }
    nvrtcResult result = nvrtc.CompileProgram(program, count, words);
    size_t log_size = 0;
    LAC_TRY(fetch(context, program, nvrtc.GetProgramLogSize, nvrtc.GetProgramLog, &module->log,
                  &log_size));
    LAC_TRY(check(result));
    LAC_TRY(fetch(context, program, nvrtc.GetCUBINSize, nvrtc.GetCUBIN, &module->binary,
                  &module->binary_size));
    if (module->binary_size > 0)
        return LAC_OK;
    return fetch(context, program, nvrtc.GetPTXSize, nvrtc.GetPTX, &module->binary,
                 &module->binary_size);
}

lac_status lac_nvrtc_compile(const lac_context *context, int architecture, const char *source,
                             const char *options, lac_module *module)
{
    if (lac_library_load(&library))
        return lac_fail(LAC_ERROR_UNAVAILABLE, "building CUDA source needs NVRTC: %s",
                        lac_last_error());
    nvrtcProgram program = NULL;
    LAC_TRY(check(nvrtc.CreateProgram(&program, source, "source.cu", 0, NULL, NULL)));
    char *words = NULL;
    lac_status status = lac_text_create(context, options, strlen(options), &words);
    if (!status)
        status = compile(context, program, architecture, words, module);
    lac_host_free(context, words);
    nvrtc.DestroyProgram(&program);
    return status;
}
