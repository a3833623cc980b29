//! Sets of parameters: upstream's presets, and small ones for tests.

use clap::ValueEnum;
use openvm_stark_backend::test_utils::{
    test_system_params_small, test_system_params_small_with_poly_len, test_whir_config_small,
};
use openvm_stark_backend::SystemParams;
use openvm_stark_sdk::config as sdk;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Preset {
    /// With 2^21 stacked rows, as in OpenVM's benchmarks
    App,
    /// With 2^24, as in its SDK
    App24,
    Leaf,
    Internal,
    /// With BN254's hash
    Root,
    Hook,
}

impl Preset {
    pub fn params(self) -> SystemParams {
        match self {
            Self::App => sdk::app_params_with_100_bits_security(21),
            Self::App24 => sdk::app_params_with_100_bits_security(24),
            Self::Leaf => sdk::leaf_params_with_100_bits_security(),
            Self::Internal => sdk::internal_params_with_100_bits_security(),
            Self::Root => sdk::root_params_with_100_bits_security(),
            Self::Hook => sdk::hook_params_with_100_bits_security(),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Set {
    Whole(Preset),
    /// A preset with 2^13 stacked rows, few queries and little grinding.
    Like(Preset),
    /// Upstream's for tests, from l_skip, n_stack and k.
    Small(usize, usize, usize),
    /// The same with a degree, log2 of the blowup, and log2 of the final polynomial's length.
    Odd([usize; 3], usize, usize, usize),
    /// Upstream's default for tests, without grinding.
    Idle,
}

fn cap_work(params: &mut SystemParams, most: usize) {
    let (logup, whir) = (&mut params.logup, &mut params.whir);
    let (mu, folding) = (&mut whir.mu_pow_bits, &mut whir.folding_pow_bits);
    for bits in [&mut logup.pow_bits, mu, folding, &mut whir.query_phase_pow_bits] {
        *bits = most.min(*bits);
    }
}

impl Set {
    pub fn params(self) -> SystemParams {
        match self {
            Self::Whole(preset) => preset.params(),
            Self::Like(preset) => {
                let mut params = preset.params();
                params.n_stack = 13 - params.l_skip;
                params.whir.rounds.iter_mut().for_each(|r| r.num_queries = r.num_queries / 32 + 2);
                cap_work(&mut params, 7);
                params
            }
            Self::Small(l_skip, n_stack, k) => test_system_params_small(l_skip, n_stack, k),
            Self::Odd([l_skip, n_stack, k], degree, log_blowup, last) => SystemParams {
                log_blowup,
                whir: test_whir_config_small(log_blowup, l_skip + n_stack, k, last),
                ..test_system_params_small_with_poly_len(l_skip, n_stack, k, last, degree)
            },
            Self::Idle => {
                let mut params = test_system_params_small(2, 8, 3);
                cap_work(&mut params, 0);
                params
            }
        }
    }
}
