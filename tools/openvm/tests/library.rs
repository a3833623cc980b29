//! What the conformance suite does not reach: the other back end, and the refusals.

use std::io::{ErrorKind, Result};

use gpuprove_openvm::{write_witness, Poseidon2, Trace, F};
use openvm_cpu_backend::CpuDevice;
use openvm_stark_backend::keygen::{types::MultiStarkProvingKey, MultiStarkKeygenBuilder};
use openvm_stark_backend::p3_field::PrimeCharacteristicRing;
use openvm_stark_backend::p3_matrix::dense::RowMajorMatrix;
use openvm_stark_backend::prover::{
    ColMajorMatrix, CpuColMajorBackend, DeviceDataTransporter, ProverBackend, ProvingContext,
};
use openvm_stark_backend::test_utils::{default_test_params_small, MixtureFixture, TestFixture};
use openvm_stark_backend::Com;

type Key = MultiStarkProvingKey<Poseidon2>;
type Context = ProvingContext<CpuColMajorBackend<Poseidon2>>;

const FIBONACCI: usize = 0;
const CACHED: usize = 3;

fn config() -> Poseidon2 {
    Poseidon2::default_from_params(default_test_params_small())
}

fn mixture(log_height: usize) -> (Key, Context) {
    let fixture = MixtureFixture::standard(log_height, config());
    let mut builder = MultiStarkKeygenBuilder::new(config());
    for air in fixture.airs() {
        builder.add_air(air);
    }
    (builder.generate_pk().unwrap(), fixture.generate_proving_ctx())
}

fn witness<B>(key: &Key, context: &ProvingContext<B>) -> Result<Vec<u8>>
where
    B: ProverBackend<Val = F, Commitment = Com<Poseidon2>, Matrix: Trace>,
{
    let mut bytes = Vec::new();
    write_witness(key, context, &mut bytes).map(|()| bytes)
}

#[track_caller]
fn assert_refused(fault: Result<Vec<u8>>, cause: &str) {
    let fault = fault.unwrap_err();
    assert_eq!(fault.kind(), ErrorKind::InvalidInput);
    assert!(fault.to_string().contains(cause), "{fault}");
}

#[test]
fn the_back_end_and_the_order_do_not_matter() {
    for log_height in [0, 3, 10] {
        let (key, columns) = mixture(log_height);
        let mut rows = CpuDevice::new(config()).transport_proving_ctx_to_device(&columns);
        rows.per_trace.reverse();
        assert!(witness(&key, &columns).unwrap() == witness(&key, &rows).unwrap());
    }
}

#[test]
fn traces_that_do_not_fit_the_key_are_refused() {
    let zeros = |height, width| ColMajorMatrix::new(F::zero_vec(height * width), width);
    let refuse = |change: &dyn Fn(&mut Context), cause| {
        let (key, mut context) = mixture(3);
        change(&mut context);
        assert_refused(witness(&key, &context), cause);
    };
    refuse(&|context| context.per_trace.clear(), "no AIR has a trace");
    refuse(&|context| context.per_trace[0].0 = 99, "the key has no AIR 99");
    refuse(&|context| context.per_trace[2].0 = 1, "AIR 1 has two traces");
    refuse(&|context| context.per_trace[FIBONACCI].1.common_main = zeros(8, 3), "widths");
    refuse(&|context| context.per_trace[FIBONACCI].1.public_values.clear(), "3 public values");
    refuse(&|context| context.per_trace[CACHED].1.cached_mains.clear(), "widths");
    refuse(&|context| context.per_trace[CACHED].1.common_main = zeros(8, 1), "differ in height");
}

#[test]
fn a_height_must_be_a_power_of_two() {
    let (key, columns) = mixture(3);
    let mut rows = CpuDevice::new(config()).transport_proving_ctx_to_device(&columns);
    rows.per_trace[FIBONACCI].1.common_main = RowMajorMatrix::new(F::zero_vec(12), 2);
    assert_refused(witness(&key, &rows), "AIR 0 (FibonacciAir): its height, 6, is not");
}
