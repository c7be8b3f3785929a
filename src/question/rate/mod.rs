//! `hitdice rate`: each monster's equivalent Hit Dice, from the head-counts that make an even fight.

mod answer;
mod arena;
mod search;

use rayon::prelude::*;

use super::Progress;
use crate::input::Result;
use crate::load::Documents;
use crate::report::answer::Answer;
use arena::{Arena, Loaded};
use search::Rating;

/// Parties are of each level from 1 to this.
const LEVELS: usize = 12;

/// What to rate, and how.
pub(crate) struct Rate<'a> {
    /// With none, the whole bestiary.
    pub monsters: &'a [String],
    /// Only the scenario's own bestiary entries.
    pub own: bool,
    /// Further rule sets, each a list of names with commas between.
    pub rules: &'a [String],
    /// The classes of the party. With none, it is of reference fighters.
    pub party: &'a [String],
    /// How far a rating's interval may reach, as a share of the rating.
    pub precision: f64,
    pub charts: bool,
}

pub(crate) fn rate(documents: Documents, asked: &Rate<'_>, progress: Progress<'_>) -> Result<Answer> {
    let loaded = Loaded::new(documents, asked)?;
    let arena = Arena::new(&loaded)?;
    let warnings = arena.warnings()?;
    let sets = loaded.rule_sets().len();
    let count = loaded.monsters.len() * sets;
    let one = |index: usize| {
        let rating = Rating::find(&arena, index / sets, index % sets, asked.precision);
        progress(count as u64);
        rating
    };
    // Ratings differ greatly in cost, so they are shared out singly.
    let ratings: Vec<_> = (0..count).into_par_iter().with_max_len(1).map(one).collect();
    let ratings = ratings.into_iter().collect::<Result<Vec<_>>>()?;
    Ok(Answer { warnings, ..answer::write(&loaded, asked, &ratings)? })
}
