//! The AIRs' constraints and interactions, as the sections of a circuit.

use std::io::Result;

use gpuprove_export::{refusal, require, Container};
use indexmap::IndexSet;
use openvm_stark_backend::air_builders::symbolic::symbolic_variable::{Entry, SymbolicVariable};
use openvm_stark_backend::air_builders::symbolic::SymbolicExpressionNode as Node;
use openvm_stark_backend::keygen::types::StarkVerifyingKey;
use openvm_stark_backend::p3_field::PrimeField32;

use crate::F;

enum Operation {
    Literal = 0,
    Column = 1,
    Add = 2,
    Subtract = 3,
    Multiply = 4,
    Negate = 5,
    NextColumn = 6,
    Public = 7,
    Selector = 8,
}

type Triple = (Operation, usize, usize);

#[derive(Default)]
pub struct Graphs {
    nodes: Vec<usize>,
    literals: IndexSet<u32>,
    terms: Vec<usize>,
    interactions: Vec<usize>,
    messages: Vec<usize>,
}

fn variable<D>(air: &StarkVerifyingKey<F, D>, variable: &SymbolicVariable<F>) -> Result<Triple> {
    let (part, offset) = match variable.entry {
        Entry::Main { part_index, offset } => {
            (air.dag_main_part_index_to_commit_index(part_index), offset)
        }
        Entry::Preprocessed { offset } => (1, offset),
        Entry::Public => return Ok((Operation::Public, variable.index, 0)),
        Entry::Challenge => return Err(refusal("it reads a challenge")),
    };
    require(offset <= 1, "it reads beyond the next row")?;
    let operation = if offset == 0 { Operation::Column } else { Operation::NextColumn };
    Ok((operation, part, variable.index))
}

impl Graphs {
    fn node<D>(&mut self, air: &StarkVerifyingKey<F, D>, node: &Node<F>) -> Result<Triple> {
        Ok(match *node {
            Node::Variable(ref read) => variable(air, read)?,
            Node::IsFirstRow => (Operation::Selector, 0, 0),
            Node::IsLastRow => (Operation::Selector, 1, 0),
            Node::IsTransition => (Operation::Selector, 2, 0),
            Node::Constant(value) => {
                (Operation::Literal, self.literals.insert_full(value.as_canonical_u32()).0, 0)
            }
            Node::Add { left_idx, right_idx, .. } => (Operation::Add, left_idx, right_idx),
            Node::Sub { left_idx, right_idx, .. } => (Operation::Subtract, left_idx, right_idx),
            Node::Mul { left_idx, right_idx, .. } => (Operation::Multiply, left_idx, right_idx),
            Node::Neg { idx, .. } => (Operation::Negate, idx, 0),
        })
    }

    pub fn add_air<D>(&mut self, air: &StarkVerifyingKey<F, D>) -> Result<()> {
        let graph = &air.symbolic_constraints;
        for node in &graph.constraints.nodes {
            let (operation, a, b) = self.node(air, node)?;
            self.nodes.extend([operation as usize, a, b]);
        }
        self.terms.extend(&graph.constraints.constraint_idx);
        for each in &graph.interactions {
            self.interactions.extend([each.bus_index.into(), each.count, each.message.len()]);
            self.messages.extend(&each.message);
        }
        Ok(())
    }

    pub fn store(self, file: &mut Container) {
        let narrow = |indices: Vec<usize>| indices.into_iter().map(|index| index as u32);
        file.indices("nodes", narrow(self.nodes));
        file.indices("literals", self.literals);
        file.indices("terms", narrow(self.terms));
        file.indices("interactions", narrow(self.interactions));
        file.indices("messages", narrow(self.messages));
    }
}
