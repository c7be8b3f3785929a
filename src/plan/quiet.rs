//! Finds the rolls on which an attack's rules do no more than a number or a table can say.

use std::collections::HashMap;

use super::code::{Expr, Program, var, walk_exprs};
use super::fold::{Folder, Known};
use super::{AttackRules, Matchup};

/// The highest damage that gets a look-up table.
const TABLE_DAMAGE: i32 = 255;
const HITS: u64 = !0 << 32;

pub(super) struct QuietRolls {
    /// For each way in which a quiet attack can go, the rules that it counts as a change for.
    pub changes: Vec<Vec<usize>>,
    /// Where in `changes` each set of them starts.
    tallies: HashMap<Vec<Vec<usize>>, usize>,
    drill: bool,
}

impl QuietRolls {
    pub fn new(drill: bool) -> Self {
        Self { changes: vec![Vec::new()], tallies: HashMap::new(), drill }
    }

    /// Clears the busy bit of each roll on which the rules do nothing but what the matchup's numbers say.
    pub fn find(
        &mut self,
        matchup: &mut Matchup,
        rules: &AttackRules,
        calm: &Folder<'_>,
        damage: Option<(i32, i32)>,
    ) {
        let idle = |program: &Program, folder: &Folder<'_>| {
            folder.clone().settle(program).is_some_and(|changed| changed.is_empty())
        };
        let reads = |wanted: &[usize]| {
            let mut found = false;
            for handler in
                [&rules.rolled, &rules.damage, &rules.wounded, &rules.hit, &rules.end].into_iter().flatten()
            {
                walk_exprs(&handler.body, &mut |expr| {
                    found |= matches!(expr, Expr::Var(slot) if wanted.contains(slot))
                });
            }
            found
        };
        let reads_roll = reads(&[var::ROLL]);
        matchup.telling_rolls = if reads(&[var::ROLL, var::TOTAL, var::MARGIN]) { !0 } else { 0 };
        let mut before = calm.clone();
        let (true, Some(changed), Known::Value(to_hit)) = (
            idle(&rules.aim, calm)
                && idle(&rules.targeted, &calm.clone().knowing(var::AIMED_AT, calm.known[var::DEFENDER])),
            before.settle(&rules.before),
            before.known[var::TO_HIT],
        ) else {
            return;
        };
        matchup.always = false;
        matchup.to_hit += to_hit;
        // The damage rules that most rolls leave are those that get a table, so start from the middle.
        let mut usual: Option<(Program, Option<DamageTable>)> = None;
        for roll in (10..=20).chain(1..10).take(if reads_roll { 20 } else { 1 }) {
            let bits = if reads_roll { 1 << roll } else { !HITS };
            let mut folder = calm.clone().knowing(var::ROLL, Known::Value(roll));
            if idle(&rules.rolled, &folder) {
                matchup.busy &= !bits;
            }
            if !idle(&rules.end, &folder.clone().knowing(var::ROLLED, Known::Value(0))) {
                matchup.followed |= bits;
            }
            folder = folder.knowing(var::HIT, Known::Value(1)).knowing(var::VALUE, Known::Nothing);
            let left: Program =
                rules.damage.iter().filter_map(|handler| folder.clone().handler(handler)).collect();
            let (usual, table) =
                usual.get_or_insert_with(|| (left.clone(), damage_table(&folder, &left, damage)));
            let plain = rules.formula.is_none() && !rules.harmless && !self.drill;
            if plain && *usual == left && table.is_some() && idle(&rules.rolled, &folder) {
                matchup.busy &= !(bits << 32);
            }
            if ![&rules.wounded, &rules.hit, &rules.end].into_iter().all(|program| idle(program, &folder)) {
                matchup.followed |= bits << 32;
            }
        }
        let table = usual.and_then(|(_, table)| table).unwrap_or_default();
        if !changed.is_empty() || table.iter().any(|(_, rules)| !rules.is_empty()) {
            matchup.dealt = table.iter().map(|(dealt, _)| *dealt).collect();
            // A miss is counted first, then a hit for each damage that the table has.
            let by_damage = table.into_iter().map(|(_, rules)| [changed.clone(), rules].concat());
            let changes = [changed.clone(), changed.clone()].into_iter().chain(by_damage).collect();
            matchup.tally = *self.tallies.entry(changes).or_insert_with_key(|changes| {
                self.changes.extend_from_slice(changes);
                self.changes.len() - changes.len()
            });
        }
    }
}

impl Matchup {
    /// Forgets rules that wait only for what cannot happen, such as a miss on a 20. `aac` is the defender's, if
    /// neither it nor the attacker's bonus can change.
    pub(super) fn drop_impossible_rolls(&mut self, aac: Option<i32>) {
        let ways = |roll: i32| match aac.map(|aac| roll + self.to_hit >= aac) {
            Some(hit) => 1 << (roll + 32 * i32::from(hit)),
            None => 1 << roll | 1 << (roll + 32),
        };
        let possible: u64 = (1..=20).map(ways).sum();
        for mask in [&mut self.busy, &mut self.followed].into_iter().filter(|mask| **mask & possible == 0) {
            *mask = 0;
        }
    }
}

/// For each rolled damage from 0, what is dealt and which rules changed it. Empty if no rule comes between.
type DamageTable = Vec<(i32, Vec<usize>)>;

fn damage_table(folder: &Folder<'_>, program: &Program, range: Option<(i32, i32)>) -> Option<DamageTable> {
    if program.is_empty() {
        return Some(Vec::new());
    }
    let (low, high) = range.filter(|(_, high)| *high <= TABLE_DAMAGE)?;
    let row = |rolled| {
        let mut folder = rolling(folder, rolled);
        match (folder.settle(program)?, folder.known[var::VALUE]) {
            (changed, Known::Value(dealt)) => Some((dealt, changed)),
            _ => None,
        }
    };
    (0..=high).map(|rolled| if rolled < low { Some((0, Vec::new())) } else { row(rolled) }).collect()
}

pub(super) fn rolling<'a>(folder: &Folder<'a>, damage: i32) -> Folder<'a> {
    folder.clone().knowing(var::VALUE, Known::Value(damage)).knowing(var::ROLLED, Known::Value(damage))
}
