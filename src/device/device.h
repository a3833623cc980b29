/* The devices that a command runs on, and their memory.
 *
 * Work is a job: a function that makes polynomials and operates on them (poly.h). A job first runs
 * as a plan, in which no kernel runs and results mean nothing, to find the memory that it needs.
 * That much is then reserved on each shard, and the real run takes the same places in it. So what a
 * job allocates must not depend on the values it computes.
 *
 * Operations return no status. The first failure is kept, turns later operations into no-ops, and
 * is reported by gp_device_sync. */
#ifndef GP_DEVICE_DEVICE_H
#define GP_DEVICE_DEVICE_H

#include <stdbool.h>
#include <stddef.h>

#include "gpuprove/status.h"

#define GP_DEVICE_CPU (-1)
#define GP_MAX_SHARDS 8

/* One or more shards that work as one. A shard is a back end with memory of its own. */
typedef struct gp_device gp_device;

typedef struct {
    int choices[GP_MAX_SHARDS]; /* all GP_DEVICE_CPU, or all numbers of GPUs */
    size_t count;               /* 0 to leave the choice to the job */
    size_t memory_limit;        /* for each shard; 0 for none */
    bool overlaps;              /* whether one task's copies are to run beside another's */
} gp_device_options;

typedef struct {
    const char *name;
    size_t planned_bytes;
    size_t peak_bytes;                   /* of a GPU, as its driver counts it, context included */
    size_t fetched_bytes, spilled_bytes; /* from other shards; to and from the host */
} gp_shard_usage;

typedef struct {
    bool exists;
    char name[288];
    size_t free_bytes;
} gp_device_info;

/* Tries out the CPU or one GPU. */
gp_status gp_device_probe(gp_device_info *info, int choice);
/* Whether the CPU back end would use AVX-512 IFMA. */
bool gp_device_cpu_has_ifma(void);

/* Starts the device on another thread, as CUDA takes a quarter of a second to come up. If the
 * options name none, it stays undecided, and becomes the CPU once it is needed. */
gp_status gp_device_open(gp_device **out, const gp_device_options *options);
bool gp_device_is_undecided(const gp_device *device);
/* Starts an undecided device as the first usable GPU, or else as the CPU, and then tells why. */
void gp_device_want_gpu(gp_device *device);
/* 0 until the device is ready. */
size_t gp_device_shard_count(const gp_device *device);
gp_shard_usage gp_device_usage(const gp_device *device, size_t shard);
void gp_device_close(gp_device *device);
/* Waits for the start. Everything below needs this to have succeeded. */
gp_status gp_device_ready(gp_device *device);
/* A shard as a device of its own, which another thread may use. Close it before `device` is used
 * again. */
gp_status gp_device_alone(gp_device **out, gp_device *device, size_t shard);

typedef void gp_job(gp_device *device, void *context);

/* How far to go to make a job fit; each allows the last too. */
typedef enum {
    GP_LONG_MSMS,  /* MSMs may run in parts, for scratch of a quarter of the memory */
    GP_SHORT_MSMS, /* or of a sixteenth */
    GP_SPILLING,   /* polynomials may be cut smaller, and wait on the host */
} gp_thrift;

/* Runs a job as a plan, and returns the peak of the fullest shard if nothing were spilled. This and
 * the next two first drop every polynomial. */
size_t gp_device_plan(gp_device *device, gp_job *job, void *context);
/* Reserves memory for the fastest way to run a job that fits. Fails with the bytes free, and the
 * least that this job, or one that failed just before, needs. */
gp_status gp_device_reserve(gp_device *device, gp_job *job, void *context, gp_thrift thrift);
/* Reserves, runs and waits. */
gp_status gp_device_run(gp_device *device, gp_job *job, void *context);
/* Forgets the device's failure if it was a job's need for more memory than was planned. The
 * polynomials are then of no use: reserve again. */
bool gp_device_recover(gp_device *device);
bool gp_device_is_planning(const gp_device *device);
/* Starts one of a job's like rounds, such as a proof. The plan's last stands for all later ones. */
void gp_device_repeat(gp_device *device);

gp_status gp_device_sync(gp_device *device);
/* Waits for the last stage's work, and starts the next stage (see gp_stage). */
void gp_device_stage(gp_device *device, const char *name);
/* Restarts the progress count: this many rounds are to come. */
void gp_device_expect(gp_device *device, size_t rounds);

/* Closing a scope frees the polynomials made since it was opened. */
typedef size_t gp_scope;
gp_scope gp_scope_open(const gp_device *device);
void gp_scope_close(gp_device *device, gp_scope scope);

#endif
