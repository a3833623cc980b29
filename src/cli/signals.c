#include "cli/signals.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/failure.h"
#include "base/output.h"
#include "gpuprove/util.h"

/* Within the 10 s that Docker allows before SIGKILL, and Slurm's 30 s. */
#define GRACE_SECONDS 5

static sem_t termination;
static atomic_flag terminating = ATOMIC_FLAG_INIT;
static atomic_bool leaving;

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

/* OpenMP's library exits with 1, which means an invalid proof, if it lacks memory or threads. */
static void catch_exit(void) {
    if (leaving) return;
    gp_outputs_abandon();
    _exit(GP_DEVICE);
}

static void handle(int number, void (*handler)(int)) {
    if (signal(number, handler) == SIG_IGN) signal(number, SIG_IGN);
}

void gp_guard_process(void) {
    /* Opened the wrong way round, so that using the stream still fails. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0) open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);

    static const int fatal[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGUSR1, SIGUSR2};
    for (size_t i = 0; i < GP_COUNT(fatal); i++)
        handle(fatal[i], die_of);
    signal(SIGBUS, lose_file);
    /* A write past a size limit then fails like any other. */
    signal(SIGXFSZ, SIG_IGN);
    atexit(catch_exit);
}

static void end_grace(int number) {
    (void)number;
    die_of(SIGTERM);
}

/* One request often comes twice: to the process, and to its group. */
static void start_grace(int number) {
    (void)number;
    if (atomic_flag_test_and_set(&terminating)) return;
    signal(SIGALRM, end_grace);
    alarm(GRACE_SECONDS);
    sem_post(&termination);
}

sem_t *gp_defer_termination(void) {
    sem_init(&termination, 0, 0);
    handle(SIGTERM, start_grace);
    return &termination;
}

int gp_leave_process(gp_status status) {
    if (status == GP_STOPPED) die_of(SIGTERM);
    leaving = true;
    return (int)status;
}
