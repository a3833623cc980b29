/* Choosing and starting back ends, and waiting for them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "cpu/cpu.h"
#include "device/internal.h"

void gp_device_note(gp_device *device, gp_status status) {
    if (status == GP_OK || device->status != GP_OK) return;
    device->status = status;
    snprintf(device->message, sizeof device->message, "%s", gp_error());
}

gp_status gp_device_status(const gp_device *device) {
    return device->status == GP_OK ? GP_OK : GP_FAIL(device->status, "%s", device->message);
}

void gp_require_room(gp_device *device, bool enough) {
    if (enough || device->status != GP_OK) return;
    gp_device_note(device, GP_FAIL(GP_DEVICE, "internal error: a job needs more than it planned"));
    device->outgrown = true;
}

bool gp_device_recover(gp_device *device) {
    if (!device->outgrown) return false;
    device->outgrown = false;
    device->status = GP_OK;
    return gp_device_sync(device) == GP_OK;
}

static gp_status open_backend(gp_backend **backend, int choice) {
    return choice == GP_DEVICE_CPU ? gp_cpu_open(backend) : gp_cuda_open(backend, choice);
}

gp_status gp_device_probe(gp_device_info *info, int choice) {
    int count = 0;
    info->exists = false;
    if (choice != GP_DEVICE_CPU) GP_TRY(gp_cuda_count(&count));
    info->exists = choice < count;
    gp_backend *backend;
    GP_TRY(open_backend(&backend, choice));
    snprintf(info->name, sizeof info->name, "%s", backend->name);
    info->free_bytes = backend->kernels->available(backend);
    backend->kernels->close(backend);
    return GP_OK;
}

bool gp_device_cpu_has_ifma(void) {
    return gp_cpu_best_level() == GP_CPU_IFMA;
}

static gp_status open_any(gp_device *device) {
    int count = 0, *choice = device->options.choices;
    if (gp_cuda_count(&count) == GP_OK)
        for (*choice = 0; *choice < count; ++*choice)
            if (gp_cuda_open(&device->shards->backend, *choice) == GP_OK) return GP_OK;
    snprintf(device->fallback, sizeof device->fallback, "%s", gp_error());
    *choice = GP_DEVICE_CPU;
    return gp_cpu_open(&device->shards->backend);
}

static gp_status open_all(gp_device *device) {
    const gp_device_options *options = &device->options;
    if (!options->count) GP_TRY(open_any(device));
    for (size_t s = 0; s < options->count; s++)
        GP_TRY(open_backend(&device->shards[s].backend, options->choices[s]));
    device->shard_count = gp_max(options->count, 1);
    return gp_cpu_open_level(&device->host, gp_cpu_best_level());
}

static void *start(void *device) {
    gp_device_note(device, open_all(device));
    return NULL;
}

static gp_status new_device(gp_device **out, const gp_device_options *options) {
    gp_device *device = *out = calloc(1, sizeof *device);
    if (!device) return GP_NO_MEMORY();
    device->options = *options;
    device->shards = device->own_shards;
    gp_use_generator(device, GP_FR_GENERATOR);
    return GP_OK;
}

static void begin_start(gp_device *device) {
    const int error = pthread_create(&device->starter, NULL, start, device);
    device->starting = !error;
    device->undecided = false;
    if (error)
        gp_device_note(device, GP_FAIL(GP_DEVICE, "cannot start a thread: %s", strerror(error)));
}

gp_status gp_device_open(gp_device **out, const gp_device_options *options) {
    GP_TRY(new_device(out, options));
    if (!options->overlaps && options->count < 2) gp_cuda_forgo_overlap();
    (*out)->undecided = true;
    if (options->count) begin_start(*out);
    return GP_OK;
}

bool gp_device_is_undecided(const gp_device *device) {
    return device->undecided;
}

void gp_device_want_gpu(gp_device *device) {
    if (device->undecided) begin_start(device);
}

gp_status gp_device_alone(gp_device **out, gp_device *device, size_t shard) {
    gp_device_measure(device);
    GP_TRY(new_device(out, &device->options));
    (*out)->shards = &device->shards[shard];
    (*out)->shard_count = 1;
    (*out)->host = device->host;
    (*out)->measured = true;
    return GP_OK;
}

gp_status gp_device_ready(gp_device *device) {
    if (device->undecided) {
        gp_log(GP_DETAIL, "using the CPU: it should finish before a GPU would be ready");
        device->options.choices[device->options.count++] = GP_DEVICE_CPU;
        begin_start(device);
    }
    if (device->starting) {
        gp_stage("start device");
        pthread_join(device->starter, NULL);
        device->starting = false;
        if (device->fallback[0]) gp_log(GP_WARNING, "using the CPU: %s", device->fallback);
    }
    return gp_device_status(device);
}

size_t gp_device_shard_count(const gp_device *device) {
    return device->starting ? 0 : device->shard_count;
}

gp_shard_usage gp_device_usage(const gp_device *device, size_t shard) {
    gp_shard_usage usage = device->shards[shard].usage;
    usage.name = device->shards[shard].backend->name;
    return usage;
}

static void close_backend(gp_backend *backend) {
    if (backend) backend->kernels->close(backend);
}

void gp_device_close(gp_device *device) {
    if (!device) return;
    if (device->starting) pthread_join(device->starter, NULL);
    gp_device_release(device);
    for (size_t s = 0; s < GP_MAX_SHARDS; s++)
        close_backend(device->own_shards[s].backend);
    if (device->shards == device->own_shards) close_backend(device->host);
    free(device->trace.waits);
    free(device);
}

static void wait(gp_device *device) {
    for (size_t s = 0; s < device->shard_count && gp_device_is_live(device); s++) {
        gp_backend *backend = device->shards[s].backend;
        gp_device_note(device, backend->kernels->sync(backend));
    }
}

gp_status gp_device_sync(gp_device *device) {
    wait(device);
    for (size_t s = 0; s < device->shard_count && gp_device_is_live(device); s++) {
        gp_shard *shard = &device->shards[s];
        if (shard->backend->in_use)
            shard->usage.peak_bytes =
                gp_max(shard->usage.peak_bytes, shard->backend->in_use(shard->backend));
    }
    return gp_device_status(device);
}

void gp_device_stage(gp_device *device, const char *name) {
    if (device->planning && device->trace.rounds == 0) device->opening_stages++;
    if (device->planning && device->trace.rounds == 1) device->round_stages++;
    wait(device);
    if (!gp_device_is_live(device)) return;
    gp_progress((double)device->stages_done++ / (double)gp_max(device->stages_expected, 1));
    gp_stage(name);
    gp_backend *first = device->shards->backend;
    if (first->label) first->label(first, name);
}

void gp_device_expect(gp_device *device, size_t rounds) {
    device->stages_done = 0;
    device->stages_expected =
        (device->trace.rounds ? 0 : device->opening_stages) + rounds * device->round_stages;
}
