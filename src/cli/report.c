/* Messages and the JSON report. */
#include "cli/cli.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static char message[8192];
static bool pending;

void cli_set_error(const char *format, ...)
{
    char text[sizeof message]; /* an argument may be the previous message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
    pending = true;
}

const char *cli_error(void)
{
    const char *text = pending ? message : lac_last_error();
    pending = false;
    return text;
}

void cli_progress(const char *format, ...)
{
    static bool shown;
    if ((!format && !shown) || !isatty(STDERR_FILENO))
        return;
    shown = format != NULL;
    fputs("\r\033[K", stderr);
    if (!format)
        return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}

void cli_note(const char *format, ...)
{
    cli_progress(NULL);
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("lacuna: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

json_t *cli_json_number(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *cli_json_text(const char *text)
{
    json_t *string = text ? json_string(text) : json_null();
    if (string || !text)
        return string;
    size_t length = strlen(text);
    char *ascii = cli_alloc(length + 1, 1);
    for (size_t i = 0; i < length; i++)
        ascii[i] = (unsigned char)text[i] < 0x80 ? text[i] : '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

void cli_report(cli_job *job, const char *key, json_t *value)
{
    json_object_set_new(job->report, key, value);
}

void cli_report_run(cli_job *job, const char *method, double seconds)
{
    cli_report(job, "device", json_string(lac_context_device(job->context)));
    cli_report(job, "method", cli_json_text(method));
    cli_report(job, "seconds", cli_json_number(seconds));
}

FILE *cli_text_stream(const cli_job *job)
{
    return job->json || (job->output && strcmp(job->output, "-") == 0) ? stderr : stdout;
}

double cli_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
