/* The devices that a command runs on, and their memory.
 *
 * Work is a job: a function that makes polynomials and operates on them (poly.h). A job first runs
 * as a plan, in which no kernel runs and every result is zero, to find the memory that it needs.
 * That much is then reserved in one piece, and the real run takes the same places in it. So what a
 * job allocates must not depend on the values it computes.
 *
 * Operations return no status. The first failure is kept, turns later operations into no-ops, and
 * is reported by gp_device_sync. */
#ifndef GP_DEVICE_DEVICE_H
#define GP_DEVICE_DEVICE_H

#include <stdbool.h>
#include <stddef.h>

#include "gpuprove/status.h"

#define GP_DEVICE_AUTO (-2) /* the first usable GPU, or else the CPU */
#define GP_DEVICE_CPU (-1)

typedef struct gp_device gp_device;

typedef struct {
    int choice;          /* GP_DEVICE_AUTO, GP_DEVICE_CPU or a GPU's number */
    size_t memory_limit; /* 0 for none */
} gp_device_options;

typedef struct {
    const char *name; /* NULL until the device has started */
    size_t planned_bytes;
    size_t peak_bytes; /* of a GPU, as its driver counts it, context included */
} gp_device_usage;

typedef struct {
    bool exists;
    char name[288];
    size_t free_bytes;
} gp_device_info;

/* Tries out the CPU or one GPU. */
gp_status gp_device_probe(gp_device_info *info, int choice);

/* Starts the device on another thread, as CUDA takes a quarter of a second to come up. */
gp_status gp_device_open(gp_device **out, const gp_device_options *options);
/* Waits for the start. Everything below needs this to have succeeded. */
gp_status gp_device_ready(gp_device *device);
gp_device_usage gp_device_get_usage(const gp_device *device);
void gp_device_close(gp_device *device);

typedef void gp_job(gp_device *device, void *context);

typedef struct {
    size_t bytes;  /* at the peak */
    size_t stages; /* calls of gp_device_stage */
} gp_plan;

gp_plan gp_device_plan(gp_device *device, gp_job *job, void *context);
bool gp_device_is_planning(const gp_device *device);
/* Drops every polynomial, and reserves a plan's memory. Fails with the bytes needed and free. */
gp_status gp_device_reserve(gp_device *device, gp_plan plan);
/* Plans, reserves, runs and waits. */
gp_status gp_device_run(gp_device *device, gp_job *job, void *context);

gp_status gp_device_sync(gp_device *device);
/* Waits for the last stage's work, and starts the next stage (see gp_stage). */
void gp_device_stage(gp_device *device, const char *name);
/* Restarts the progress count: this many stages are to come. */
void gp_device_expect(gp_device *device, size_t stages);

/* Closing a scope frees the polynomials made since it was opened. */
typedef size_t gp_scope;
gp_scope gp_scope_open(const gp_device *device);
void gp_scope_close(gp_device *device, gp_scope scope);

#endif
