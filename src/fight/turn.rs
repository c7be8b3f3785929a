//! One creature's turn: its tactics, an action, or its attacks.

use super::eval::about;
use super::state::{Next, Turn};
use super::{Dice, Fight, Note, Watcher};
use crate::compile;
use crate::lang::{Event, var};
use crate::limits::ATTACKS_A_ROUND;
use crate::plan::bytecode::Picker;
use crate::plan::layout::{creature, status, world};
use crate::plan::symbols::stream;
use crate::plan::{Action, Tactic};

/// The rule and the site that answer for an action's choice of targets.
fn blame(action: Option<&Action>) -> (usize, usize) {
    let effect = action.and_then(|action| action.effect.as_ref());
    effect.map_or((stream::TACTICS, 0), |effect| {
        (effect.rule, effect.body.first().map_or(0, |first| first.site))
    })
}

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    /// Makes one attack, takes one action or moves on to those who act next. False once the fight is over.
    #[inline(never)]
    pub fn advance(&mut self) -> bool {
        if self.state.turn.swing == 0 {
            let Some(&queued) = self.state.queue.get(self.state.cursor) else {
                return self.next_phase::<true>();
            };
            self.state.cursor += 1;
            let actor = queued.unsigned_abs() as usize;
            self.state.turn = Turn { actor, ..Turn::default() };
            if !self.state.fresh.is_empty() {
                self.withhold_fresh(actor);
            }
            self.open_turn(actor, queued > 0);
        }
        if self.state.turn.swing != 0 {
            self.swing();
        }
        if self.state.turn.swing == 0 && !(self.state.fresh.is_empty() && self.state.lingering.is_empty()) {
            self.linger(self.state.turn.actor);
            self.restore_fresh(self.state.turn.actor);
        }
        true
    }

    #[inline(always)]
    fn swing(&mut self) {
        let turn = &mut self.state.turn;
        let (actor, swing) = (turn.actor, &self.plan.swings[turn.swing]);
        turn.swing = swing.then;
        if turn.repeats > 0 && turn.swing == 0 {
            (turn.swing, turn.repeats) = (turn.routine, turn.repeats - 1);
        }
        self.attack(actor, swing, 0);
        self.wind_up();
    }

    /// A creature's first swing where it now stands.
    pub(super) fn routine(&self, who: usize) -> usize {
        self.profile(who).routines[usize::from(self.get(who, creature::ENGAGED) == 0)]
    }

    /// `set_out` is whether it could act when its phase began, which is all that counts when all act at once.
    #[inline(never)]
    fn open_turn(&mut self, actor: usize, set_out: bool) {
        let at_once = self.at_once();
        if self.fault.is_some()
            || self.is_parley()
            || !(at_once || self.get(actor, creature::STATUS) == status::STANDING)
        {
            return;
        }
        if self.plan.symbols.heeds_turns && self.state.next != Next::Retreated {
            self.end_with_turn(actor);
        }
        let (could, mut variables) = (self.can_act(actor), about(actor, 0, 1));
        let parting = self.state.next == Next::Retreated;
        let goes_on = parting || self.run(self.profile(actor).programs.on(Event::Turn), &mut variables);
        self.wind_up();
        if variables[var::VALUE] > ATTACKS_A_ROUND {
            self.fail_routines(actor);
        }
        let able = self.can_act(actor) || (at_once && !could);
        if !(able && set_out) && self.get(actor, creature::STATUS) == status::STANDING {
            self.note(|| Note::Helpless { who: actor });
        }
        if goes_on
            && !self.is_parley()
            && able
            && set_out
            && variables[var::VALUE] > 0
            && (parting || self.choose(actor))
        {
            let (routine, turn) = (self.routine(actor), &mut self.state.turn);
            (turn.swing, turn.routine) = (routine, routine);
            turn.repeats = variables[var::VALUE] - 1;
        }
        *self.cell(actor, creature::CASTING) = 0;
        self.wind_up();
    }

    #[cold]
    fn fail_routines(&mut self, actor: usize) {
        let program = self.profile(actor).programs.on(Event::Turn);
        if let Some(handler) = program.iter().rfind(|handler| handler.reassigned >> var::VALUE & 1 != 0) {
            self.in_frame(handler.rule, handler.body[0].site, actor, |fight, frame| {
                fight.fail(frame, format!("asks for more than {ATTACKS_A_ROUND} routines in a turn"))
            });
        }
    }

    fn action(&self, who: usize, tactic: &Tactic) -> Option<&'p Action> {
        tactic.action.map(|action| &self.profile(who).actions[action])
    }

    /// Before initiative a caster says what it will do.
    pub(super) fn declare(&mut self, who: usize) {
        (*self.cell(who, creature::DECLARED), *self.cell(who, creature::CASTING)) = (0, 0);
        for (number, tactic) in (1..).zip(&self.profile(who).tactics) {
            let action = self.action(who, tactic);
            if self.can_act(who)
                && !action.is_some_and(|action| action.free)
                && self.is_ready(who, tactic, true)
            {
                *self.cell(who, creature::DECLARED) = number;
                if let Some(spell) = action.filter(|action| action.spell_level > 0) {
                    *self.cell(who, creature::CASTING) = 1;
                    self.note(|| Note::Declares { who, action: &spell.name });
                }
                return;
            }
        }
    }

    /// Whether, as things stand, a creature would spend its turn shooting from outside melee.
    pub(super) fn would_shoot(&mut self, who: usize) -> bool {
        if self.get(who, creature::ENGAGED) != 0
            || self.routine(who) == 0
            || self.get(who, creature::CASTING) != 0
        {
            return false;
        }
        let chosen = self.profile(who).tactics.iter().find(|tactic| {
            self.action(who, tactic).is_none_or(|action| !action.free && action.spell_level == 0)
                && self.is_ready(who, tactic, true)
        });
        chosen.is_none_or(|tactic| tactic.action.is_none())
    }

    /// Goes down the priority list. Says whether the creature attacks.
    fn choose(&mut self, who: usize) -> bool {
        let declared = std::mem::take(self.cell(who, creature::DECLARED));
        for (number, tactic) in (1..).zip(&self.profile(who).tactics) {
            let action = self.action(who, tactic);
            let free = action.is_some_and(|action| action.free);
            if let (true, -1, Some(spell)) = (number == declared, self.get(who, creature::CASTING), action) {
                self.use_up(who, spell, true);
                self.note(|| Note::Spoiled { who, action: &spell.name });
                return false;
            }
            // A spell must have been declared. One who finds the declared deed impossible goes on down the list.
            let open = free
                || number == declared
                || (number > declared && action.is_none_or(|action| action.spell_level == 0));
            if open && self.is_ready(who, tactic, number != declared) {
                let Some(action) = action else {
                    self.state.turn.tactic = number as usize;
                    return true;
                };
                self.take(who, tactic, action);
                // A free action can be the end of the one who takes it.
                if !free || self.is_parley() || !(self.can_act(who) || self.at_once()) {
                    return false;
                }
            }
        }
        true
    }

    /// Whether a tactic can be followed, and if `weigh` whether it should be. Leaves those eligible in `targets`.
    pub(super) fn is_ready(&mut self, who: usize, tactic: &'p Tactic, weigh: bool) -> bool {
        self.is_wanted(who, tactic, weigh) && self.is_allowed(who, tactic, true)
    }

    /// Asks the rules. `fighting` is false before a fight and between two.
    pub(super) fn is_allowed(&mut self, who: usize, tactic: &'p Tactic, fighting: bool) -> bool {
        self.action(who, tactic).is_none_or(|action| {
            action.programs.on(Event::Consider).is_empty()
                || self.run(action.programs.on(Event::Consider), &mut about(who, 0, fighting.into()))
        })
    }

    /// As `is_ready`, without asking the rules.
    pub(super) fn is_wanted(&mut self, who: usize, tactic: &'p Tactic, weigh: bool) -> bool {
        let action = self.action(who, tactic);
        let spent = |column: Option<usize>| column.is_some_and(|column| self.get(who, column) <= 0);
        if action.is_some_and(|action| spent(action.uses) || spent(action.slots))
            || tactic.requires.as_ref().is_some_and(|requires| self.ask(requires, who) == 0)
        {
            return false;
        }
        let is_worth =
            |fight: &mut Self| !weigh || tactic.when.as_ref().is_none_or(|when| fight.ask(when, who) != 0);
        if tactic.weighs_first && !is_worth(self) {
            return false;
        }
        self.targets.clear();
        // An attack that is not choosy needs no list of its targets.
        if action.is_none() && tactic.filter.is_none() && tactic.when.is_none() {
            return !self.state.sides[1 - self.side(who)].standing.is_empty();
        }
        if let Some([eligible, _]) = self.pickers(tactic, action) {
            self.aim(who, eligible, action);
            if let Some(filter) = &tactic.filter {
                let mut targets = std::mem::take(&mut self.targets);
                targets.retain(|target| self.ask_of(filter, who, *target as usize) != 0);
                self.targets = targets;
            }
            if self.targets.is_empty() {
                return false;
            }
        }
        tactic.weighs_first || is_worth(self)
    }

    #[inline(always)]
    fn pickers(&self, tactic: &'p Tactic, action: Option<&Action>) -> Option<&'p [Picker; 2]> {
        let (eligible, chosen) = tactic.targets.as_ref()?;
        let compile = |selection| compile::selection(self.plan, blame(action).1, selection);
        Some(tactic.pickers.0.get_or_init(|| Box::new([eligible, chosen].map(compile))))
    }

    fn aim(&mut self, who: usize, picker: &'p Picker, action: Option<&Action>) {
        let (rule, site) = blame(action);
        let members = self.in_frame(rule, site, who, |fight, frame| fight.select(picker, frame));
        self.targets.clear();
        self.targets.extend(self.picked[members.clone()].iter().map(|(_, target)| *target as i32));
        self.picked.truncate(members.start);
    }

    /// Takes an action that `is_ready` has just passed.
    pub(super) fn take(&mut self, who: usize, tactic: &'p Tactic, action: &'p Action) {
        self.note(|| Note::Acts { who, action: &action.name, spell: action.spell_level > 0 });
        let mut variables = about(who, 0, 1);
        let goes_on = self.run(action.programs.on(Event::Action), &mut variables);
        self.use_up(who, action, variables[var::VALUE] != 0);
        if let Some(effect) = action.effect.as_ref().filter(|_| goes_on) {
            if let Some([_, chosen @ Picker { narrows: true, .. }]) = self.pickers(tactic, Some(action)) {
                self.aim(who, chosen, Some(action));
            }
            // The harm that an action does at once is no sign that more will follow.
            let suffers = *self.world(world::SUFFERS);
            self.handle(effect, &mut about(who, 0, 0));
            *self.world(world::SUFFERS) = suffers;
        }
        self.wind_up();
        self.note(|| Note::AttackOver);
    }

    fn use_up(&mut self, who: usize, action: &Action, spent: bool) {
        [action.uses.filter(|_| spent), action.slots]
            .into_iter()
            .flatten()
            .for_each(|column| *self.cell(who, column) -= 1);
    }
}
