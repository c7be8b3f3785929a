//! A Monte Carlo balance simulator for old-school fantasy role-playing games.

mod estimate;
mod input;
mod lang;
mod limits;
mod load;
mod report;
