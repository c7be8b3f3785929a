//! Makes one profile.

use super::actions::Repertoire;
use super::attacks::{Arm, Arms};
use super::fitter::Fitter;
use super::futility::Futility;
use super::roster::{Roster, StatLine};
use crate::check::{Checker, Context};
use crate::input::Result;
use crate::lang::ast::Op;
use crate::lang::{About, Event, var};
use crate::load::{ABILITIES, Attack, Bearer, Formula, Owner, Unrolled};
use crate::optimise::Creation;
use crate::plan::code::{Expr, Question};
use crate::plan::symbols::{Holds, stream};
use crate::plan::{HitPoints, Profile, Programs};

/// A profile's own expressions, checked before the layout is fixed.
pub(super) struct CheckedProfile<'a> {
    pub arms: Arms<'a>,
    pub repertoire: Repertoire<'a>,
    hit_points: Question,
    abilities: Vec<(&'static str, Question)>,
    treasure: Option<Question>,
}

pub(super) fn number(formula: &Formula, stream: usize, context: &mut Context<'_>) -> Result<Question> {
    Checker::plain(context, stream).number_question(&formula.expr)
}

pub(super) fn arm<'a>(attack: &'a Attack, using: Bearer, context: &mut Context<'_>) -> Result<Arm<'a>> {
    Ok(Arm { attack, using, damage: number(&attack.damage, stream::DAMAGE, context)?.expr })
}

impl<'a> CheckedProfile<'a> {
    pub fn new(stat_line: &StatLine<'a>, context: &mut Context<'_>) -> Result<Self> {
        let who = stat_line.who;
        let weapons = who
            .weapons
            .iter()
            .enumerate()
            .filter_map(|(index, weapon)| Some((weapon.attack.as_ref()?, Bearer::Weapon(index))));
        let weapons = weapons.map(|(attack, using)| arm(attack, using, context)).collect::<Result<_>>()?;
        let natural = who
            .attacks
            .iter()
            .enumerate()
            .map(|(index, attack)| arm(attack, Bearer::Attack(index), context))
            .collect::<Result<_>>()?;
        let rule = stream::HIT_POINTS + stat_line.side;
        // Columns are spent on Hit Dice only where a rule reads them, or levels are gained.
        if context.cell.careers.iter().any(|career| !career.is_empty()) {
            for name in ["hit_dice", "hit_die", "hp_bonus"] {
                context.symbols.column(Owner::Creature, "", name, Holds::Stat);
            }
        }
        let hit_points = match &who.hp {
            Some(hp) => number(hp, rule, context)?,
            None => {
                let stat =
                    |name| {
                        let column = context.symbols.find_stat(name);
                        Box::new(column.map_or(Expr::Const(who.stat(name)), |column| {
                            Expr::Var(var::DEFENDER).stat(column)
                        }))
                    };
                let (count, sides, extra) = (stat("hit_dice"), stat("hit_die"), who.hit_dice.extra);
                let add = |left, right| Expr::binary(Op::Add, left, right);
                let dice = match who.unrolled {
                    None => extra
                        .into_iter()
                        .map(Expr::Roll)
                        .fold(Expr::Dice { count, sides, keep: 0, explode: false, odd: None }, add),
                    Some(how) => {
                        let (least, most) = extra.map_or((0, 0), |extra| (extra.count, extra.max()));
                        let most = add(Expr::binary(Op::Multiply, *count.clone(), *sides), Expr::Const(most));
                        let sum = add(most.clone(), add(*count, Expr::Const(least)));
                        if how == Unrolled::Most {
                            most
                        } else {
                            Expr::binary(Op::Divide, sum, Expr::Const(2))
                        }
                    }
                };
                let expr = Expr::binary(Op::Add, dice, *stat("hp_bonus"));
                Question::new(rule, context.symbols.site_at(&who.place), expr)
            }
        };
        let rolled = ABILITIES.iter().zip(&who.abilities).filter_map(|(name, score)| {
            Some((*name, score.as_ref().filter(|score| score.constant().is_none())?))
        });
        Ok(Self {
            arms: Arms { weapons, natural },
            hit_points,
            abilities: rolled
                .map(|(name, score)| Ok((name, number(score, stream::CREATION, context)?)))
                .collect::<Result<_>>()?,
            treasure: who
                .treasure
                .as_ref()
                .map(|treasure| number(treasure, stream::SERIES, context))
                .transpose()?,
            repertoire: Repertoire::new(stat_line, context)?,
        })
    }

    /// The profile without its attacks, and the uses that belong in its template.
    pub fn profile(
        &self,
        roster: &Roster<'_>,
        index: usize,
        creation: Creation,
        fitter: &Fitter<'_>,
        futility: Option<&Futility<'_>>,
    ) -> (Profile, Vec<(usize, i32)>) {
        let (stat_line, knowledge) = (&roster.stat_lines[index - 1], fitter.folder.knowledge);
        let mut fitter = fitter.with(var::DEFENDER, index);
        let (fixed_uses, rolled_uses) = self.repertoire.uses(&mut fitter);
        let programs = Programs::new(|event| match event.row().about {
            _ if event == Event::Create => [&creation.program[..], &rolled_uses].concat(),
            About::Creature => roster.program(&[(event, index)], None, &fitter),
            _ => Vec::new(),
        });
        let mut gear = vec![String::new(); knowledge.layout.slots];
        stat_line.gear().for_each(|(slot, item)| gear[slot].clone_from(&item.name));
        let abilities = self
            .abilities
            .iter()
            .map(|(name, roll)| (knowledge.symbols.find_stat(name), fitter.question(roll)));
        let abilities = abilities.collect();
        let actions = self.repertoire.actions(roster, index, &fitter);
        let (tactics, precast) = self.repertoire.tactics(index, &actions, &fitter, futility);
        let profile = Profile {
            side: stat_line.side,
            summoned: stat_line.who.is("summoned"),
            caster: stat_line.who.is("caster"),
            has_gear: stat_line.gear().next().is_some(),
            gear,
            changed_by: creation.changed_by,
            abilities,
            hit_points: HitPoints::Worked(fitter.question(&self.hit_points)),
            programs,
            declares: tactics.iter().any(|tactic| tactic.is_spell),
            listed_tactics: tactics.iter().map(|tactic| tactic.action).collect(),
            actions,
            tactics,
            precast,
            treasure: self.treasure.as_ref().map(|treasure| fitter.question(treasure)),
            next_level: stat_line.next_level,
            ..Profile::default()
        };
        (profile, fixed_uses)
    }
}
