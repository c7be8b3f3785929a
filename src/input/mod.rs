//! What users type: files read into values that remember where they were written, and errors that point there.

pub(crate) mod disk;
mod error;
pub(crate) mod names;
mod node;
mod print;
mod source;
mod syntax;

pub use error::Error;
pub(crate) use error::Result;
pub(crate) use node::{Entry, Node, Table, Value};
pub(crate) use source::{Place, Source, decode, read_bytes};
pub(crate) use syntax::{parse_document, parse_value};
