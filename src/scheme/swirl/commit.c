#include "scheme/swirl/commit.h"

void gp_swirl_commit(gp_swirl_commitment *commitment, gp_matrix stacked,
                     const gp_swirl_parameters *parameters, gp_strategy strategy,
                     const gp_arrival *arrival) {
    const gp_code code = {parameters->hash, parameters->log_skip,
                          gp_swirl_log_domain(parameters, 0), parameters->log_fold,
                          strategy.leaves};
    commitment->stacked = stacked;
    commitment->root = gp_commit_codeword(&commitment->codeword, stacked, code, arrival);
}

static size_t lifted_cells(const gp_host_trace *trace, const gp_swirl_parameters *parameters) {
    return trace->width << gp_max(trace->log_height, parameters->log_skip);
}

/* `out` is one row of the trace's lifted cells, and perhaps more, which become zeros. */
static void write_trace(gp_matrix out, const gp_host_trace *trace, unsigned log_skip) {
    const size_t count = trace->width << trace->log_height;
    if (trace->log_height >= log_skip) {
        gp_matrix_write(out, trace->cells, count);
        return;
    }
    gp_matrix dense = gp_bb_matrix_new(out.device, 1, count);
    gp_matrix_write(dense, trace->cells, count);
    gp_matrix_write(out, NULL, 0);
    gp_matrix_spread(out, 0, (size_t)1 << (log_skip - trace->log_height), dense);
    gp_matrix_free(&dense);
}

void gp_swirl_commit_traces(gp_swirl_commitment *commitment, gp_device *device,
                            const gp_swirl_parameters *parameters, gp_strategy strategy,
                            const gp_host_trace *traces, size_t count) {
    size_t cells = 0;
    for (size_t i = 0; i < count; i++)
        cells += lifted_cells(&traces[i], parameters);
    const gp_matrix stacked = gp_bb_matrix_new(device, (size_t)1 << parameters->log_height,
                                               gp_swirl_width(parameters, cells));
    for (size_t i = 0, first = 0; i < count; i++) {
        const size_t end = i + 1 < count ? first + lifted_cells(&traces[i], parameters)
                                         : stacked.rows * stacked.columns;
        write_trace(gp_matrix_view(stacked, first, 1, end - first), &traces[i],
                    parameters->log_skip);
        first = end;
    }
    gp_swirl_commit(commitment, stacked, parameters, strategy, NULL);
}

typedef struct {
    const gp_swirl_parameters *parameters;
    const gp_host_trace *traces;
    size_t count;
    gp_swirl_commitment commitment;
} root_job;

static void find_root(gp_device *device, void *context) {
    root_job *job = context;
    gp_device_stage(device, "commit");
    gp_swirl_commit_traces(&job->commitment, device, job->parameters, (gp_strategy){0}, job->traces,
                           job->count);
}

gp_status gp_swirl_root(gp_digest *root, gp_device *device, const gp_swirl_parameters *parameters,
                        const gp_host_trace *traces, size_t count) {
    root_job job = {parameters, traces, count};
    const gp_status status = gp_device_run(device, find_root, &job);
    *root = job.commitment.root;
    return status;
}
