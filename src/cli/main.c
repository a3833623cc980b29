#include <omp.h>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/signals.h"

static const gp_command *const COMMANDS[] = {
    &GP_SETUP_COMMAND,  &GP_PROVE_COMMAND, &GP_VERIFY_COMMAND, &GP_NTT_COMMAND,    &GP_MSM_COMMAND,
    &GP_COMMIT_COMMAND, &GP_DUMP_COMMAND,  &GP_EXPORT_COMMAND, &GP_DEVICES_COMMAND};

static void print_help(FILE *stream, const gp_command *command) {
    if (command) {
        fprintf(stream, "usage: gpuprove %s %s\n\n%s\n\n", command->name, command->usage,
                command->summary);
        gp_options_help(stream, command->options);
    } else {
        fputs("usage: gpuprove COMMAND [FILE...] [OPTION...]\n\n", stream);
        for (size_t i = 0; i < GP_COUNT(COMMANDS); i++)
            fprintf(stream, "  %-8s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
        fputs("\nSee gpuprove COMMAND --help, and man gpuprove. Every command takes:\n\n", stream);
    }
    gp_options_help(stream, GP_COMMON_OPTIONS);
}

static gp_status find_command(const gp_command **command, const char *name) {
    for (size_t i = 0; i < GP_COUNT(COMMANDS); i++) {
        *command = COMMANDS[i];
        if (strcmp(name, COMMANDS[i]->name) == 0) return GP_OK;
    }
    return GP_FAIL(GP_USAGE, "there is no command '%s'; see gpuprove --help", name);
}

/* Puts the command's files in place, or discards them, and finds errors on standard output. */
static gp_status close_outputs(gp_run *run, gp_status status) {
    status = gp_outputs_close(run->outputs, GP_COUNT(run->outputs), status);
    return gp_outputs_close(&(gp_output){"-", stdout}, 1, status);
}

static gp_status fail(gp_status status) {
    if (status != GP_OK) gp_console_error();
    return status;
}

static gp_status check_usage(gp_run *run, const gp_command *command) {
    run->files = run->options.words + 1;
    run->file_count = run->options.word_count - 1;
    GP_TRY(gp_options_allow(&run->options, command->options, command->name));
    if (run->file_count < command->fewest_files || run->file_count > command->most_files)
        return GP_FAIL(GP_USAGE, "usage: gpuprove %s %s", command->name, command->usage);
    /* The first word after `export` names a format. */
    for (size_t i = command == &GP_EXPORT_COMMAND; i < run->file_count; i++)
        GP_TRY(gp_claim_input(run->files[i]));
    GP_TRY(gp_claim_input(run->options.value[GP_OPT_HINTS]));
    GP_TRY(gp_claim_input(run->options.value[GP_OPT_SRS]));
    GP_TRY(gp_claim_input(run->options.value[GP_OPT_BATCH]));
    GP_TRY(gp_claim_input(run->options.value[GP_OPT_RESUME]));
    GP_TRY(gp_make_folder(run->options.value[GP_OPT_OUT_DIR]));
    return gp_claim_output(run->options.value[GP_OPT_REPORT], "the report", GP_WRITES_PLAIN);
}

static gp_status execute(gp_run *run, const gp_command *command) {
    GP_TRY(fail(check_usage(run, command)));
    if (run->options.threads) omp_set_num_threads((int)run->options.threads);
    gp_console_start(&run->options);
    const gp_status status = close_outputs(run, command->run(run));
    if (!run->errors_printed) fail(status);
    /* The report's path may have turned out to be another file's. */
    if (gp_claim_contested(run->options.value[GP_OPT_REPORT])) return status;
    const gp_status reported = fail(gp_console_finish(command->name, run->device, status));
    return status != GP_OK ? status : reported;
}

static gp_status dispatch(gp_run *run, int argc, char **argv) {
    const gp_options *options = &run->options;
    const gp_command *command = NULL;
    GP_TRY(fail(gp_options_parse(&run->options, argc, argv)));
    if (options->word_count && strcmp(options->words[0], "help") == 0) {
        run->options.value[GP_OPT_HELP] = "";
        run->options.words++;
        run->options.word_count--;
    }
    if (options->word_count) GP_TRY(fail(find_command(&command, options->words[0])));
    if (options->value[GP_OPT_VERSION]) {
        puts("gpuprove " GP_VERSION);
    } else if (options->value[GP_OPT_HELP]) {
        print_help(stdout, command);
    } else if (!command) {
        print_help(stderr, NULL);
        return GP_USAGE;
    } else {
        return execute(run, command);
    }
    return fail(close_outputs(run, GP_OK));
}

int main(int argc, char **argv) {
    gp_guard_process();
    static gp_run run;
    const gp_status status = dispatch(&run, argc, argv);
    gp_run_free(&run);
    return gp_leave_process(status);
}
