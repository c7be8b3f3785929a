//! What rules can do to creatures and items.

use super::eval::{Frame, about, under};
use super::ledger::{self, LifeLength};
use super::strike::Strike;
use super::{Dice, Fight, Note, Watcher};
use crate::lang::ast::Op;
use crate::lang::{Event, Roll, var};
use crate::limits;
use crate::load::Owner;
use crate::plan::code::{Effect, Report};
use crate::plan::layout::{Column, creature, item, side, slot, status, world};
use crate::plan::symbols::cause;
use crate::plan::{Action, Exposure};

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    /// Says whether anything changed.
    #[inline(never)]
    pub(super) fn effect(&mut self, effect: Effect, subject: i32, other: i32, frame: &mut Frame<'_>) -> bool {
        let who = subject as usize;
        self.stirred = true;
        let harms = matches!(
            effect,
            Effect::Hurt { .. }
                | Effect::Kill
                | Effect::KnockOut
                | Effect::Flee
                | Effect::Escape
                | Effect::SwitchSides
        );
        let cause = self.plan.symbols.rules[frame.rule].cause;
        let (rule, site) = (frame.rule, frame.site);
        let strike = |attacker, target| Strike { attacker, target, attack: None, spread: None, rule, site };
        match effect {
            Effect::Tag { bit } => frame.variables[var::TAGS] |= bit,
            Effect::RollUnder => {
                (frame.variables[var::ROLLS_UNDER], frame.variables[var::UNDER]) = (1, subject)
            }
            Effect::Parley => return std::mem::replace(self.world(world::PARLEY), 1) == 0,
            Effect::Summon { kind } => return self.summon(kind, subject, other, frame),
            Effect::Ruin => return self.ruin(who, frame),
            Effect::Renew => return self.renew(who, frame),
            Effect::Prepare { .. } | Effect::Give { .. } | Effect::Learn { .. } | Effect::Forget => {
                return self.study(effect, who, other, frame);
            }
            Effect::Remove { condition } => return self.remove(who, condition),
            _ if !(self.is_present(who) || (self.at_once() && matches!(effect, Effect::Strike { .. }))) => {
                return false;
            }
            Effect::Strike { attack } => {
                self.strikes.push_back(Strike { attack, ..strike(who, other as usize) })
            }
            Effect::AlsoAttack if self.has_spread => return false,
            Effect::AlsoAttack => {
                self.strikes.push_back(Strike { spread: self.swing, ..strike(frame.me, who) })
            }
            Effect::LandBlow => return self.land_blow(who, other, frame),
            _ if (harms && self.plan.combat.drill) || !self.reaches(who, frame) => return false,
            Effect::Hurt { threat } => return self.hurt(who, other, threat, frame),
            Effect::Heal => return self.heal(who, other, frame.actor),
            Effect::Kill => self.die(who, frame.actor, cause),
            Effect::KnockOut | Effect::Flee | Effect::Escape => {
                self.spared = who;
                if effect == Effect::Escape && self.get(who, creature::HOME) == self.get(who, creature::SIDE)
                {
                    *self.cell(self.plan.layout.side(self.side(who)), side::ESCAPED) = 1;
                }
                let status = if effect == Effect::KnockOut { status::UNCONSCIOUS } else { status::FLED };
                // A rule that spares one at 0 hit points is not what felled it.
                let cause = if self.get(who, creature::HP) > 0 { cause } else { cause::DAMAGE };
                return self.set_status(who, status, cause);
            }
            Effect::SwitchSides => self.switch_sides(who, cause),
            Effect::Apply { condition, timed } => {
                return self.apply(who, condition, timed.then_some(other), frame.actor, cause);
            }
            Effect::Interrupt if self.get(who, creature::CASTING) == 1 => {
                *self.cell(who, creature::CASTING) = -1
            }
            Effect::Interrupt => return false,
        }
        true
    }

    pub(super) fn exposure(&self, who: usize, threat: usize) -> &'p Exposure {
        &self.plan.exposures[threat][self.get(who, creature::PROFILE) as usize]
    }

    /// Whether a rule's effects get through to a creature. It is asked once for each run of a handler.
    fn reaches(&mut self, who: usize, frame: &Frame<'_>) -> bool {
        let program = self.exposure(who, frame.threat).programs.on(Event::Affected);
        if program.is_empty() || who == frame.actor || frame.serial == 0 {
            return true;
        }
        let index = self.get(who, creature::INDEX) as usize;
        if self.reached[index].0 != frame.serial {
            self.reached[index] = (frame.serial, self.run(program, &mut about(who, frame.actor, 0)));
        }
        self.reached[index].1
    }

    /// One whom the rule cannot reach has nothing to fear.
    pub(super) fn saves(&mut self, who: usize, bonus: i32, threat: usize, frame: &Frame<'_>) -> bool {
        if !self.is_present(who) || !self.reaches(who, frame) {
            return true;
        }
        let (exposure, mut variables) = (self.exposure(who, threat), about(who, frame.actor, bonus));
        self.run(exposure.programs.on(Event::Save), &mut variables);
        let (needs, bonus) = (self.get(who, creature::SAVE) + exposure.save_shift, variables[var::VALUE]);
        let on_roll = exposure.programs.on(Event::SaveRoll);
        let roll = match on_roll {
            [] => self.dice.save(frame.rule, needs - bonus),
            _ => self.dice.roll(frame.rule, Roll::plain(1, 20)),
        };
        (variables[var::ROLL], variables[var::SECOND_VALUE]) = (roll, needs);
        variables[var::HIT] = (roll + bonus >= needs).into();
        self.run(on_roll, &mut variables);
        let (saved, under) = (variables[var::HIT] != 0, under(&variables));
        self.note(|| Note::Save { who, rule: frame.rule, roll, bonus, needs, under, saved });
        saved
    }

    /// Adds to a counter of a creature or item, as `store` would.
    #[inline(always)]
    pub(super) fn count(
        &mut self,
        at: usize,
        column: Column,
        amount: i32,
        report: Report,
        frame: &mut Frame<'_>,
    ) {
        let old = self.get(at, column.index);
        // A record's first cell is its profile or kind, which is 0 for nobody and for no item.
        if self.get(at, 0) == 0 || old > limits::NUMBER - amount || W::WATCHING {
            let value = self.operate(Op::Add, old, amount, frame);
            return self.store(at, column, value, report, frame);
        }
        *self.cell(at, column.index) = old + amount;
        self.state.stored = true;
        if let Report::Counter(counter) = report {
            self.ledger.counters[counter] += amount as u64;
            frame.changed = true;
        }
    }

    #[inline(never)]
    pub(super) fn store(
        &mut self,
        at: usize,
        column: Column,
        mut value: i32,
        report: Report,
        frame: &mut Frame<'_>,
    ) {
        let (layout, old) = (self.plan.layout, self.get(at, column.index));
        let is_hp = column == Column::creature(creature::HP);
        let exists = match column.owner {
            Owner::Creature if is_hp || column.index == creature::MAX_HP => {
                self.is_present(at) && !(self.plan.combat.drill && value < old)
            }
            Owner::Creature => at >= layout.stride,
            Owner::Item => self.get(at, item::KIND) != 0,
            Owner::Side => true,
        };
        if is_hp {
            value = value.min(self.get(at, creature::MAX_HP));
        }
        if !exists || value == old || self.fault.is_some() {
            return;
        }
        match column.owner {
            Owner::Item => layout.set_item(&mut self.state.cells, at, column.index, value),
            _ => *self.cell(at, column.index) = value,
        }
        (self.stirred, self.state.stored) = (true, true);
        if column == Column::creature(creature::LIFESPAN) {
            *self.world(world::TIMED) = 1;
        }
        // What a counter starts at is no rise.
        if let Report::Counter(counter) = report
            && frame.event != Some(Event::Create)
        {
            self.ledger.counters[counter] += (value - old).max(0) as u64;
        }
        if report != Report::Hidden {
            frame.changed = true;
            self.note(|| Note::Stored { rule: frame.rule, at, column, old });
        }
        if is_hp || column == Column::creature(creature::MAX_HP) {
            let hp = self.get(at, creature::HP).min(self.get(at, creature::MAX_HP));
            let lost = if is_hp { value < old } else { hp < self.get(at, creature::HP) };
            *self.cell(at, creature::HP) = hp;
            self.weakest.note(at, &self.state.cells);
            match (lost, hp > 0) {
                (true, false) => {
                    self.fall(at, frame.actor, old - value, self.plan.symbols.rules[frame.rule].cause)
                }
                (false, true) if is_hp => self.wake(at),
                _ => {}
            }
        }
    }

    fn ruin(&mut self, at: usize, frame: &Frame<'_>) -> bool {
        if self.get(at, item::INTACT) == 0 {
            return false;
        }
        let layout = self.plan.layout;
        let (bearer, place) = (layout.bearer(at), layout.slot_of(at));
        *self.cell(at, item::INTACT) = 0;
        layout.set_item(&mut self.state.cells, at, item::BONUS, 0);
        self.draw_weapon(bearer);
        if place <= slot::FIRST_WEAPON {
            let fights = LifeLength {
                reached: *self.world(world::FIGHT) as u32,
                outlived: *self.world(world::RESTING) != 0,
            };
            self.record(bearer).close(
                if place == slot::FIRST_WEAPON { ledger::WEAPON } else { place },
                true,
                fights,
            );
        }
        self.note(|| Note::Item { item: at, rule: frame.rule, ruined: true });
        true
    }

    /// Makes an item as it was when new.
    fn renew(&mut self, at: usize, frame: &Frame<'_>) -> bool {
        let layout = self.plan.layout;
        let mut changed = false;
        for column in 0..layout.item_columns {
            let new = self.made[at + column];
            changed |= self.get(at, column) != new;
            layout.set_item(&mut self.state.cells, at, column, new);
        }
        if changed {
            self.state.stored = true;
            self.draw_weapon(layout.bearer(at));
            self.note(|| Note::Item { item: at, rule: frame.rule, ruined: false });
        }
        changed
    }

    fn draw_weapon(&mut self, bearer: usize) {
        let layout = self.plan.layout;
        let intact = (slot::FIRST_WEAPON..layout.slots)
            .find(|slot| self.get(bearer + layout.slot(*slot), item::INTACT) != 0);
        *self.cell(bearer, creature::WEAPON) = layout.slot(intact.unwrap_or(slot::BARE)) as i32;
    }

    /// Changes which spells a caster has ready. `number` is the level to learn, or the rule to give.
    fn study(&mut self, effect: Effect, who: usize, number: i32, frame: &Frame<'_>) -> bool {
        let spells = self.profile(who).actions.iter().filter(|action| action.spell_level > 0);
        let columns = |action: &Action| [action.uses, action.slots].into_iter().flatten();
        let gained = match effect {
            Effect::Prepare { spell } => {
                spells.clone().find(|action| action.listed_as == self.plan.symbols.sayings[spell])
            }
            Effect::Give { scroll } => self.profile(who).actions.iter().find(|action| {
                action.rule == number as usize && if scroll { action.scroll } else { action.spell_level > 0 }
            }),
            Effect::Learn { choice } => {
                let cells = &self.state.cells;
                let mut unknown = spells.filter(|action| {
                    action.spell_level == number && action.uses.is_some_and(|uses| cells[who + uses] == 0)
                });
                let name = choice.map(|spell| &self.plan.symbols.sayings[spell]);
                let chosen = unknown.clone().find(|action| Some(&action.listed_as) == name);
                match unknown.clone().count() as i32 {
                    _ if chosen.is_some() => chosen,
                    0 => None,
                    choices => unknown.nth(self.dice.roll(frame.rule, Roll::plain(1, choices)) as usize - 1),
                }
            }
            _ => {
                // One who is remade at a new level keeps the spells that it had come to know.
                let remade = *self.world(world::REMADE) != 0;
                let mut forget = |at: usize| {
                    let kept = if remade { self.made[at] } else { 0 };
                    std::mem::replace(&mut self.state.cells[at], kept) != kept
                };
                return spells.flat_map(columns).fold(false, |any, column| forget(who + column) | any);
            }
        };
        for column in gained.into_iter().flat_map(columns) {
            *self.cell(who, column) += 1;
            if frame.event == Some(Event::Level) {
                self.made[who + column] += 1;
            }
        }
        gained.is_some()
    }

    fn summon(&mut self, kind: usize, number: i32, lifespan: i32, frame: &Frame<'_>) -> bool {
        let (summoner, layout) = (frame.actor, self.plan.layout);
        let home = self.profile(summoner).side;
        let entry = self.plan.entries.iter().find(|entry| entry.summons == Some(kind) && entry.side == home);
        let mut places =
            entry.map_or(0..0, |entry| entry.members.clone()).map(|index| layout.creature(index));
        for _ in 0..if lifespan == 0 { 0 } else { number } {
            let Some(who) = places.find(|who| self.get(*who, creature::STATUS) == status::ABSENT) else {
                self.fail(frame, "summons more in one fight than the `count` under its `summons`".to_owned());
                return false;
            };
            *self.cell(who, creature::SIDE) = self.get(summoner, creature::SIDE);
            *self.cell(who, creature::SUMMONER) = summoner as i32;
            *self.cell(who, creature::LIFESPAN) =
                if lifespan > 0 { lifespan + i32::from(self.has_acted(who)) } else { -1 };
            *self.world(world::TIMED) = 1;
            self.arrive(who);
            self.note(|| Note::Joins { who });
            self.fire(Event::FightStart, who, 0, 0);
            self.fire(Event::Summon, summoner, who, 0);
        }
        number > 0 && lifespan != 0
    }
}
