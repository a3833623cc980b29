/* A setup as a snarkjs .zkey. Each polynomial is made on the device, written and dropped. */
#include <stdlib.h>

#include "base/disk.h"
#include "base/log.h"
#include "scheme/circom/circuit.h"
#include "scheme/estimate.h"

/* The elements that pass through host memory at a time. */
#define PIECE ((size_t)1 << 17)

_Static_assert(GP_MAX_LOG_GATES + GP_ZKEY_LOG_BLOWUP <= GP_FR_TWO_ADICITY,
               "a .zkey needs roots of unity of order 4n");

typedef struct {
    const gp_circom_circuit *circuit;
    gp_zkey zkey;
    FILE *stream;
    gp_fr *piece;
} exporter;

static gp_zkey header_of(const gp_circom_circuit *circuit) {
    const gp_gates *gates = &circuit->gates;
    gp_zkey zkey = {.layout = circuit->system->zkey,
                    .wires = (uint32_t)gp_gates_all_wires(gates),
                    .publics = gates->shape.publics,
                    .log_n = circuit->base.log_n,
                    .sums = (uint32_t)gp_gates_length(gates, GP_PART_SUM_WIRES),
                    .gates = (uint32_t)gp_gates_rows(gates),
                    .k1 = circuit->key.k[1],
                    .k2 = circuit->key.k[2],
                    .srs = circuit->base.srs};
    memcpy(zkey.commitments, circuit->key.commitments, sizeof zkey.commitments);
    memcpy(zkey.roots, circuit->key.roots, sizeof zkey.roots);
    return zkey;
}

static void write_bytes(const exporter *e, unsigned section, gp_bytes bytes) {
    gp_zkey_write_section(e->stream, &e->zkey, section);
    gp_disk_write(e->stream, bytes.data, bytes.size);
}

static void write_sum_wires(const exporter *e) {
    const gp_gates *gates = &e->circuit->gates;
    const gp_fr *constants = (const gp_fr *)gates->parts[GP_PART_CONSTANTS].data;
    gp_zkey_write_section(e->stream, &e->zkey, GP_ZKEY_SUM_WIRES);
    for (size_t i = 0; i < e->zkey.sums; i++) {
        gp_sum_wire sum;
        for (unsigned j = 0; j < 2; j++) {
            sum.wires[j] = gp_gates_part(gates, GP_PART_SUM_WIRES + j)[i];
            sum.weights[j] = constants[gp_gates_part(gates, GP_PART_SUM_WEIGHTS + j)[i]];
        }
        fwrite(&sum, sizeof sum, 1, e->stream);
    }
}

static void write_host_sections(const exporter *e) {
    gp_stage("write wires and SRS");
    gp_zkey_write_header(e->stream, &e->zkey);
    write_sum_wires(e);
    for (unsigned j = 0; j < GP_WIDTH; j++)
        write_bytes(e, GP_ZKEY_HINTS + j, e->circuit->gates.parts[GP_PART_HINTS + j]);
    write_bytes(e, e->zkey.layout->srs, e->zkey.srs.points);
}

static bool has_failed(const exporter *e, gp_device *device) {
    return ferror(e->stream) || gp_device_sync(device) != GP_OK;
}

static void start_section(const exporter *e, gp_device *device, unsigned section) {
    if (!gp_device_is_planning(device)) gp_zkey_write_section(e->stream, &e->zkey, section);
}

static void write_elements(const exporter *e, const gp_poly *poly) {
    if (gp_device_is_planning(poly->device)) return;
    for (size_t first = 0; first < poly->length; first += PIECE) {
        const size_t count = gp_min(PIECE, poly->length - first);
        gp_poly_read(e->piece, poly, first, count);
        if (has_failed(e, poly->device)) return;
        gp_disk_write(e->stream, e->piece, count * sizeof *e->piece);
    }
}

/* Frees `values`. Returns the coefficients if they are to be kept, and otherwise NULL. */
static gp_poly *write_polynomial(const exporter *e, gp_poly *values, bool keep) {
    gp_poly *coefficients = gp_interpolate(values->name, values, values->length);
    gp_poly_free(values);
    gp_poly *extended = gp_evaluate_on(coefficients, e->zkey.log_n + GP_ZKEY_LOG_BLOWUP, GP_VALUES);
    write_elements(e, coefficients);
    write_elements(e, extended);
    gp_poly_free(extended);
    if (keep) return coefficients;
    gp_poly_free(coefficients);
    return NULL;
}

/* The selectors, the sigmas, and their combination if the file has one. */
static void write_fixed(const exporter *e, gp_device *device) {
    const gp_zkey_layout *layout = e->zkey.layout;
    gp_poly *selectors[GP_SELECTORS], *parts[GP_SELECTORS + GP_WIDTH];
    gp_loaded_gates loaded;
    gp_device_stage(device, "write selectors");
    gp_circom_load(&loaded, device, e->circuit);
    for (unsigned j = 0; j < GP_SELECTORS; j++) {
        start_section(e, device, layout->selectors[j]);
        selectors[j] = write_polynomial(e, gp_gates_selector("selector", &loaded, j), layout->c0);
    }

    gp_device_stage(device, "write sigmas");
    const gp_permutation permutation = gp_circom_permutation(e->circuit, &loaded);
    for (unsigned j = 0; j < GP_WIDTH; j++) {
        if (j < layout->sigma_sections) start_section(e, device, GP_ZKEY_SIGMAS + j);
        parts[GP_SELECTORS + j] = write_polynomial(e, permutation.sigma[j], layout->c0);
    }
    if (!layout->c0) return;

    for (unsigned j = 0; j < GP_SELECTORS; j++)
        parts[j] = selectors[GP_ZKEY_C0_SELECTORS[j]];
    start_section(e, device, layout->c0);
    write_elements(e, gp_interleave("c0", parts, GP_COUNT(parts)));
}

static void write_device_sections(gp_device *device, void *context) {
    const exporter *e = context;
    const size_t n = (size_t)1 << e->zkey.log_n;
    const gp_scope scope = gp_scope_open(device);
    write_fixed(e, device);
    gp_scope_close(device, scope);

    gp_device_stage(device, "write Lagrange polynomials");
    start_section(e, device, e->zkey.layout->lagrange);
    const gp_fr one = gp_fr_one();
    for (size_t row = 0; row < gp_zkey_lagrange_count(&e->zkey) && !has_failed(e, device); row++) {
        gp_poly *values = gp_upload(device, "lagrange", GP_TYPE_FR, NULL, 0, n);
        gp_poly_write(values, row, &one, 1);
        write_polynomial(e, values, false);
    }
}

gp_status gp_circom_export_zkey(const gp_circuit *base, gp_device *device,
                                const gp_output *output) {
    const gp_circom_circuit *circuit = (const gp_circom_circuit *)base;
    exporter e = {circuit, header_of(circuit), output->stream};
    const size_t size = gp_zkey_file_size(&e.zkey);
    GP_TRY(gp_disk_check_room(output, size));
    gp_log(GP_INFO, "the .zkey takes %s", gp_size_text(size).text);

    gp_estimate_ntts(device, size, base->log_n);
    GP_TRY(gp_device_ready(device));
    GP_TRY(gp_device_reserve(device, write_device_sections, &e, GP_SPILLING));
    e.piece = malloc(PIECE * sizeof *e.piece);
    if (!e.piece) return GP_NO_MEMORY();
    write_host_sections(&e);
    write_device_sections(device, &e);
    free(e.piece);
    return gp_device_sync(device);
}
