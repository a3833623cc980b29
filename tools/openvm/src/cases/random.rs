//! Seeded AIRs with what upstream's fixtures lack: every degree, wide preprocessed and cached
//! parts, and counts and messages that are polynomials in anything that a constraint can read.

use gpuprove_export::Random;
use openvm_stark_backend::air_builders::PartitionedAirBuilder;
use openvm_stark_backend::interaction::InteractionBuilder;
use openvm_stark_backend::p3_air::{Air, AirBuilderWithPublicValues, BaseAir, PairBuilder};
use openvm_stark_backend::p3_field::{Algebra, PrimeCharacteristicRing};
use openvm_stark_backend::p3_matrix::{dense::RowMajorMatrix, Matrix};
use openvm_stark_backend::{BaseAirWithPublicValues, PartitionedBaseAir};

use crate::F;

#[derive(Clone, Copy)]
enum Factor {
    Cell { part: usize, column: usize, offset: usize },
    Public(usize),
    Selector(usize),
}

/// A sum of coefficients times factors.
#[derive(Clone)]
struct Polynomial(Vec<(F, Vec<Factor>)>);

#[derive(Clone)]
struct Interaction {
    bus: u16,
    count: Polynomial,
    message: Vec<Polynomial>,
}

/// The common part has free columns, then one for the value of each of `outputs`.
#[derive(Clone)]
pub struct RandomAir {
    /// The free columns, the preprocessed part if there is one, and the cached parts.
    parts: Vec<RowMajorMatrix<F>>,
    preprocessed: bool,
    pub public: Vec<F>,
    outputs: Vec<Polynomial>,
    interactions: Vec<Interaction>,
    sign: F,
}

fn element(random: &mut Random) -> F {
    let any = F::from_u64(random.word());
    random.pick(&[F::ZERO, F::ONE, F::NEG_ONE, any, any, any, any, any])
}

fn several<T>(
    random: &mut Random,
    [least, most]: [usize; 2],
    make: impl Fn(&mut Random) -> T,
) -> Vec<T> {
    (0..least + random.below(most - least + 1)).map(|_| make(random)).collect()
}

impl Polynomial {
    fn new(random: &mut Random, factors: &[Factor], most: usize) -> Self {
        let degree = random.pick(&[1, most, most.saturating_sub(1)]);
        let product = |random: &mut Random| several(random, [0, degree], |r| r.pick(factors));
        Self(several(random, [1, 4], |random| (element(random), product(random))))
    }

    fn at<T: Algebra<F>>(&self, value: impl Fn(Factor) -> T) -> T {
        let term = |(coefficient, factors): &(F, Vec<Factor>)| {
            factors.iter().fold(T::from(*coefficient), |product, factor| product * value(*factor))
        };
        self.0.iter().map(term).sum()
    }
}

impl RandomAir {
    /// A `full` one has every feature, and the whole degree.
    pub fn new(random: &mut Random, log_height: usize, degree: usize, full: bool) -> Self {
        let [fixed, preprocessed, rotates, selects, steep, constrains, interacts] =
            [25, 70, 50, 50, 60, 70, 70].map(|percent| random.below(100) < percent || full);
        let part = |random: &mut Random| {
            let width = 1 + random.below(5);
            RowMajorMatrix::new((0..width << log_height).map(|_| element(random)).collect(), width)
        };
        let parts = several(random, if fixed { [3, 4] } else { [1, 1] }, part);
        let public = several(random, [full as usize, 2], element);

        let offsets = 1 + rotates as usize;
        let mut factors = Vec::from_iter((0..public.len()).map(Factor::Public));
        factors.extend((0..3 * selects as usize).map(Factor::Selector));
        for (part, matrix) in parts.iter().enumerate() {
            for column in 0..matrix.width {
                factors.extend((0..offsets).map(|offset| Factor::Cell { part, column, offset }));
            }
        }
        let degree = if steep { degree } else { 1 + random.below(2) };
        let polynomial = |random: &mut Random| Polynomial::new(random, &factors, degree);
        let interaction = |random: &mut Random| Interaction {
            bus: random.pick(&[0, 1, 7, u16::MAX - 1]),
            count: polynomial(random),
            message: several(random, [1, 6], polynomial),
        };
        let outputs = several(random, if constrains { [4, 9] } else { [0, 0] }, polynomial);
        let count = if interacts || !constrains { [1 + 2 * full as usize, 5] } else { [0, 0] };
        let interactions = several(random, count, interaction);
        let preprocessed = fixed && preprocessed;
        Self { parts, preprocessed, public, outputs, interactions, sign: F::ONE }
    }

    /// The AIR that receives what this one sends.
    pub fn twin(&self) -> Self {
        Self { sign: -self.sign, ..self.clone() }
    }

    pub fn cached(&self) -> &[RowMajorMatrix<F>] {
        &self.parts[1 + self.preprocessed as usize..]
    }

    pub fn common(&self) -> RowMajorMatrix<F> {
        let (free, height) = (&self.parts[0], self.parts[0].height());
        let mut cells = Vec::new();
        for row in 0..height {
            let value = |factor| match factor {
                Factor::Cell { part, column, offset } => {
                    self.parts[part].get((row + offset) % height, column).unwrap()
                }
                Factor::Public(i) => self.public[i],
                Factor::Selector(i) => {
                    F::from_bool([row == 0, row + 1 == height, row + 1 < height][i])
                }
            };
            cells.extend(free.row(row).unwrap());
            cells.extend(self.outputs.iter().map(|output| output.at(value)));
        }
        RowMajorMatrix::new(cells, self.common_main_width())
    }
}

impl BaseAir<F> for RandomAir {
    fn width(&self) -> usize {
        self.common_main_width() + self.cached_main_widths().iter().sum::<usize>()
    }

    fn preprocessed_trace(&self) -> Option<RowMajorMatrix<F>> {
        self.preprocessed.then(|| self.parts[1].clone())
    }
}

impl BaseAirWithPublicValues<F> for RandomAir {
    fn num_public_values(&self) -> usize {
        self.public.len()
    }
}

impl PartitionedBaseAir<F> for RandomAir {
    fn cached_main_widths(&self) -> Vec<usize> {
        self.cached().iter().map(|part| part.width).collect()
    }

    fn common_main_width(&self) -> usize {
        self.parts[0].width + self.outputs.len()
    }
}

impl<B> Air<B> for RandomAir
where
    B: PartitionedAirBuilder<F = F> + PairBuilder + AirBuilderWithPublicValues + InteractionBuilder,
{
    fn eval(&self, builder: &mut B) {
        let rows = |part: &B::M| [0, 1].map(|row| Vec::from_iter(part.row(row).unwrap()));
        let mut parts = vec![rows(builder.common_main())];
        parts.extend(self.preprocessed.then(|| rows(&builder.preprocessed())));
        parts.extend(builder.cached_mains().iter().map(rows));
        let public = builder.public_values().to_vec();
        let selectors = [builder.is_first_row(), builder.is_last_row(), builder.is_transition()];
        let value = |factor| match factor {
            Factor::Cell { part, column, offset } => parts[part][offset][column].into(),
            Factor::Public(i) => public[i].into(),
            Factor::Selector(i) => selectors[i].clone(),
        };
        for (output, cell) in self.outputs.iter().zip(&parts[0][0][self.parts[0].width..]) {
            builder.assert_eq(output.at::<B::Expr>(value), *cell);
        }
        for Interaction { bus, count, message } in &self.interactions {
            let message = message.iter().map(|field| field.at::<B::Expr>(value));
            builder.push_interaction(*bus, message, count.at::<B::Expr>(value) * self.sign, 1);
        }
    }
}
