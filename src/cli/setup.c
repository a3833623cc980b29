#include "base/log.h"
#include "cli/command.h"
#include "scheme/estimate.h"

static gp_status check_srs_options(const gp_options *options, const gp_input *circuit,
                                   const gp_scheme *own) {
    const bool chosen = options->value[GP_OPT_SRS] || options->value[GP_OPT_TEST_SRS];
    if (own->transparent)
        return chosen ? GP_FAIL(GP_USAGE, "%s: %s needs no SRS", circuit->name, own->name) : GP_OK;
    if (gp_identify(circuit) == GP_FILE_ZKEY)
        return chosen ? GP_FAIL(GP_USAGE, "%s: a .zkey brings its own SRS", circuit->name) : GP_OK;
    if (chosen) return GP_OK;
    const char *scheme = options->value[GP_OPT_SCHEME];
    return GP_FAIL(GP_USAGE,
                   "give a ceremony file with --srs FILE (gpuprove dump %s%s%s tells the "
                   "power needed), or use --insecure-test-srs for tests",
                   circuit->name, scheme ? " --scheme " : "", scheme ? scheme : "");
}

static gp_status open_hints(gp_run *run, const gp_input **hints, const gp_scheme *scheme) {
    const char *path = run->options.value[GP_OPT_HINTS];
    if (path && !scheme->import_hints)
        return GP_FAIL(GP_USAGE, "%s: needs no hint file", run->files[0]);
    if (!path && scheme->import_hints)
        return GP_FAIL(GP_USAGE, "%s: give its hint file with --hints FILE", run->files[0]);
    return path ? gp_run_open(run, hints, path) : GP_OK;
}

/* The paths outlive the command, as main() closes the outputs. */
static gp_status name_outputs(const char **setup_path, const char **key_path, const gp_run *run) {
    static char derived[2][PATH_MAX];
    *setup_path = run->options.value[GP_OPT_OUTPUT];
    *key_path = run->options.value[GP_OPT_VK];
    char target[PATH_MAX];
    const bool names_a_file = *setup_path && gp_output_target(target, *setup_path);
    if (!*key_path) {
        GP_TRY(gp_path_derive(derived[1], names_a_file ? *setup_path : run->files[0], NULL, ".vk"));
        *key_path = derived[1];
    }
    if (!*setup_path) {
        GP_TRY(gp_path_derive(derived[0], run->files[0], NULL, ".setup"));
        *setup_path = derived[0];
    }
    GP_TRY(gp_claim_output(*setup_path, "the setup", GP_WRITES_SETUP));
    return gp_claim_output(*key_path, "the key", GP_WRITES_DOCUMENT);
}

static void tell_size(const gp_circuit *circuit) {
    const gp_scheme *scheme = circuit->scheme;
    if (scheme->shaped)
        gp_log(GP_INFO, "%s: %s, %zu AIRs stacked in 2^%u rows, %zu public", circuit->name,
               scheme->name, circuit->airs, circuit->log_n, circuit->publics);
    else if (scheme->transparent)
        gp_log(GP_INFO, "%s: %s, 2^%u rows, %zu public", circuit->name, scheme->name,
               circuit->log_n, circuit->publics);
    else
        gp_log(GP_INFO, "%s: %s, %zu gates in 2^%u rows, %zu public; needs a .ptau of power %u",
               circuit->name, scheme->name, circuit->gates, circuit->log_n, circuit->publics,
               gp_ptau_power_for(circuit->srs_points));
}

/* Nearly all of a .zkey is derived from the rest. */
static size_t bytes_to_import(const gp_input *circuit, const gp_input *hints) {
    const size_t bytes = circuit->content.size + (hints ? hints->content.size : 0);
    return gp_identify(circuit) == GP_FILE_ZKEY ? bytes / 16 : bytes;
}

static gp_status run_setup(gp_run *run) {
    const gp_options *options = &run->options;
    const gp_input *circuit_file, *hints_file = NULL, *srs_file = NULL;
    const gp_scheme *scheme;
    const char *setup_path, *key_path;
    GP_TRY(gp_options_exclude(options, GP_OPT_SRS, GP_OPT_TEST_SRS));
    gp_stage("read circuit");
    GP_TRY(gp_run_open(run, &circuit_file, run->files[0]));
    GP_TRY(gp_scheme_for(&scheme, circuit_file, options->value[GP_OPT_SCHEME]));
    GP_TRY(open_hints(run, &hints_file, scheme));
    GP_TRY(check_srs_options(options, circuit_file, scheme));
    if (options->value[GP_OPT_SRS]) {
        GP_TRY(gp_run_open(run, &srs_file, options->value[GP_OPT_SRS]));
        GP_TRY(gp_ceremony_open(&run->ceremony, srs_file));
    }
    GP_TRY(name_outputs(&setup_path, &key_path, run));
    GP_TRY(gp_document_check_path(key_path, scheme->name));

    GP_TRY(gp_device_open(&run->device, &options->device));
    gp_estimate_input(run->device, bytes_to_import(circuit_file, hints_file));
    GP_TRY(gp_setup_import(&run->setup, scheme, circuit_file));
    if (hints_file) GP_TRY(scheme->import_hints(run->setup.circuit, hints_file));
    tell_size(run->setup.circuit);
    run->setup.container.name = setup_path;
    GP_TRY(gp_setup_make(&run->setup, run->device, srs_file ? &run->ceremony : NULL));

    gp_stage("write setup");
    GP_TRY(gp_output_open(&run->outputs[0], setup_path));
    GP_TRY(gp_output_open(&run->outputs[1], key_path));
    gp_container_write(run->outputs[0].stream, &run->setup.container);
    GP_TRY(gp_document_write(&run->outputs[1], &run->setup.key));
    GP_TRY(gp_outputs_close(run->outputs, 2, GP_OK));
    gp_log(GP_INFO, "wrote %s and %s", setup_path, key_path);
    return GP_OK;
}

const gp_command GP_SETUP_COMMAND = {
    "setup",
    "CIRCUIT [--hints FILE] [--srs FILE | --insecure-test-srs] [-o SETUP] [--vk KEY]",
    "Make a setup and a verification key from an .r1cs, a .zkey or an exported circuit.",
    1,
    1,
    GP_TAKES(SCHEME) | GP_TAKES(HINTS) | GP_TAKES(SRS) | GP_TAKES(TEST_SRS) | GP_TAKES(OUTPUT) |
        GP_TAKES(VK),
    run_setup,
};
