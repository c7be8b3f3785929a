//! The tests that use hitdice from outside, in one program so that they link once.

mod cases;
mod import;
mod machines;
mod questions;
mod report;
mod saving;
mod support;
