/* Reserves the memory of a job's layout, or tells what it lacks. */
#include "base/log.h"
#include "device/plan.h"

/* Shards that name one card, or the CPU, share what is free there. */
void gp_device_measure(gp_device *device) {
    for (size_t s = 0; s < device->shard_count && !device->measured; s++) {
        gp_shard *shard = &device->shards[s];
        size_t sharers = 1;
        for (size_t other = 0; other < device->shard_count; other++)
            sharers += other != s && device->options.choices[other] == device->options.choices[s];
        shard->free_bytes = shard->backend->kernels->available(shard->backend) / sharers;
    }
    device->measured = true;
}

/* Both figures include the driver's share. */
static gp_status no_room(const gp_shard *shard, size_t needed) {
    const size_t limit = shard->device->options.memory_limit;
    const bool limited = limit && needed + shard->backend->overhead > limit;
    const size_t there = limited ? limit : shard->free_bytes;
    needed += limited ? shard->backend->overhead : shard->backend->margin;
    if (!limited && shard->refused)
        return GP_FAIL(
            GP_DEVICE,
            "%s: not enough memory: %zu bytes (%s) are needed, but the system refuses %s although "
            "it counts that much as free; is there a limit such as ulimit -v?",
            shard->backend->name, needed, gp_size_text(needed).text,
            gp_size_text(shard->refused).text);
    return GP_FAIL(GP_DEVICE,
                   "%s: not enough memory: %zu bytes (%s) are needed, but %zu (%s) are %s",
                   shard->backend->name, needed, gp_size_text(needed).text, there,
                   gp_size_text(there).text, limited ? "available under --memory-limit" : "free");
}

static gp_status refuse(const gp_device *device) {
    const size_t needed = device->shortage.host_needed;
    if (!needed) return no_room(device->shortage.shard, device->shortage.needed);
    const size_t free_bytes = device->host->kernels->available(device->host);
    return GP_FAIL(
        GP_DEVICE,
        "not enough host memory to spill to: %zu bytes (%s) are needed, but %zu (%s) are free",
        needed, gp_size_text(needed).text, free_bytes, gp_size_text(free_bytes).text);
}

/* The next search must ask for less, even if the back end still counts these bytes as free. */
static gp_status note_refusal(gp_shard *shard) {
    const size_t asked = shard->reserved + shard->backend->margin,
                 free_bytes = shard->backend->kernels->available(shard->backend);
    shard->refused = free_bytes >= asked ? asked : 0;
    shard->free_bytes = gp_min(free_bytes, asked - 1);
    return no_room(shard, shard->reserved);
}

static gp_status allocate(gp_device *device) {
    gp_start_afresh(device);
    GP_FOR_SHARDS (shard, device) {
        shard->memory = GP_ASK(shard, allocate, shard->reserved);
        if (!shard->memory) return note_refusal(shard);
        shard->usage.planned_bytes = shard->reserved;
        if (!device->layout.spills) continue;
        shard->homes = device->host->kernels->allocate(device->host, shard->span);
        if (!shard->homes) return GP_NO_MEMORY();
    }
    return GP_OK;
}

static void tell(const gp_device *device, gp_shard_usage planned) {
    GP_FOR_SHARDS (shard, device)
        gp_log(GP_INFO, "%s: reserved %s", shard->backend->name,
               gp_size_text(shard->reserved).text);
    const gp_layout layout = device->layout;
    if (layout.spills)
        gp_log(GP_INFO, "spilling to at most %s of host memory",
               gp_size_text(gp_host_bytes(device)).text);
    if (layout.msm_bytes != SIZE_MAX)
        gp_log(GP_DETAIL, "MSMs run in parts, to keep their scratch near %s",
               gp_size_text(layout.msm_bytes).text);
    if (layout.pieces > 1) gp_log(GP_DETAIL, "each polynomial is in %zu pieces", layout.pieces);
    if (planned.fetched_bytes || planned.spilled_bytes)
        gp_log(GP_DETAIL, "the plan moves %s between shards, and %s to and from the host",
               gp_size_text(planned.fetched_bytes).text, gp_size_text(planned.spilled_bytes).text);
}

/* Another program may take memory after it was measured; the search then starts again. */
#define ATTEMPTS 3

gp_status gp_device_reserve(gp_device *device, gp_job *job, void *context, gp_thrift thrift) {
    gp_device_release(device);
    gp_device_measure(device);
    gp_status status = GP_DEVICE;
    for (int attempt = 0; attempt < ATTEMPTS && status != GP_OK; attempt++) {
        const bool found = gp_find_layout(device, job, context, thrift);
        GP_TRY(gp_device_status(device));
        if (!found) return refuse(device);
        device->shortage = (gp_shortage){0};
        const gp_shard_usage planned = gp_traffic(device);
        status = allocate(device);
        if (status == GP_OK) tell(device, planned);
    }
    gp_device_expect(device, 1);
    return status;
}

gp_status gp_device_run(gp_device *device, gp_job *job, void *context) {
    GP_TRY(gp_device_ready(device));
    GP_TRY(gp_device_reserve(device, job, context, GP_SPILLING));
    job(device, context);
    return gp_device_sync(device);
}
