//! Circuit and hint files.

use std::alloc::Allocator;
use std::io::{Result, Write};

use bellman::bn256::{Bn256, Fr};
use bellman::plonk::better_better_cs::cs::{
    Assembly, Index, LookupTableApplication, MainGate, PlonkConstraintSystemParams, PolyIdentifier,
    SynthesisMode,
};
use bellman::{Field, PrimeField};
use gpuprove_export::{require, Container};
use indexmap::IndexSet;
use num_bigint::BigUint;
use serde_json::{json, Value};

use crate::gates::{Shape, MAX_COEFFICIENTS};
use crate::limbs;

const NONE: u32 = u32::MAX;

#[derive(PartialEq, Eq, Hash)]
struct Pattern {
    coefficients: [Fr; MAX_COEFFICIENTS],
    gates: u32,
    table: u32,
}

/// bellman keeps a column in two parts: the rows of the inputs, and the rest. Either may be missing,
/// and the second may stop short of the last row.
struct Column<'a, T>([&'a [T]; 2]);

impl<'a, T: Copy> Column<'a, T> {
    fn new<A: Allocator>(parts: [Option<&'a Vec<T, A>>; 2]) -> Self {
        Self(parts.map(|part| part.map_or(&[][..], |values| values)))
    }

    fn get(&self, row: usize) -> Option<T> {
        let [inputs, rest] = self.0;
        inputs.get(row).or_else(|| rest.get(row - inputs.len())).copied()
    }
}

fn describe_table(table: &LookupTableApplication<Bn256>) -> Value {
    let id = table.table_id().into_repr().0.map(u64::to_le_bytes);
    let id = BigUint::from_bytes_le(id.as_flattened()).to_string();
    json!({"name": table.functional_name(), "rows": table.size(), "id": id})
}

struct Exporter<'a, P, MG, S, A>
where
    P: PlonkConstraintSystemParams<Bn256>,
    MG: MainGate<Bn256>,
    S: SynthesisMode,
    A: Allocator + Default,
{
    assembly: &'a Assembly<Bn256, P, MG, S, A>,
    shape: Shape,
    /// All but the domain's last.
    rows: usize,
}

impl<P, MG, S, A> Exporter<'_, P, MG, S, A>
where
    P: PlonkConstraintSystemParams<Bn256>,
    MG: MainGate<Bn256>,
    S: SynthesisMode,
    A: Allocator + Default,
{
    fn hint_column(&self, column: usize) -> Vec<u32> {
        let Assembly { inputs_storage, aux_storage, num_inputs, .. } = self.assembly;
        let id = PolyIdentifier::VariablesPolynomial(column);
        let cells = Column::new([inputs_storage, aux_storage].map(|s| s.state_map.get(&id)));
        let hint = |row| match cells.get(row).map(|variable| variable.get_unchecked()) {
            None | Some(Index::Aux(0)) => NONE,
            Some(Index::Input(i)) => (i - 1) as u32,
            Some(Index::Aux(j)) => (num_inputs + j - 1) as u32,
        };
        (0..self.rows).map(hint).collect()
    }

    /// For each row, a bit for each gate that holds on it.
    fn gate_column(&self) -> Vec<u32> {
        let mut masks = vec![0; self.rows];
        let (inputs, rest) = masks.split_at_mut(self.assembly.num_input_gates);
        inputs.fill(1);
        for (k, gate) in self.assembly.sorted_gates.iter().enumerate() {
            let selector = self.assembly.aux_gate_density.0.get(gate).into_iter().flatten();
            rest.iter_mut().zip(selector).for_each(|(mask, on)| *mask |= u32::from(on) << k);
        }
        masks
    }

    fn table_column(&self) -> Result<Vec<u32>> {
        let mut tables = vec![NONE; self.rows];
        for (k, table) in self.shape.tables.iter().enumerate() {
            let selector = &self.assembly.table_selectors[&table.functional_name()];
            let rows = (self.assembly.num_input_gates..self.rows).zip(selector);
            for (row, _) in rows.filter(|&(_, on)| on) {
                require(tables[row] == NONE, format_args!("row {row} has two lookups"))?;
                tables[row] = k as u32;
            }
        }
        Ok(tables)
    }

    /// The distinct patterns, and each row's. The rows that are mere padding are left out.
    fn patterns(&self, hints: &[Vec<u32>]) -> Result<(IndexSet<Pattern>, Vec<u32>)> {
        let Assembly { inputs_storage, aux_storage, main_gate, .. } = self.assembly;
        let column = |id| Column::new([inputs_storage, aux_storage].map(|s| s.setup_map.get(id)));
        let columns: Vec<_> = main_gate.setup_polynomials().iter().map(column).collect();
        let (gates, tables) = (self.gate_column(), self.table_column()?);
        let pattern = |row: usize| Pattern {
            coefficients: std::array::from_fn(|k| {
                columns.get(k).and_then(|column| column.get(row)).unwrap_or(Fr::zero())
            }),
            gates: gates[row],
            table: tables[row],
        };

        let blank = Pattern { coefficients: [Fr::zero(); MAX_COEFFICIENTS], gates: 0, table: NONE };
        let in_use = |row| pattern(row) != blank || hints.iter().any(|column| column[row] != NONE);
        let used = (0..self.rows).rposition(in_use).map_or(0, |last| last + 1);
        let mut patterns = IndexSet::new();
        let rows = (0..used).map(|row| patterns.insert_full(pattern(row)).0 as u32).collect();
        Ok((patterns, rows))
    }

    fn description(&self) -> Value {
        let mut description = json!({
            "log_rows": (self.rows + 1).ilog2(),
            "inputs": self.assembly.num_inputs,
            "gates": self.shape.gates,
        });
        if !self.shape.tables.is_empty() {
            description["tables"] = self.shape.tables.iter().map(|t| describe_table(t)).collect();
        }
        description
    }

    fn circuit(&self, patterns: &IndexSet<Pattern>, rows: Vec<u32>) -> Container<'static> {
        let mut file = Container::default();
        file.bytes("description", self.description().to_string());
        file.indices("rows", rows);
        let mut constants = IndexSet::from([Fr::zero()]);
        for (k, name) in self.shape.coefficients.iter().enumerate() {
            let index = |pattern: &Pattern| constants.insert_full(pattern.coefficients[k]).0 as u32;
            file.indices(format!("patterns.{name}"), patterns.iter().map(index));
        }
        file.words("constants", constants.into_iter().flat_map(limbs));
        if self.shape.gates.len() > 1 {
            file.indices("patterns.gates", patterns.iter().map(|pattern| pattern.gates));
        }
        if !self.shape.tables.is_empty() {
            file.indices("patterns.table", patterns.iter().map(|pattern| pattern.table));
            let sorted = &self.assembly.individual_table_canonical_sorted_entries;
            let rows = self.shape.tables.iter().flat_map(|table| &sorted[&table.functional_name()]);
            for (k, name) in self.shape.columns[..3].iter().enumerate() {
                file.words(format!("tables.{name}"), rows.clone().flat_map(|row| limbs(row[k])));
            }
        }
        file
    }
}

/// Writes the circuit and hint files of a finalised assembly that was synthesised for setup or for
/// testing. One that gpuprove cannot prove gives `ErrorKind::InvalidInput`, with nothing written.
pub fn write_circuit<P, MG, S, A>(
    assembly: &Assembly<Bn256, P, MG, S, A>,
    circuit: impl Write,
    hints: impl Write,
) -> Result<()>
where
    P: PlonkConstraintSystemParams<Bn256>,
    MG: MainGate<Bn256>,
    S: SynthesisMode,
    A: Allocator + Default,
{
    require(S::PRODUCE_SETUP, "an assembly made for proving holds no circuit")?;
    let rows = assembly.num_input_gates + assembly.num_aux_gates;
    let exporter = Exporter { assembly, shape: Shape::of(assembly)?, rows };
    let Shape { scheme, columns, .. } = exporter.shape;
    let cells: Vec<_> = (0..columns.len()).map(|column| exporter.hint_column(column)).collect();
    let (patterns, rows) = exporter.patterns(&cells)?;
    let used = rows.len();
    let checksum = exporter.circuit(&patterns, rows).write(circuit, "circuit", scheme)?;

    let mut file = Container::default();
    let variables = assembly.num_inputs + assembly.num_aux;
    file.bytes("description", json!({"variables": variables}).to_string());
    file.bytes("circuit", checksum);
    for (name, column) in columns.iter().zip(cells) {
        file.indices(format!("hints.{name}"), column.into_iter().take(used));
    }
    file.write(hints, "hints", scheme).map(drop)
}
