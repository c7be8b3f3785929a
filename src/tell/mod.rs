//! Puts plans and single fights into words: `check` and `replay`.

mod check;
mod names;
mod narrator;
mod replay;

pub(crate) use check::check;
pub(crate) use replay::{Sought, find, play, replay};
