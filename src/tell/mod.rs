//! Puts plans and single fights into words: `check` and `replay`.

mod check;
mod names;
mod narrator;
mod replay;
mod rules;

pub(crate) use check::{check, stats};
pub(crate) use replay::{Sought, find, play, replay};
pub(crate) use rules::rule_texts;
