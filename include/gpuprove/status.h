/* Failures: a status, which is also the exit status, and a message kept per thread. */
#ifndef GPUPROVE_STATUS_H
#define GPUPROVE_STATUS_H

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    GP_OK = 0,
    GP_INVALID = 1,  /* the proof is invalid or the witness unsatisfied */
    GP_USAGE = 2,    /* wrong usage */
    GP_BAD_FILE = 3, /* a bad, unreadable or unwritable file */
    GP_DEVICE = 4,   /* a device or memory failure */
} gp_status;

#define GP_MESSAGE_SIZE 4608
#define GP_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

/* Arguments may point into the current message. */
GP_PRINTF(1) void gp_set_error(const char *format, ...);
const char *gp_error(void);

/* Sets this thread's message and yields `status`. */
#define GP_FAIL(status, ...) (gp_set_error(__VA_ARGS__), (status))
#define GP_NO_MEMORY() GP_FAIL(GP_DEVICE, "out of host memory")

#define GP_TRY(call)                                                                               \
    do {                                                                                           \
        const gp_status tried_ = (call);                                                           \
        if (tried_ != GP_OK) return tried_;                                                        \
    } while (0)

#ifdef __cplusplus
}
#endif
#endif
