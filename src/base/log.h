/* What the lower layers have to tell. They print nothing; the command line listens. */
#ifndef GP_BASE_LOG_H
#define GP_BASE_LOG_H

#include <stddef.h>

#include "gpuprove/status.h"

typedef enum { GP_WARNING, GP_INFO, GP_DETAIL } gp_log_level;

typedef struct {
    void (*message)(gp_log_level level, const char *text);
    void (*stage)(const char *name, long proof);
    void (*progress)(double fraction);
} gp_listener;

void gp_listen(const gp_listener *listener);

GP_PRINTF(2) void gp_log(gp_log_level level, const char *format, ...);
/* Ends this thread's stage and starts the next, if `name` is not NULL. Names are string literals.
 */
void gp_stage(const char *name);
/* This thread's later stages belong to this proof; -1 for none. */
void gp_stages_of_proof(long index);
void gp_progress(double fraction);

/* A monotonic clock. */
double gp_seconds(void);

/* "1.5 GiB"; use as gp_size_text(bytes).text. */
typedef struct {
    char text[24];
} gp_size_string;
gp_size_string gp_size_text(size_t bytes);

#endif
