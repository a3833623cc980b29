#include "cli/secret.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/input.h"
#include "base/log.h"
#include "base/output.h"
#include "base/random.h"
#include "math/u256.h"

#define DIGITS (2 * (size_t)GP_MAC_BYTES)

static gp_status make(const char *path) {
    gp_u256 secret;
    gp_output output;
    GP_TRY(gp_random_bytes(&secret, sizeof secret));
    const gp_status status = gp_output_open_secret(&output, path);
    if (status == GP_OK) fprintf(output.stream, "%s\n", gp_u256_hex(secret).text + 2);
    return gp_outputs_close(&output, 1, status);
}

/* Its message never quotes the file. */
static gp_status parse(gp_mac_key *key, const gp_input *file) {
    const gp_bytes digits = gp_trimmed(file->content);
    char number[2 + DIGITS + 1] = "0x";
    if (digits.size == DIGITS) memcpy(number + 2, digits.data, DIGITS);
    gp_u256 value;
    if (strlen(number) != 2 + DIGITS || !gp_u256_parse(&value, number))
        return GP_BAD_INPUT(file,
                            "is not a secret for --resume, which is %zu hexadecimal digits; name a "
                            "new file to have one made",
                            DIGITS);
    uint8_t secret[GP_MAC_BYTES];
    gp_u256_to_big_endian(secret, value);
    gp_mac_init(key, secret);
    return GP_OK;
}

static bool lies_in(const char *path, const char *folder) {
    char file[PATH_MAX], real[PATH_MAX];
    return realpath(path, file) && realpath(folder, real) &&
           strncmp(file, real, strlen(real)) == 0 && file[strlen(real)] == '/';
}

gp_status gp_secret_open(gp_mac_key *key, const char *path, const char *folder) {
    if (strcmp(path, "-") != 0 && access(path, F_OK) != 0) GP_TRY(make(path));
    gp_input file;
    gp_status status = gp_input_open(&file, path);
    if (status == GP_OK) status = parse(key, &file);
    gp_input_close(&file);
    if (status == GP_OK && folder && lies_in(path, folder))
        gp_log(GP_WARNING,
               "%s: lies among the proofs; with it, anyone can test guesses of a witness", path);
    return status;
}
