#include "base/log.h"
#include "cli/command.h"

static gp_status run_devices(gp_run *run) {
    (void)run;
    for (int choice = GP_DEVICE_CPU;; choice++) {
        gp_device_info info;
        const gp_status status = gp_device_probe(&info, choice);
        if (!info.exists) {
            if (choice == 0) gp_log(GP_INFO, "no GPU: %s", gp_error());
            return GP_OK;
        }
        if (choice == GP_DEVICE_CPU)
            fputs("cpu\t", stdout);
        else
            printf("%d\t", choice);
        if (status == GP_OK)
            printf("%s\t%s free\n", info.name, gp_size_text(info.free_bytes).text);
        else
            printf("unusable\t%s\n", gp_error());
    }
}

const gp_command GP_DEVICES_COMMAND = {
    "devices", "",          "List the CPU and the GPUs, by the names that --devices takes.", 0, 0,
    0,         run_devices,
};
