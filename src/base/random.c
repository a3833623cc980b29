#include "base/random.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

gp_status gp_random_bytes(void *out, size_t size) {
    if (getentropy(out, size))
        return GP_FAIL(GP_DEVICE, "the system gave no random bytes: %s", strerror(errno));
    return GP_OK;
}
