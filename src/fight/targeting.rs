//! Whom an attack picks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::line::Line;
use super::state::Reach;
use super::{Dice, Fight, Watcher};
use crate::lang::var;
use crate::load::Targeting;
use crate::plan::Swing;
use crate::plan::code::Question;
use crate::plan::layout::{creature, status, world};

/// Among more foes than this, looking at each for every attack would make a battle's cost the square of its size.
const FEW: usize = 16;

/// One side's members by hit points, for each `Reach`. An entry is passed over once it is out of date.
#[derive(Default)]
pub(super) struct Weakest {
    side: Option<usize>,
    heaps: [BinaryHeap<Reverse<(i32, usize)>>; 2],
}

impl Weakest {
    /// For when hit points, ranks or the attacks made in a round may have changed unnoted.
    #[inline(always)]
    pub fn forget(&mut self) {
        self.side = None;
    }

    /// For one whose hit points have changed, or who has joined the line.
    #[inline(always)]
    pub fn note(&mut self, who: usize, cells: &[i32]) {
        if self.side.is_some() {
            self.heaps.iter_mut().for_each(|heap| heap.push(Reverse((cells[who + creature::HP], who))));
        }
    }
}

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    pub(super) fn take_aim(&mut self, target: usize) -> usize {
        if !self.is_present(target) {
            return 0;
        }
        self.dice.attack();
        target
    }

    /// 0 if there is nobody to attack.
    #[inline(always)]
    pub(super) fn pick_target(&mut self, attacker: usize, swing: &Swing) -> usize {
        let (turn, foes) = (self.state.turn, 1 - self.side(attacker));
        let reach = if swing.front_only { Reach::Front } else { Reach::All };
        let tactic = turn.tactic.checked_sub(1).filter(|_| turn.actor == attacker);
        let filter = tactic.and_then(|tactic| self.profile(attacker).tactics[tactic].filter.as_ref());
        let crowded = self.get(self.plan.layout.world, world::CROWDED) != 0;
        let is_any = |fight: &Self| {
            !swing.choosy || fight.can_harm_all(attacker, swing, fight.state.sides[foes].within(reach))
        };
        if swing.targeting == Targeting::Random && filter.is_none() && !crowded && is_any(self) {
            return self.state.sides[foes]
                .within(reach)
                .pick(&self.state.cells, &mut self.dice)
                .map_or(0, |(_, foe)| foe);
        }
        if filter.is_none()
            && !swing.choosy
            && self.state.sides[foes].within(reach).count() > FEW
            && let Some(target) = self.pick_among_many(attacker, swing, reach, crowded)
        {
            return self.take_aim(target);
        }
        let (start, cells) = (self.picked.len(), &self.state.cells);
        let open =
            |foe: &usize| self.plan.attack_limit.is_none_or(|limit| cells[foe + creature::ATTACKED] < limit);
        let foes = self.state.sides[foes].within(reach).members();
        self.picked.extend(foes.filter(open).map(|foe| (cells[foe + creature::HP], foe)));
        self.choose_target(attacker, swing, filter, start)
    }

    /// Whether that is sure at a glance. A line with gaps is not glanced at, since it finds a foe with other dice.
    #[inline(never)]
    fn can_harm_all(&self, attacker: usize, swing: &Swing, foes: &Line) -> bool {
        let is_open =
            |foe| self.matchup(attacker, swing, foe).rules.as_ref().is_none_or(|it| it.futile.is_none());
        foes.count() == foes.len() && foes.members().all(is_open)
    }

    /// The target, where it can be found without a look at every foe.
    #[inline(never)]
    fn pick_among_many(
        &mut self,
        attacker: usize,
        swing: &Swing,
        reach: Reach,
        crowded: bool,
    ) -> Option<usize> {
        let (foes, cells) = (1 - self.side(attacker), &self.state.cells);
        let is_open = |foe: &usize| {
            cells[foe + creature::STATUS] == status::STANDING
                && cells[foe + creature::SIDE] == foes as i32 + 1
                && (!swing.front_only || cells[foe + creature::ENGAGED] != 0)
                && self
                    .plan
                    .attack_limit
                    .is_none_or(|limit| !crowded || cells[foe + creature::ATTACKED] < limit)
        };
        let side = &self.state.sides[foes];
        match swing.targeting {
            Targeting::First => side.within(reach).members().find(is_open),
            Targeting::Sticky => Some(cells[attacker + creature::TARGET] as usize).filter(is_open),
            Targeting::Weakest => {
                if self.weakest.side.replace(foes) != Some(foes) {
                    let by_hp = |foe| Reverse((cells[foe + creature::HP], foe));
                    self.weakest.heaps = [Reach::All, Reach::Front]
                        .map(|reach| side.within(reach).members().map(by_hp).collect());
                }
                let heap = &mut self.weakest.heaps[reach as usize];
                while heap
                    .peek()
                    .is_some_and(|Reverse((hp, foe))| *hp != cells[foe + creature::HP] || !is_open(foe))
                {
                    heap.pop();
                }
                Some(heap.peek().map_or(0, |Reverse((_, foe))| *foe))
            }
            _ => None,
        }
    }

    /// Chooses among those in `picked` from `start` on.
    #[inline(never)]
    fn choose_target(
        &mut self,
        attacker: usize,
        swing: &Swing,
        filter: Option<&'p Question>,
        start: usize,
    ) -> usize {
        if let Some(filter) = filter {
            self.prefer(start, |fight, foe| fight.ask_of(filter, attacker, foe) != 0);
        }
        if swing.choosy && self.plan.combat.know_immunities {
            self.prefer(start, |fight, foe| !fight.is_futile(attacker, swing, foe));
        }
        match swing.targeting {
            Targeting::Casters => self.prefer(start, |fight, foe| fight.profile(foe).caster),
            Targeting::Sticky => {
                self.prefer(start, |fight, foe| foe as i32 == fight.get(attacker, creature::TARGET))
            }
            _ => {}
        }
        let choices = &self.picked[start..];
        let target = choices.first().map_or(0, |(_, first)| {
            self.dice.attack();
            match swing.targeting {
                Targeting::First => *first,
                Targeting::Weakest => choices.iter().min().map_or(0, |(_, weakest)| *weakest),
                _ => choices[self.dice.target(choices.len())].1,
            }
        });
        self.picked.truncate(start);
        if swing.targeting == Targeting::Sticky && self.get(target, creature::STATUS) == status::STANDING {
            *self.cell(attacker, creature::TARGET) = target as i32;
        }
        target
    }

    pub(super) fn is_futile(&mut self, attacker: usize, swing: &Swing, foe: usize) -> bool {
        let Some(rules) = self.matchup(attacker, swing, foe).rules.as_deref() else { return false };
        rules.futile.as_ref().is_some_and(|futile| {
            self.in_frame(futile.rule, futile.site, foe, |fight, frame| {
                frame.variables[var::ATTACKER] = attacker as i32;
                fight.answer(futile, frame) != 0
            })
        })
    }

    /// Narrows the choices to those that pass a test, if any does.
    fn prefer(&mut self, start: usize, mut test: impl FnMut(&mut Self, usize) -> bool) {
        let mut kept = start;
        for index in start..self.picked.len() {
            if test(self, self.picked[index].1) {
                self.picked[kept] = self.picked[index];
                kept += 1;
            }
        }
        if kept > start {
            self.picked.truncate(kept);
        }
    }
}
