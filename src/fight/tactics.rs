//! Going down a creature's tactics, and taking the action that one leads to.

use super::eval::about;
use super::{Dice, Fight, Note, Watcher};
use crate::compile;
use crate::lang::{Event, var};
use crate::plan::bytecode::Picker;
use crate::plan::layout::{creature, head_mut, world};
use crate::plan::symbols::stream;
use crate::plan::{Action, Tactic};

/// What is asked of a tactic.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Asking {
    /// Whether it can be followed, and whether it also should be. Both leave those eligible in `targets`.
    Possible,
    Worthwhile,
    /// The second, by one who will not follow it yet.
    Planned,
}

/// The rule and the site that answer for an action's choice of targets.
fn blame(action: Option<&Action>) -> (usize, usize) {
    let effect = action.and_then(|action| action.effect.as_ref());
    effect.map_or((stream::TACTICS, 0), |effect| {
        (effect.rule, effect.body.first().map_or(0, |first| first.site))
    })
}

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    fn action(&self, who: usize, tactic: &Tactic) -> Option<&'p Action> {
        tactic.action.map(|action| &self.profile(who).actions[action])
    }

    /// Before initiative a caster says what it will do.
    pub(super) fn declare(&mut self, who: usize) {
        let record = head_mut(&mut self.state.cells, who);
        (record[creature::DECLARED], record[creature::CASTING]) = (0, 0);
        for (number, tactic) in (1..).zip(&self.profile(who).tactics) {
            if !tactic.is_free
                && self.has_stock(who, tactic)
                && self.can_act(who)
                && self.is_ready(who, tactic, Asking::Planned)
            {
                *self.cell(who, creature::DECLARED) = number;
                if let Some(spell) = self.action(who, tactic).filter(|_| tactic.is_spell) {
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
            !tactic.is_free && !tactic.is_spell && self.is_ready(who, tactic, Asking::Planned)
        });
        chosen.is_none_or(|tactic| tactic.action.is_none())
    }

    /// Goes down the priority list. Says whether the creature attacks.
    pub(super) fn choose(&mut self, who: usize) -> bool {
        let declared = std::mem::take(self.cell(who, creature::DECLARED));
        for (number, tactic) in (1..).zip(&self.profile(who).tactics) {
            if number == declared
                && self.get(who, creature::CASTING) == -1
                && let Some(spell) = self.action(who, tactic)
            {
                self.use_up(who, spell, true);
                self.note(|| Note::Spoiled { who, action: &spell.name });
                return false;
            }
            // A spell must have been declared. One who finds the declared deed impossible goes on down the list.
            let open = tactic.is_free || number == declared || (number > declared && !tactic.is_spell);
            let asking = if number == declared { Asking::Possible } else { Asking::Worthwhile };
            if open && self.is_ready(who, tactic, asking) {
                let Some(action) = self.action(who, tactic) else {
                    self.state.turn.tactic = number as usize;
                    return true;
                };
                self.take(who, tactic, action);
                // A free action can be the end of the one who takes it.
                if !tactic.is_free || self.is_parley() || !(self.can_act(who) || self.at_once()) {
                    return false;
                }
            }
        }
        true
    }

    #[inline(always)]
    pub(super) fn is_ready(&mut self, who: usize, tactic: &'p Tactic, asking: Asking) -> bool {
        self.is_wanted(who, tactic, asking) && self.is_allowed(who, tactic, true)
    }

    /// Asks the rules. `fighting` is false before a fight and between two.
    pub(super) fn is_allowed(&mut self, who: usize, tactic: &'p Tactic, fighting: bool) -> bool {
        self.action(who, tactic).is_none_or(|action| {
            action.programs.on(Event::Consider).is_empty()
                || self.run(action.programs.on(Event::Consider), &mut about(who, 0, fighting.into()))
        })
    }

    /// As `is_ready`, without asking the rules.
    #[inline(always)]
    pub(super) fn is_wanted(&mut self, who: usize, tactic: &'p Tactic, asking: Asking) -> bool {
        self.has_stock(who, tactic) && self.passes_its_tests(who, tactic, asking)
    }

    #[inline(always)]
    fn has_stock(&self, who: usize, tactic: &Tactic) -> bool {
        tactic.stock.iter().all(|column| self.get(who, *column) > 0)
    }

    #[inline(never)]
    fn passes_its_tests(&mut self, who: usize, tactic: &'p Tactic, asking: Asking) -> bool {
        if tactic.requires.as_ref().is_some_and(|requires| self.ask(requires, who) == 0) {
            return false;
        }
        let when = tactic.when.as_ref().filter(|_| asking != Asking::Possible);
        let is_worth = |fight: &mut Self| when.is_none_or(|when| fight.ask(when, who) != 0);
        if tactic.weighs_first && !is_worth(self) {
            return false;
        }
        let action = self.action(who, tactic);
        self.targets.clear();
        // An attack that is not choosy needs no list of its targets.
        if action.is_none() && tactic.filter.is_none() && tactic.when.is_none() {
            return !self.state.sides[1 - self.side(who)].standing.is_empty();
        }
        if let Some([eligible, _]) = self.pickers(tactic, action) {
            if asking == Asking::Planned && !tactic.needs_list {
                let (rule, site) = blame(action);
                return self.in_frame(rule, site, who, |fight, frame| fight.count_plain(eligible, 1, frame))
                    != 0;
            }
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
