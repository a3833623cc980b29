#include "gpuprove/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[GP_MESSAGE_SIZE];

void gp_set_error(const char *format, ...) {
    char text[GP_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
}

const char *gp_error(void) {
    return message;
}
