/* Failures that come from the operating system. */
#ifndef GP_BASE_FAILURE_H
#define GP_BASE_FAILURE_H

#include <errno.h>
#include <string.h>

#include "gpuprove/status.h"

/* Ended by SIGTERM, as a shell numbers it. */
#define GP_STOPPED ((gp_status)143)

/* For a call on a file that has just failed. Lack of memory is no fault of the file. */
static inline gp_status gp_fail_errno(const char *file, const char *attempt) {
    const gp_status status = errno == ENOMEM ? GP_DEVICE : GP_BAD_FILE;
    return GP_FAIL(status, "%s: %s%s", file, attempt, strerror(errno));
}

#endif
