//! A Monte Carlo balance simulator for old-school fantasy role-playing games.

mod estimate;
mod report;
