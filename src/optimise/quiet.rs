//! Finds the rolls on which an attack's rules do no more than a number or a table can say.

use std::collections::HashMap;

use super::fuse::Fuser;
use super::sift::guards;
use super::{Folder, Known};
use crate::lang::{Event, var};
use crate::load::Formula;
use crate::plan::code::{Expr, Handler, walk_exprs};
use crate::plan::layout::{Column, creature, item};
use crate::plan::symbols::{Condition, Symbols};
use crate::plan::{AttackRules, Matchup};

/// The highest damage that gets a look-up table.
const TABLE_DAMAGE: i32 = 255;
const HITS: u64 = !0 << 32;
/// An attack with a program for any other event always runs its rules.
pub(crate) const STUDIED: [Event; 8] = {
    use Event::*;
    [Target, Targeted, Defend, DefendRoll, Damage, Wounded, Struck, DefendEnd]
};
const SEQUELS: [Event; 3] = [Event::Wounded, Event::Struck, Event::DefendEnd];

pub(crate) struct QuietRolls {
    /// For each way in which a quiet attack can go, the rules that it counts as a change for.
    pub changes: Vec<Vec<usize>>,
    /// Where in `changes` each set of them starts.
    tallies: HashMap<Vec<Vec<usize>>, usize>,
    drill: bool,
    /// A quiet attack is a d20 and a blow that lands at once.
    pub is_possible: bool,
}

impl QuietRolls {
    pub fn new(drill: bool) -> Self {
        Self { changes: vec![Vec::new()], tallies: HashMap::new(), drill, is_possible: true }
    }

    /// Fuses a matchup's rules, and gives a usual one the numbers with which most of its attacks need none.
    pub fn speed_up(
        &mut self,
        matchup: &mut Matchup,
        rules: &mut AttackRules,
        folder: &Folder<'_>,
        damage: &Formula,
        is_usual: bool,
    ) {
        let bonus = |own, weapons| folder.fixed(&Expr::with_weapon(own, folder.occasion.slot, weapons));
        let bonuses =
            bonus(creature::ATTACK_BONUS, item::BONUS).zip(bonus(creature::DAMAGE_BONUS, item::DAMAGE_BONUS));
        let (to_hit, plus) = bonuses.unwrap_or_default();
        (matchup.to_hit, matchup.plus, matchup.bonuses_vary) =
            (rules.to_hit + to_hit, rules.plus + plus, bonuses.is_none());
        if self.is_possible && is_usual && rules.programs.events().all(|event| STUDIED.contains(&event)) {
            let (range, sure) = damage_range(folder, damage, rules.harmless);
            self.find(matchup, rules, &folder.calm(), sure.then_some(range));
        }
        matchup
            .drop_impossible_rolls(bonuses.and(folder.fixed(&Expr::Var(var::DEFENDER).stat(creature::AAC))));
        Fuser::new(folder).programs(&mut rules.programs);
        if matchup.followed != 0 {
            let sequels = SEQUELS.into_iter().flat_map(|event| rules.programs.on(event));
            matchup.sequels = guards(sequels.filter(|handler| handler.source.is_none())).into();
        }
    }

    /// Clears the busy bit of each roll on which the rules do nothing but what the matchup's numbers say.
    fn find(
        &mut self,
        matchup: &mut Matchup,
        rules: &AttackRules,
        calm: &Folder<'_>,
        damage: Option<[i32; 2]>,
    ) {
        let idle = |program: &[Handler], folder: &Folder<'_>| {
            folder.clone().settle(program).is_some_and(|changed| changed.is_empty())
        };
        let reads = |wanted: &[usize]| {
            let mut found = false;
            for handler in rules.programs.all() {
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
            idle(rules.programs.on(Event::Target), calm)
                && idle(
                    rules.programs.on(Event::Targeted),
                    &calm.clone().knowing(var::AIMED_AT, calm.known[var::DEFENDER]),
                ),
            before.settle(rules.programs.on(Event::Defend)),
            before.known[var::TO_HIT],
        ) else {
            return;
        };
        matchup.minds = conditions_read(rules, calm.knowledge.symbols);
        matchup.to_hit += to_hit;
        // The damage rules that most rolls leave are those that get a table, so start from the middle.
        let mut usual: Option<(Vec<Handler>, Option<DamageTable>)> = None;
        for roll in (10..=20).chain(1..10).take(if reads_roll { 20 } else { 1 }) {
            let bits = if reads_roll { 1 << roll } else { !HITS };
            let mut folder = calm.clone().knowing(var::ROLL, Known::Value(roll));
            if idle(rules.programs.on(Event::DefendRoll), &folder) {
                matchup.busy &= !bits;
            }
            if !idle(
                rules.programs.on(Event::DefendEnd),
                &folder.clone().knowing(var::ROLLED, Known::Value(0)),
            ) {
                matchup.followed |= bits;
            }
            folder = folder.knowing(var::HIT, Known::Value(1)).knowing(var::VALUE, Known::Nothing);
            let left: Vec<_> = rules
                .programs
                .on(Event::Damage)
                .iter()
                .filter_map(|handler| folder.clone().handler(handler))
                .collect();
            let (usual, table) =
                usual.get_or_insert_with(|| (left.clone(), damage_table(&folder, &left, damage)));
            let plain = rules.formula.is_none() && !rules.harmless && !self.drill;
            if plain
                && *usual == left
                && table.is_some()
                && idle(rules.programs.on(Event::DefendRoll), &folder)
            {
                matchup.busy &= !(bits << 32);
            }
            if !SEQUELS.into_iter().all(|event| idle(rules.programs.on(event), &folder)) {
                matchup.followed |= bits << 32;
            }
        }
        let table = usual.and_then(|(_, table)| table).unwrap_or_default();
        if !changed.is_empty() || table.iter().any(|(_, rules)| !rules.is_empty()) {
            matchup.dealt = table.iter().map(|(dealt, _)| *dealt).collect();
            // A miss is counted first, and with it every hit if there is no table. Then comes each damage.
            let by_damage = table.into_iter().skip(1).map(|(_, rules)| [changed.clone(), rules].concat());
            let changes = [changed.clone()].into_iter().chain(by_damage).collect();
            matchup.tally = *self.tallies.entry(changes).or_insert_with_key(|changes| {
                self.changes.extend_from_slice(changes);
                self.changes.len() - changes.len()
            });
        }
    }
}

/// The bits of the conditions that a calm folder takes to be absent, of those that these rules ask after.
fn conditions_read(rules: &AttackRules, symbols: &Symbols) -> i32 {
    let mut bits = 0;
    for handler in rules.programs.all() {
        walk_exprs(&handler.body, &mut |expr| match expr {
            Expr::Has(_, index) if !symbols.conditions[*index].is_mark => bits |= Condition::bit(*index),
            Expr::Field(_, column) if *column == Column::creature(creature::HELPLESS) => {
                bits |= symbols.condition_bits(|condition| condition.helpless)
            }
            _ => {}
        });
    }
    bits
}

impl Matchup {
    /// Forgets rules that wait only for what cannot happen, such as a miss on a 20. `aac` is the defender's, if
    /// neither it nor the attacker's bonus can change.
    fn drop_impossible_rolls(&mut self, aac: Option<i32>) {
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

fn damage_table(folder: &Folder<'_>, program: &[Handler], range: Option<[i32; 2]>) -> Option<DamageTable> {
    if program.is_empty() {
        return Some(Vec::new());
    }
    let [low, high] = range.filter(|[_, high]| *high <= TABLE_DAMAGE)?;
    let row = |rolled| {
        let mut folder = folder.rolling(rolled);
        match (folder.settle(program)?, folder.known[var::VALUE]) {
            (changed, Known::Value(dealt)) => Some((dealt, changed)),
            _ => None,
        }
    };
    // Row 0 is read for a miss, even of an attack that hits for 0.
    (0..=high).map(|rolled| if rolled < low.max(1) { Some((0, Vec::new())) } else { row(rolled) }).collect()
}

/// The least and the most that an attack usually rolls, and whether that is sure. A bonus that can change is left out.
pub(crate) fn damage_range(folder: &Folder<'_>, damage: &Formula, harmless: bool) -> ([i32; 2], bool) {
    let bonus =
        folder.fixed(&Expr::with_weapon(creature::DAMAGE_BONUS, folder.occasion.slot, item::DAMAGE_BONUS));
    let range = [damage.min, damage.usual_max].map(|end| (end + bonus.unwrap_or(0)).max((!harmless).into()));
    (range, bonus.is_some())
}
