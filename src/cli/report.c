#include "cli/report.h"

#include "base/host.h"
#include "base/output.h"
#include "gpuprove/util.h"

static void add_bytes(cJSON **object, gp_shard_usage usage) {
    gp_json_add(object, "planned_device_bytes", cJSON_CreateNumber((double)usage.planned_bytes));
    gp_json_add(object, "peak_device_bytes", cJSON_CreateNumber((double)usage.peak_bytes));
    gp_json_add(object, "exchanged_bytes", cJSON_CreateNumber((double)usage.fetched_bytes));
    gp_json_add(object, "spilled_bytes", cJSON_CreateNumber((double)usage.spilled_bytes));
}

/* Each shard, and for all of them the most memory and the sum of the traffic. */
static void add_usage(cJSON **report, const gp_device *device) {
    gp_shard_usage all = {0};
    cJSON *shards = cJSON_CreateArray();
    for (size_t i = 0; device && i < gp_device_shard_count(device); i++) {
        const gp_shard_usage own = gp_device_usage(device, i);
        cJSON *shard = cJSON_CreateObject();
        gp_json_add(&shard, "device", cJSON_CreateString(own.name));
        add_bytes(&shard, own);
        gp_json_push(&shards, shard);
        all = (gp_shard_usage){
            i ? all.name : own.name, gp_max(all.planned_bytes, own.planned_bytes),
            gp_max(all.peak_bytes, own.peak_bytes), all.fetched_bytes + own.fetched_bytes,
            all.spilled_bytes + own.spilled_bytes};
    }
    gp_json_add(report, "device", all.name ? cJSON_CreateString(all.name) : cJSON_CreateNull());
    add_bytes(report, all);
    gp_json_add(report, "shards", shards);
}

gp_status gp_report_write(const char *path, const gp_report *run) {
    cJSON *report = cJSON_CreateObject();
    gp_json_add(&report, "command", cJSON_CreateString(run->command));
    gp_json_add(&report, "status", cJSON_CreateNumber(run->status));
    gp_json_add(&report, "seconds", cJSON_CreateNumber(run->seconds));
    add_usage(&report, run->device);
    gp_json_add(&report, "peak_host_bytes", cJSON_CreateNumber((double)gp_host_peak_bytes()));
    gp_json_add(&report, "stages", run->stages);
    gp_output output;
    gp_status written = gp_output_open(&output, path);
    if (written == GP_OK) written = gp_json_write(output.stream, report);
    cJSON_Delete(report);
    return gp_outputs_close(&output, 1, written);
}
