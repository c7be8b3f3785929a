//! The steps from a cell to its plan.

use super::action::Repertoire;
use super::blank::{Blanks, Creation};
use super::cast::{Cast, Part, Rulebook};
use super::code::{Expr, Question, var};
use super::fold::{Blow, Facts, Folder, Known};
use super::layout::{Column, creature};
use super::lower::{Context, Lowerer};
use super::matchup::{Arm, Arms, Tables};
use super::symbols::{Holds, Symbols, Threat, stream};
use super::tighten::Tightener;
use super::{Exposure, HitPoints, Plan, Profile, SeriesPlan};
use crate::input::{Entry, Result};
use crate::lang::Roll;
use crate::lang::ast::{self, Op};
use crate::load::{
    ABILITIES, Attack, Bearer, Encounters, Event, Formula, Lasts, Owner, PARTY, Retreat, Role, SAVE_KINDS,
    Series, Targeting,
};

/// A profile's own expressions, lowered before the layout is fixed.
struct Draft<'a> {
    arms: Arms<'a>,
    repertoire: Repertoire<'a>,
    hit_points: Question,
    abilities: Vec<(&'static str, Question)>,
    treasure: Option<Question>,
}

/// Gives the plan, and for each of the user's measures whether it is a rate.
pub(super) fn build(mut context: Context<'_>, metrics: &[(Entry, ast::Expr)]) -> Result<(Plan, Vec<bool>)> {
    let (cell, combat) = (context.cell, &context.cell.combat);
    let book = Rulebook::new(&mut context)?;
    let measure =
        |(_, expr): &(Entry, ast::Expr)| Lowerer::plain(&mut context, stream::TACTICS).measure(expr);
    let (metrics, rates): (Vec<_>, Vec<_>) = metrics.iter().map(measure).collect::<Result<_>>()?;
    let retreat = match &combat.retreat {
        Some(Retreat::When(when)) => {
            Some(Lowerer::plain(&mut context, stream::TACTICS).truth_question(when)?)
        }
        _ => None,
    };
    let series = cell.series.as_ref().map(|series| plan_series(series, &mut context)).transpose()?;
    let cast = Cast::new(cell, &book, &mut context)?;
    let drafts = cast.parts.iter().map(|part| Draft::new(part, &mut context)).collect::<Result<Vec<_>>>()?;
    let (unarmed, rule_attacks) =
        (Attack::unarmed(&cast.parts[0].who.place)?, context.symbols.attacks.clone());
    let unarmed = arm(&unarmed, Bearer::Creature, &mut context)?;
    let rule_arms = rule_attacks
        .iter()
        .map(|(_, attack)| arm(attack, Bearer::Creature, &mut context))
        .collect::<Result<Vec<_>>>()?;
    let mut symbols = context.symbols;

    let mut blanks = Blanks::new(&cast, &symbols);
    let layout = blanks.layout;
    for ((part, draft), record) in
        cast.parts.iter().zip(&drafts).zip(blanks.cells.chunks_mut(layout.stride).skip(1))
    {
        draft.repertoire.stock(part, record);
    }
    let creations = blanks.create(&cast, &symbols);
    let back_rank = Column::creature(creature::BACK_RANK);
    let behind = blanks.varying.contains(&back_rank)
        || blanks.cells.chunks(layout.stride).any(|record| record[back_rank.index] != 0);
    let ranks = behind || combat.frontage.is_some() || combat.missile_rounds > 0;

    let facts = blanks.facts(&symbols);
    let mut profiles = vec![Profile { programs: vec![Vec::new(); Event::ALL.len()], ..Profile::default() }];
    // What goes into the blanks once nothing is being folded against them.
    let mut late = Vec::new();
    for ((index, draft), creation) in (1..).zip(&drafts).zip(creations) {
        let (mut profile, uses) = draft.profile(&cast, index, creation, facts);
        late.extend(uses.into_iter().map(|(column, number)| (index * layout.stride + column, number)));
        Tightener::new(facts).profile(&mut profile);
        profiles.push(profile);
    }
    let mut tables = Tables::new(&cast, &profiles, ranks, facts, combat, unarmed);
    let swings_of = |index: usize| {
        let draft = &drafts[index - 1];
        (tables.routines(index, &draft.arms), rule_arms.iter().map(|arm| tables.single(index, arm)).collect())
    };
    let routines: Vec<_> = (1..=drafts.len()).map(swings_of).collect();
    let (swings, matchups, quiet_changes) = (tables.swings, tables.matchups, tables.quiet_changes);
    for ((index, profile), routines) in profiles.iter_mut().enumerate().skip(1).zip(routines) {
        (profile.routines, profile.rule_swings) = routines;
        // Nobody who has a condition takes a plain turn, so the handlers of conditions do not count.
        let on_turn = profile.programs[Event::Turn as usize].iter().any(|handler| handler.source.is_none());
        let plain = profile.tactics.is_empty() && !on_turn;
        for (column, first) in [creature::PLAIN_SWING, creature::PLAIN_SHOT].into_iter().zip(profile.routines)
        {
            let plain = plain && swings[first].targeting == Targeting::Random;
            late.push((index * layout.stride + column, if plain { first as i32 } else { -1 }));
        }
    }
    let exposures = symbols.threats.iter().map(|threat| exposures(threat, &cast, facts)).collect();
    let no_blow = Blow::default();
    let fold = |question: &Question| Folder::new(facts, &no_blow).question(question);
    let expiries = symbols.conditions.iter().map(|condition| {
        condition
            .on_expire
            .iter()
            .filter_map(|handler| Folder::new(facts, &no_blow).handler(handler))
            .collect()
    });
    let (metrics, retreat, expiries) =
        (metrics.iter().map(fold).collect(), retreat.as_ref().map(fold), expiries.collect::<Vec<_>>());
    let series = series.map(|series| SeriesPlan { turn_back: series.turn_back.as_ref().map(fold), ..series });
    symbols
        .conditions
        .iter_mut()
        .zip(expiries)
        .for_each(|(condition, program)| condition.on_expire = program);
    late.into_iter().for_each(|(at, number)| blanks.cells[at] = number);

    let heard =
        |event: &&Event| profiles.iter().any(|profile| !profile.programs[**event as usize].is_empty());
    let mut plan = Plan {
        combat: combat.clone(),
        series,
        layout,
        start: Vec::new(),
        follows_gear: false,
        heard: Event::ALL.iter().filter(heard).fold(0, |bits, event| bits | 1 << *event as u32),
        round_columns: round_columns(&symbols),
        first_monsters: cell.sides[PARTY].len(),
        first_summons: cell.sides.iter().map(Vec::len).sum(),
        entries: cast.entries,
        blanks: blanks.cells,
        varying: blanks.varying,
        answers: blanks.answers,
        symbols,
        profiles,
        swings,
        matchups,
        exposures,
        quiet_changes,
        ranks,
        attack_limit: None,
        plain_rounds: false,
        frills: false,
        declarers: Vec::new(),
        ever_on: Default::default(),
        ranks_shift: false,
        retreat,
        metrics,
    };
    plan.finish();
    Ok((plan, rates))
}

fn number(formula: &Formula, stream: usize, context: &mut Context<'_>) -> Result<Question> {
    Lowerer::plain(context, stream).number_question(&formula.expr)
}

fn arm<'a>(attack: &'a Attack, using: Bearer, context: &mut Context<'_>) -> Result<Arm<'a>> {
    Ok(Arm { attack, using, damage: number(&attack.damage, stream::DAMAGE, context)?.expr })
}

fn plan_series(series: &Series, context: &mut Context<'_>) -> Result<SeriesPlan> {
    let turn_back = series
        .turn_back
        .as_ref()
        .map(|when| Lowerer::plain(context, stream::SERIES).truth_question(when))
        .transpose()?;
    let mut amount = |formula: &Option<Formula>, default| match formula {
        Some(formula) => number(formula, stream::SERIES, context),
        None => Ok(Question { rule: stream::SERIES, site: 0, expr: Expr::Const(default) }),
    };
    let draws = if let Encounters::Table { draws, .. } = &series.encounters { draws } else { &None };
    Ok(SeriesPlan {
        terms: series.clone(),
        turn_back,
        draws: amount(draws, 1)?,
        downtime: amount(&series.downtime, 7)?,
        purse: amount(&series.purse, 0)?,
    })
}

fn round_columns(symbols: &Symbols) -> Vec<Column> {
    let of = |owner| {
        symbols
            .extras(owner)
            .filter(|(_, extra)| extra.holds == Holds::Counter(Lasts::Round))
            .map(move |(index, _)| Column { owner, index })
    };
    [Owner::Creature, Owner::Item, Owner::Side].into_iter().flat_map(of).collect()
}

impl<'a> Draft<'a> {
    fn new(part: &Part<'a>, context: &mut Context<'_>) -> Result<Self> {
        let who = part.who;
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
        let rule = stream::HIT_POINTS + part.side;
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
                let dice =
                    Expr::Dice { count: stat("hit_dice"), sides: stat("hit_die"), keep: 0, explode: false };
                let dice = who
                    .hit_dice
                    .extra
                    .into_iter()
                    .fold(dice, |dice, extra| Expr::binary(Op::Add, dice, Expr::Roll(extra)));
                let expr = Expr::binary(Op::Add, dice, *stat("hp_bonus"));
                Question { rule, site: context.symbols.site_at(&who.place), expr }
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
            repertoire: Repertoire::new(part, context)?,
        })
    }

    /// The profile without its attacks, and the uses that belong in its blank.
    fn profile(
        &self,
        cast: &Cast<'_>,
        index: usize,
        creation: Creation,
        facts: Facts<'_>,
    ) -> (Profile, Vec<(usize, i32)>) {
        let (part, blow) = (&cast.parts[index - 1], Blow::default());
        let mut folder =
            Folder::new(facts, &blow).knowing(var::DEFENDER, Known::Like(index * facts.layout.stride));
        let elsewhere = [Event::Create, Event::Action, Event::Affected, Event::Save, Event::Expire];
        let program = |event: &Event| match event.role() == Role::Alone && !elsewhere.contains(event) {
            true => cast.program(&[(*event, index)], None, folder.clone()),
            false => Vec::new(),
        };
        let mut programs: Vec<_> = Event::ALL.iter().map(program).collect();
        let (fixed_uses, rolled_uses) = self.repertoire.uses(&mut folder);
        programs[Event::Create as usize] = [creation.program, rolled_uses].concat();
        let hit_points = folder.question(&self.hit_points);
        let simple = match &hit_points.expr {
            Expr::Const(hp) => Some((Roll::plain(0, 1), *hp)),
            Expr::Roll(dice) => Some((*dice, 0)),
            Expr::Binary(op @ (Op::Add | Op::Subtract), dice, plus) => match (&**dice, &**plus) {
                (Expr::Roll(dice), Expr::Const(plus)) => {
                    Some((*dice, if *op == Op::Add { *plus } else { -plus }))
                }
                _ => None,
            },
            _ => None,
        };
        let mut gear = vec![String::new(); facts.layout.slots];
        part.gear().for_each(|(slot, item)| gear[slot].clone_from(&item.name));
        let abilities =
            self.abilities.iter().map(|(name, roll)| (facts.symbols.find_stat(name), folder.question(roll)));
        let abilities: Vec<_> = abilities.collect();
        let (actions, (tactics, precast)) =
            (self.repertoire.actions(cast, index, facts), self.repertoire.tactics(index, facts));
        let profile = Profile {
            side: part.side,
            summoned: part.who.tags.iter().any(|tag| tag == "summoned"),
            caster: part.who.tags.iter().any(|tag| tag == "caster"),
            has_gear: part.gear().next().is_some(),
            gear,
            changed_by: creation.changed_by,
            plain_arrival: abilities.is_empty()
                && [Event::Create, Event::HitPoints].iter().all(|event| programs[*event as usize].is_empty()),
            abilities,
            hit_points: simple
                .map_or(HitPoints::Worked(hit_points), |(dice, plus)| HitPoints::Simple(dice, plus)),
            programs,
            declares: tactics
                .iter()
                .any(|tactic| tactic.action.is_some_and(|action| actions[action].spell_level > 0)),
            actions,
            tactics,
            precast,
            treasure: self.treasure.as_ref().map(|treasure| folder.question(treasure)),
            next_level: part.next_level,
            ..Profile::default()
        };
        (profile, fixed_uses)
    }
}

fn exposures(threat: &Threat, cast: &Cast<'_>, facts: Facts<'_>) -> Vec<Exposure> {
    // Breath is met as breath even if it is poison, and a spell as a spell even if it paralyses.
    let calls_for =
        |kind: &usize| SAVE_KINDS[*kind].1.iter().any(|tag| threat.tags.iter().any(|own| own == tag));
    let save_kind = [3, 0, 1, 4, 2].into_iter().find(calls_for).unwrap_or(0);
    let exposure = |(profile, part): (usize, &Part<'_>)| {
        let blow = Blow { tags: &threat.tags, spell_level: threat.spell_level, ..Blow::default() };
        let folder =
            Folder::new(facts, &blow).knowing(var::DEFENDER, Known::Like(profile * facts.layout.stride));
        let program = |event| cast.program(&[(event, profile)], None, folder.clone());
        let [affected, save, damage, wounded] =
            [Event::Affected, Event::Save, Event::Damage, Event::Wounded].map(program);
        let mut exposure =
            Exposure { affected, save, damage, wounded, save_shift: part.who.save_shifts[save_kind] };
        Tightener::new(facts).exposure(&mut exposure);
        exposure
    };
    [Exposure::default()].into_iter().chain((1..).zip(&cast.parts).map(exposure)).collect()
}
