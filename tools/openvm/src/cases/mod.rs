//! The circuits of gpuprove's tests and benchmarks.

mod fixtures;
mod keccak;
mod params;
mod random;

pub use fixtures::{Fixture, Instance};
pub use params::{Preset, Set};

use {Fixture::*, Preset::*, Set::*};

#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    pub fixture: Fixture,
    pub log_height: usize,
    pub set: Set,
    pub bn254: bool,
    pub seed: u64,
}

const fn case(name: &'static str, fixture: Fixture, log_height: usize, set: Set) -> Case {
    Case { name, fixture, log_height, set, bn254: false, seed: 0 }
}

impl Case {
    const fn bn254(self) -> Self {
        Self { bn254: true, ..self }
    }

    const fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

/// Upstream's default for tests.
const SMALL: Set = Small(2, 8, 3);

/// A number at the end of a fixture's name is log2 of its height.
pub const CASES: &[Case] = &[
    case("fib-0", Fibonacci, 0, SMALL),
    case("fib-1", Fibonacci, 1, SMALL),
    case("fib-2", Fibonacci, 2, SMALL),
    case("fib-5", Fibonacci, 5, SMALL),
    case("fib-10", Fibonacci, 10, SMALL),
    case("fib-skip3", Fibonacci, 2, Small(3, 8, 4)),
    case("fib-skip6", Fibonacci, 10, Small(6, 8, 4)),
    case("absent", Absent, 4, SMALL),
    case("interactions", Interactions, 0, SMALL),
    case("interactions-skip5", Interactions, 0, Small(5, 5, 4)),
    case("cached", Cached, 0, SMALL),
    case("cached-skip5", Cached, 0, Small(5, 8, 3)),
    case("cached-skip6", Cached, 0, Small(6, 7, 3)),
    case("preprocessed-0", Preprocessed, 0, SMALL),
    case("preprocessed-1", Preprocessed, 1, SMALL),
    case("preprocessed-3", Preprocessed, 3, SMALL),
    case("preprocessed-10", Preprocessed, 10, SMALL),
    case("preprocessed-skip5", Preprocessed, 8, Small(5, 5, 4)),
    case("parts", PreprocessedAndCached(1), 8, SMALL),
    case("parts-three", PreprocessedAndCached(3), 8, SMALL),
    case("parts-skip5", PreprocessedAndCached(2), 8, Small(5, 5, 4)),
    case("self-0", SelfInteractions, 0, SMALL),
    case("self-1", SelfInteractions, 1, Small(3, 5, 3)),
    case("self-3", SelfInteractions, 3, SMALL),
    case("self-10", SelfInteractions, 10, SMALL),
    case("mixture-0", Mixture, 0, SMALL),
    case("mixture-1", Mixture, 1, SMALL),
    case("mixture-2", Mixture, 2, SMALL),
    case("mixture-3", Mixture, 3, SMALL),
    case("mixture-10", Mixture, 10, SMALL),
    case("no-grinding", Mixture, 4, Idle),
    case("one-round", Mixture, 4, Odd([2, 4, 3], 3, 2, 3)),
    case("fold-1", Mixture, 3, Odd([1, 4, 1], 3, 3, 0)),
    case("fold-2", Mixture, 5, Odd([1, 8, 2], 3, 1, 5)),
    case("no-stack", Mixture, 4, Odd([4, 0, 2], 3, 1, 0)),
    case("degree-2", Random(5), 6, Odd([3, 5, 4], 2, 1, 0)).seed(1),
    case("degree-3", Random(8), 10, SMALL).seed(2),
    case("degree-4", Random(8), 9, Odd([4, 6, 4], 4, 2, 2)).seed(3),
    case("degree-5", Random(5), 7, Odd([2, 6, 3], 5, 2, 2)).seed(4),
    case("app-like", Random(6), 8, Like(App)).seed(5),
    case("leaf-like", Random(6), 8, Like(Leaf)).seed(6),
    case("internal-like", Random(6), 8, Like(Internal)).seed(7),
    case("root-like", SelfInteractions, 6, Like(Root)).bn254(),
    case("bn254-fib", Fibonacci, 5, SMALL).bn254(),
    case("bn254-mixture", Mixture, 3, SMALL).bn254(),
    case("bn254-random", Random(4), 7, Odd([2, 6, 4], 4, 2, 0)).bn254().seed(8),
    case("tall", Random(12), 13, Like(App)).seed(9),
    case("tall-pair", Random(1), 13, Like(App)).seed(7),
    case("keccak", Keccak, 7, Like(App)),
    case("app", SelfInteractions, 12, Whole(App)),
    case("leaf", Interactions, 0, Whole(Leaf)),
    case("internal", Fibonacci, 14, Whole(Internal)),
];
