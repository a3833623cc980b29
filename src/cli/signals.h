#ifndef GP_CLI_SIGNALS_H
#define GP_CLI_SIGNALS_H

/* Sees to it that a signal leaves no temporary file, and that no file takes the descriptor of a
 * closed standard stream. */
void gp_guard_process(void);

#endif
