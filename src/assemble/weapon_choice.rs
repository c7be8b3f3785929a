//! How good a weapon is against a foe, for one who has several to choose among.

use crate::lang::{Event, var};
use crate::load::Formula;
use crate::optimise::{Folder, Known, damage_range};
use crate::plan::AttackRules;
use crate::plan::code::{Expr, Fact, Handler};

#[derive(Clone)]
pub(super) struct Worth {
    pub resisted: bool,
    /// What its least, middle and greatest rolls would deal, added up.
    pub damage: i64,
}

impl Worth {
    pub fn of(rules: &AttackRules, damage: &Formula, folder: &Folder<'_>) -> Self {
        let (calm, ([low, high], _)) = (folder.calm(), damage_range(folder, damage, rules.harmless));
        let dealt = |rolled| i64::from(guess_dealt(&calm, rules.programs.on(Event::Damage), rolled));
        Self {
            resisted: calm.fixed(&Expr::Fact(Fact::Resisted)) == Some(1),
            damage: [low, (low + high) / 2, high].into_iter().map(dealt).sum(),
        }
    }
}

/// The damage dealt, leaving out the rules that depend on dice or on the state of the fight.
fn guess_dealt(folder: &Folder<'_>, program: &[Handler], rolled: i32) -> i32 {
    program.iter().fold(rolled, |damage, handler| {
        let mut folder = folder.rolling(damage).knowing(var::HIT, Known::Value(1));
        folder.handler(handler);
        match (folder.known[var::CANCELLED], folder.known[var::VALUE]) {
            (Known::Value(1), _) => 0,
            (_, Known::Value(dealt)) => dealt,
            _ => damage,
        }
    })
}
