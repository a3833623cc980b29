#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

static const gp_listener *listening;
static _Thread_local long proof = -1;

void gp_listen(const gp_listener *listener) {
    listening = listener;
}

void gp_log(gp_log_level level, const char *format, ...) {
    if (!listening) return;
    char text[GP_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    listening->message(level, text);
}

void gp_stage(const char *name) {
    if (listening) listening->stage(name, proof);
}

void gp_stages_of_proof(long index) {
    proof = index;
}

void gp_progress(double fraction) {
    if (listening) listening->progress(fraction);
}

double gp_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

gp_size_string gp_size_text(size_t bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    double size = (double)bytes;
    int unit = 0;
    for (; size >= 1024 && unit < 4; unit++)
        size /= 1024;
    gp_size_string out;
    snprintf(out.text, sizeof out.text, "%.*f %s", unit ? 1 : 0, size, units[unit]);
    return out;
}
