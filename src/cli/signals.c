#include "cli/signals.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/output.h"
#include "gpuprove/util.h"

static void die_of(int number) {
    gp_outputs_abandon(); /* NOLINT(bugprone-signal-handler): it only calls unlink */
    signal(number, SIG_DFL);
    raise(number);
}

/* Inputs are mapped, so reading one that has since been cut short raises SIGBUS. */
static void lose_file(int number) {
    static const char message[] = "gpuprove: error: a file was cut short while in use\n";
    (void)number;
    gp_outputs_abandon(); /* NOLINT(bugprone-signal-handler): it only calls unlink */
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(GP_BAD_FILE);
}

void gp_guard_process(void) {
    /* Opened the wrong way round, so that using the stream still fails. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0) open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);

    static const int fatal[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    for (size_t i = 0; i < GP_COUNT(fatal); i++)
        if (signal(fatal[i], die_of) == SIG_IGN) signal(fatal[i], SIG_IGN);
    signal(SIGBUS, lose_file);
    /* A write past a size limit then fails like any other. */
    signal(SIGXFSZ, SIG_IGN);
}
