/* Standard error: messages, stages and the progress bar. Also keeps the stages for --report. */
#ifndef GP_CLI_CONSOLE_H
#define GP_CLI_CONSOLE_H

#include "cli/options.h"

void gp_console_start(const gp_options *options);
/* Prints a line on standard output, clear of the bar. */
void gp_console_result(const char *line);
/* Prints this thread's error message. */
void gp_console_error(void);
/* Ends the last stage, and writes the report if one is wanted. `device` may be NULL. */
gp_status gp_console_finish(const char *command, const gp_device *device, gp_status status);

#endif
