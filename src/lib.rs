//! A Monte Carlo balance simulator for old-school fantasy role-playing games.
//!
//! Load a [`Scenario`], override what you like, run it, and read the [`Results`]:
//!
//! ```
//! let results = hitdice::Scenario::open("werewolf")?.set("fights", 1000)?.run()?;
//! for cell in results.cells() {
//!     let wins = cell.estimate("win_rate").unwrap();
//!     assert!(wins.low <= wins.value && wins.value <= wins.high);
//!     println!("{}: {:.1}%", cell.variant(), wins.value * 100.0);
//! }
//! # Ok::<(), hitdice::Error>(())
//! ```

// Without the feature `cli` this is the core alone, which has no disk, clock or thread: see clippy.toml. Much of it is
// then reached by no command.
#![cfg_attr(not(feature = "cli"), deny(clippy::disallowed_methods, clippy::disallowed_types))]
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod annotate;
mod assemble;
mod check;
#[cfg(feature = "cli")]
mod cli;
mod command;
mod compile;
mod describe;
mod diff;
mod estimate;
mod exact;
mod fight;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzz;
mod head_count;
mod import;
mod input;
mod job;
mod lang;
mod licences;
mod limits;
mod load;
mod optimise;
mod parallel;
mod plan;
mod question;
mod report;
mod run;
mod scenario;
#[cfg(feature = "cli")]
mod shard;
mod tally;
#[cfg(any(feature = "workbench", test))]
#[doc(hidden)]
pub mod workbench;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as command_line;
pub use estimate::{Cell, Estimate, Results};
pub use input::{Diagnostic, Error, Severity, World};
pub use scenario::Scenario;
// For hosts that drive their own jobs. Not a part of the library's lasting surface.
#[doc(hidden)]
pub use {job::Job, job::Stretch, run::Prepared, run::Trials, tally::Tallies};
