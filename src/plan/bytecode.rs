//! Programs as the engine runs them: flat lists of instructions, which `compile` makes as each is first needed.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::Sieve;
use super::code::{Effect, Report, Whose};
use super::layout::Column;
use crate::lang::ast::Op;
use crate::lang::{OddDice, Roll};

/// An expression's value is the last that its instructions work out.
pub(crate) type Bytecode = Box<[Sited]>;

/// A handler's bytecode. Most handlers do nothing most times, which their first tests show at less cost than a run.
pub(crate) struct Guarded {
    /// It does nothing if any of these is within its band: a variable, or the cell so far past the record in one.
    pub guards: Box<[(u8, Option<u32>, Band)]>,
    pub code: Bytecode,
}

pub(crate) struct Sited {
    pub instruction: Instruction,
    /// Where it was written, for a fault's message.
    pub site: usize,
}

// A plain tag is quicker to read than one packed into a field's spare values.
#[repr(u8)]
pub(crate) enum Operand {
    /// The cell so far past the record in a variable.
    Cell(u8, u32),
    Number(i32),
    /// A variable, and a number added to it.
    Variable(u8, i32),
    /// The value last worked out.
    Last,
    Worked(Bytecode),
}

/// The numbers from `low` to `span` more, counting on from the highest number to the lowest.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Band {
    pub low: i32,
    pub span: u32,
}

/// Each is as the `Expr` or `Step` of its name. One that takes no operand where that has one takes the last value.
#[repr(u8)]
pub(crate) enum Instruction {
    /// This and the next three pass over so many instructions.
    Skip(usize),
    SkipIf(usize, Operand, Band),
    SkipIfCell(usize, (u8, u32), Band),
    /// If it is `true` or `false` that one cell, so many times over, is less than another and a number.
    SkipIfBelow(usize, bool, [(u8, u32); 2], [i32; 2]),
    /// Passes over as many as the first row says that has the number, from its lowest to its highest.
    Switch(Operand, Box<[(i32, i32, usize)]>),
    Load(Operand),
    Within(Operand, Band),
    Set(u8, Operand),
    Binary(Op, Operand, Operand),
    /// The cell so far past the record that the operand gives.
    Field(Operand, usize),
    ByProfile(Operand, Box<[i32]>),
    InHand,
    BearerOf,
    SideOf,
    Tagged(i32),
    Roll(Roll),
    Dice([Operand; 2], Roll, Option<Arc<OddDice>>),
    Successes(Bytecode),
    /// How many stand on one side, up to so many.
    Standing(Whose, i32),
    /// How many members a plain selection has, up to so many.
    CountPlain(Box<Picker>, i32),
    CountMembers(Box<Picker>),
    First(Box<Picker>),
    Total(Box<Picker>, Bytecode),
    Saves([Operand; 2], usize),
    Spend,
    Store([Operand; 2], Column, Option<Op>, Report),
    Count((u8, u32), Column, i32, Report),
    Each(Box<Picker>, Bytecode),
    Repeat(Bytecode),
    Effect(Effect, [Operand; 2]),
    Say(usize),
    /// A part of an attack, where there is none.
    Misplaced,
}

/// A `Selection`.
pub(crate) struct Picker {
    pub among: Among,
    pub it: usize,
    pub sieve: Option<Sieve>,
    /// For those who pass the sieve.
    pub filter: Option<Bytecode>,
    pub key: Option<Operand>,
    pub shuffled: bool,
    pub limit: Option<Operand>,
    pub budget: Option<Operand>,
    /// It has any of the last five.
    pub narrows: bool,
}

#[repr(u8)]
pub(crate) enum Among {
    /// Those of one side who stand, and all of it who have come.
    Standing(Whose),
    All(Whose),
    Targets,
    Everyone,
    Gear(Operand),
}

impl Band {
    pub const ZERO: Self = Self { low: 0, span: 0 };

    #[inline(always)]
    pub fn has(self, number: i32) -> bool {
        number.wrapping_sub(self.low) as u32 <= self.span
    }

    /// All the other numbers.
    pub fn opposite(self) -> Self {
        Self { low: self.low.wrapping_add_unsigned(self.span).wrapping_add(1), span: !self.span - 1 }
    }
}

/// What is made from the code beside it when that is first run. It is no part of that code's likeness or of a copy.
pub(crate) struct Compiled<T = Bytecode>(pub OnceLock<T>);

impl<T> Default for Compiled<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Clone for Compiled<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> PartialEq for Compiled<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Compiled<T> {}

impl<T> Hash for Compiled<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<T> std::fmt::Debug for Compiled<T> {
    fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Ok(())
    }
}
