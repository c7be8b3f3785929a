//! What a plan's programs still read, now that they are folded.

use super::code::{Expr, Question, walk_exprs};
use super::layout::Column;
use super::{Arrival, HitPoints, Plan};

impl Plan {
    /// Calls `visit` on every expression that can be worked out once the creatures of a fight are made.
    pub fn walk_fight(&self, visit: &mut impl FnMut(&Expr)) {
        self.handlers().for_each(|handler| walk_exprs(&handler.body, visit));
        let mut questions: Vec<&Question> = self.metrics.iter().chain(&self.retreat).collect();
        for entry in &self.entries {
            if let Some(Arrival::When(test)) = &entry.arrival {
                questions.push(test);
            }
        }
        for tactic in self.profiles.iter().flat_map(|profile| profile.tactics.iter().chain(&profile.precast))
        {
            questions.extend([&tactic.requires, &tactic.filter, &tactic.when].into_iter().flatten());
            for selection in tactic.targets.iter().flat_map(|(eligible, chosen)| [eligible, chosen]) {
                selection.walk(visit);
            }
        }
        let attacks = self.matchups.iter().filter_map(|matchup| matchup.rules.as_ref());
        questions.extend(attacks.flat_map(|rules| rules.futile.iter().chain(&rules.formula)));
        questions.iter().for_each(|question| question.expr.walk(visit));
    }

    /// The same, for those that make them.
    pub fn walk_muster(&self, visit: &mut impl FnMut(&Expr)) {
        let mut questions: Vec<&Question> = self.entries.iter().flat_map(|entry| &entry.count).collect();
        for profile in &self.profiles {
            questions.extend(profile.abilities.iter().map(|(_, roll)| roll));
            if let HitPoints::Worked(question) = &profile.hit_points {
                questions.push(question);
            }
        }
        questions.iter().for_each(|question| question.expr.walk(visit));
    }
}

impl Expr {
    /// Whether it reads this column of a creature, apart from what its parts read. An item's cell may pass for one.
    pub fn reads(&self, index: usize) -> bool {
        match self {
            Self::Field(_, column) => *column == Column::creature(index),
            Self::Cell(_, offset) => *offset == index,
            Self::Below { left, right, .. } => [left[1], right[1]].contains(&(index as u32)),
            _ => false,
        }
    }
}
