//! The one engine. It knows the procedure of a fight and no house rule.
//!
//! It is generic over where the dice come from and over who watches. Its state is flat integers,
//! kept apart from the ledger of what happened, and it advances one attack or action at a time.

mod attack;
mod blows;
mod condition;
mod dice;
mod downtime;
mod effect;
mod eval;
mod execute;
mod fates;
mod field;
mod hopeless;
mod initiative;
mod ledger;
pub(crate) mod line;
#[cfg(test)]
mod mirror_tests;
mod morale;
mod muster;
mod quiet;
mod ranks;
mod reinforcements;
mod round;
mod script;
mod selection;
mod series;
mod site;
mod state;
mod strike;
mod survivors;
mod tactics;
mod targeting;
#[cfg(test)]
mod tests;
mod tie;
mod trap;
mod turn;
mod watch;
mod wound;

pub(crate) use dice::{Dice, Random};
pub(crate) use ledger::{FOLLOWED, Ledger, Life, LifeLength};
pub(crate) use script::Script;
pub(crate) use site::{RoomScore, SiteNote};
pub(crate) use state::{Fresh, HeldBlow, Lingering, Next, State, Turn, Waiting};
pub(crate) use watch::{Nobody, Note, Watcher};

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::input::Error;
use crate::limits;
use crate::plan::detail::{BLOWS, GEAR, ROUNDS, RULES};
use crate::plan::layout::{creature, head, status, world};
use crate::plan::{Plan, Profile, Swing};

pub(crate) struct Fight<'p, D, W> {
    plan: &'p Plan,
    pub state: State,
    pub ledger: Ledger,
    pub dice: D,
    pub watcher: W,
    /// Set once a rule has gone wrong. The fight then winds down, and must not be counted.
    pub fault: Option<Fault>,
    /// The span of the records of the monsters that can be in this fight. The others are as they started.
    met: std::ops::Range<usize>,
    /// The side of the first in the queue. It is only a guess, which spares waiting for that record to be read.
    leading_side: usize,
    /// A rule has changed something since the last attack or action was wound up.
    stirred: bool,
    /// How many handlers are running, one within another.
    depth: u32,
    /// The members of the selections being worked through, each with its sorting key.
    picked: Vec<(i32, usize)>,
    /// The targets of the action being weighed or taken.
    targets: Vec<i32>,
    weakest: targeting::Weakest,
    /// Extra attacks to make once the present attack or action is over.
    strikes: std::collections::VecDeque<strike::Strike<'p>>,
    /// The last attack for which rules ran, and whether it has spread from another.
    swing: Option<&'p Swing>,
    has_spread: bool,
    /// For each creature, the last handler run that tried to affect it, and whether it could.
    reached: Vec<(u64, bool)>,
    /// Counts the steps of all programs, and so tells one run of a handler from another.
    steps: u64,
    /// The count when the outermost handler or question began.
    steps_before: u64,
    /// The count at which to look again at the limit on steps, and at `stop`.
    next_check: u64,
    stop: &'p AtomicBool,
    /// The last creature that a rule knocked out or put to flight.
    spared: usize,
    /// Each creature as it was made, where there is a series or gear can be made as new.
    made: Vec<i32>,
    /// In a series, the party's records as the present fight began.
    before: Vec<i32>,
}

/// A number that passed the limit, or a rule that divided by zero or set itself off without end.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    /// The rule and its site, unless it is the procedure's own doing.
    culprit: Option<(usize, usize)>,
    what: String,
}

impl Fault {
    pub fn to_error(&self, plan: &Plan) -> Error {
        let Some((rule, site)) = self.culprit else { return Error::input(&self.what) };
        let name = &plan.symbols.rules[rule].name;
        let whose =
            if name.starts_with('[') { "this expression".to_owned() } else { format!("the rule `{name}`") };
        plan.symbols.sites[site].error(format!("{whose} {}", self.what))
    }
}

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    pub fn new(plan: &'p Plan, dice: D, watcher: W) -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self {
            plan,
            state: State::new(plan),
            ledger: Ledger::new(plan),
            dice,
            watcher,
            fault: None,
            met: plan.always_met.clone(),
            leading_side: 0,
            stirred: false,
            depth: 0,
            picked: Vec::new(),
            targets: Vec::new(),
            weakest: Default::default(),
            strikes: Default::default(),
            swing: None,
            has_spread: false,
            reached: vec![(0, true); plan.creatures() + 1],
            steps: 0,
            steps_before: 0,
            next_check: 0,
            stop: &NEVER,
            spared: 0,
            made: if plan.series.is_some() || plan.symbols.ruins { plan.start.clone() } else { Vec::new() },
            before: Vec::new(),
        }
    }

    /// Once `stop` is set, it soon winds down as after a fault.
    pub fn stopped_by(self, stop: &'p AtomicBool) -> Self {
        Self { stop, ..self }
    }

    /// Says whether it has been stopped.
    #[inline(always)]
    pub fn heed_stop(&mut self) -> bool {
        self.stop.load(Relaxed) && self.give_up()
    }

    #[cold]
    fn give_up(&mut self) -> bool {
        self.fail_procedure("the fight was stopped".to_owned());
        true
    }

    /// Runs one trial: a fight, or a whole series.
    #[inline]
    pub fn trial(&mut self) {
        match &self.plan.series {
            Some(series) => self.series(series),
            None => {
                self.set_up();
                self.fight_on();
                self.close_trial();
            }
        }
        self.ledger.settle(self.plan);
    }

    #[inline(always)]
    fn fight_on(&mut self) {
        match if W::WATCHING { GEAR } else { self.plan.detail } {
            BLOWS => self.fight_through::<BLOWS>(),
            RULES => self.fight_through::<RULES>(),
            ROUNDS => self.fight_through::<ROUNDS>(),
            _ => self.fight_through::<GEAR>(),
        }
    }

    #[inline(never)]
    fn fight_through<const DETAIL: u8>(&mut self) {
        while !self.heed_stop() {
            if !W::WATCHING && self.is_between_plain_turns::<DETAIL>() {
                self.take_plain_turns::<DETAIL>();
            }
            let done = self.state.turn.swing == 0 && self.state.cursor == self.state.queue.len();
            if !(if done { self.next_phase::<DETAIL>() } else { self.advance() }) {
                return;
            }
        }
    }

    /// The value of one of the user's measures for the trial just ended.
    pub fn measure(&mut self, index: usize) -> i32 {
        self.ask(&self.plan.metrics[index], 0)
    }

    #[inline(always)]
    fn get(&self, record: usize, column: usize) -> i32 {
        self.state.cells[record + column]
    }

    #[inline(always)]
    fn cell(&mut self, record: usize, column: usize) -> &mut i32 {
        &mut self.state.cells[record + column]
    }

    #[inline(always)]
    fn world(&mut self, column: usize) -> &mut i32 {
        self.cell(self.plan.layout.world, column)
    }

    /// A total that the procedure keeps. The run stops if it passes the limit, since a figure cut short would be wrong.
    fn within_limit(&mut self, total: i64, what: &str) -> i32 {
        if total.abs() > i64::from(limits::NUMBER) {
            return self.fail_limit(total, what);
        }
        total as i32
    }

    #[cold]
    fn fail_limit(&mut self, total: i64, what: &str) -> i32 {
        self.fail_procedure(format!("{what} would be {total}, which is past the limit of {}", limits::NUMBER))
    }

    #[cold]
    fn fail_procedure(&mut self, what: String) -> i32 {
        self.fault.get_or_insert(Fault { culprit: None, what });
        self.stirred = true;
        0
    }

    fn is_parley(&self) -> bool {
        self.get(self.plan.layout.world, world::PARLEY) != 0
    }

    fn at_once(&self) -> bool {
        self.get(self.plan.layout.world, world::SIMULTANEOUS) != 0
    }

    #[inline(always)]
    fn profile(&self, who: usize) -> &'p Profile {
        &self.plan.profiles[self.get(who, creature::PROFILE) as usize]
    }

    /// The side that a creature now fights for.
    #[inline(always)]
    fn side(&self, who: usize) -> usize {
        usize::from(self.get(who, creature::SIDE) == 2)
    }

    /// Alive and still on the field, standing or not.
    fn is_present(&self, who: usize) -> bool {
        (status::STANDING..=status::UNCONSCIOUS).contains(&self.get(who, creature::STATUS))
    }

    fn can_act(&self, who: usize) -> bool {
        let record = head(&self.state.cells, who);
        record[creature::STATUS] == status::STANDING && record[creature::HELPLESS] == 0
    }

    #[inline(always)]
    fn note(&mut self, note: impl FnOnce() -> Note<'p>) {
        if W::WATCHING && self.fault.is_none() && !self.dice.is_spent() {
            self.watcher.note(note(), &self.state.cells);
        }
    }
}
