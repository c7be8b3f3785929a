//! Puts a cell's combatants and checked rules together into a plan.
//!
//! Without `optimise` the result is the reference plan: every program as it was written, and every step of the procedure.

mod actions;
mod attacks;
mod barred;
mod cautions;
mod fitter;
mod futility;
mod profile;
#[cfg(test)]
mod reference;
mod rooms;
mod roster;
mod study;
mod templates;
mod weapon_choice;

use attacks::AttackTables;
pub(crate) use barred::Barred;
pub(crate) use cautions::cautions;
use fitter::Fitter;
use futility::Futility;
use profile::{CheckedProfile, arm, number};
use roster::{Roster, Rulebook, StatLine, slot_of};
pub(crate) use study::{Planned, Planner, Plans, check_rules};

use crate::check::{Checker, Context, Occasion};
use crate::input::{KeyValue, Result};
use crate::lang::{About, Event, ast};
use crate::load::{
    ABILITIES, Bearer, Combat, Encounters, Formula, Initiative, MONSTERS, Mechanic, PARTY, Retreat, Series,
    TERMS,
};
use crate::optimise::{Creation, Templates, optimise};
use crate::plan::code::{Expr, Question};
use crate::plan::layout::{Column, creature};
use crate::plan::symbols::{Symbols, Threat, stream};
use crate::plan::{Exposure, Plan, Profile, Programs, Resets, SeriesPlan, detail};

/// Gives the plan, for each of the user's measures whether it is a rate, and what its rules keep anyone from using.
fn assemble(
    mut context: Context<'_>,
    metrics: &[(KeyValue, ast::Phrase)],
    optimises: bool,
) -> Result<(Plan, Vec<bool>, Vec<Barred>)> {
    let (cell, combat) = (context.cell, &context.cell.combat);
    let book = Rulebook::new(&mut context)?;
    let measure =
        |(_, expr): &(KeyValue, ast::Phrase)| Checker::plain(&mut context, stream::TACTICS).measure(expr);
    let (metrics, rates): (Vec<_>, Vec<_>) = metrics.iter().map(measure).collect::<Result<_>>()?;
    let retreat = match &combat.retreat {
        Some(Retreat::When(when)) => {
            Some(Checker::plain(&mut context, stream::TACTICS).truth_question(when)?)
        }
        _ => None,
    };
    let series = cell.series.as_ref().map(|series| plan_series(series, &mut context)).transpose()?;
    let roster = Roster::new(cell, &book, &mut context, optimises)?;
    let checked = roster
        .stat_lines
        .iter()
        .map(|stat_line| CheckedProfile::new(stat_line, &mut context))
        .collect::<Result<Vec<_>>>()?;
    let (unarmed, rule_attacks) = (cell.game.unarmed()?, context.symbols.attacks.clone());
    let unarmed = arm(&unarmed, Bearer::Creature, &mut context)?;
    let rule_arms = rule_attacks
        .iter()
        .map(|(_, attack)| arm(attack, Bearer::Creature, &mut context))
        .collect::<Result<Vec<_>>>()?;
    let mut symbols = context.symbols;
    symbols.stored.extend(combat.surprise.then_some(Column::SURPRISED));

    roster.refuse_late_scores(&symbols)?;

    let mut made = templates::templates(&roster, &symbols);
    let layout = made.layout;
    for ((stat_line, checked), record) in
        roster.stat_lines.iter().zip(&checked).zip(made.cells.chunks_mut(layout.stride).skip(1))
    {
        checked.repertoire.stock(stat_line, record);
    }
    let as_written = (!optimises).then(|| made.cells.clone());
    let creations = create(&mut made, &roster, &symbols);
    let mut templates = as_written.unwrap_or_else(|| made.cells.clone());

    let (knowledge, no_occasion) = (made.knowledge(&symbols), Occasion::default());
    let mut fitter = Fitter::new(knowledge, &no_occasion, optimises);
    let futility = combat.know_immunities.then(|| Futility::new(&roster, knowledge));
    let apart = combat.frontage.is_some()
        || combat.missile_rounds > 0
        || made.varying.contains(&Column::creature(creature::BACK_RANK));
    let always_in_melee =
        |profile: usize| !apart && made.cells[profile * layout.stride + creature::BACK_RANK] == 0;
    let (mut profiles, mut barred) = (vec![Profile::default()], Vec::new());
    for ((index, checked), mut creation) in (1..).zip(&checked).zip(creations) {
        if !optimises {
            creation = Creation {
                program: roster.program(&[(Event::Create, index)], None, &fitter),
                ..Creation::default()
            };
        }
        let (profile, uses) = checked.profile(&roster, index, creation, &fitter, futility.as_ref());
        uses.into_iter().for_each(|(column, number)| templates[index * layout.stride + column] = number);
        barred.extend(Barred::find(
            &roster.stat_lines[index - 1],
            &profile,
            index,
            always_in_melee(index),
            knowledge,
        ));
        profiles.push(Profile { always_in_melee: always_in_melee(index), ..profile });
    }

    let ranks = !optimises || !(1..profiles.len()).all(always_in_melee);
    let mut tables = AttackTables::new(&roster, &profiles, ranks, fitter.clone(), combat, unarmed);
    let rolls_to_hit = cell.game.has(Mechanic::AttackRolls);
    tables.quiet.is_possible = rolls_to_hit && !combat.highest_blow;
    let swings_of = |index: usize| {
        let routines = tables.routines(index, &checked[index - 1].arms);
        let rule_swings = rule_arms.iter().map(|arm| tables.single(index, arm)).collect();
        tables.refuse_too_large(index).map(|()| (routines, rule_swings))
    };
    let routines = (1..profiles.len()).map(swings_of).collect::<Result<Vec<_>>>()?;
    let (swings, matchups, quiet_changes) = (tables.swings, tables.matchups, tables.quiet.changes);
    profiles[1..]
        .iter_mut()
        .zip(routines)
        .for_each(|(profile, it)| (profile.routines, profile.rule_swings) = it);

    let exposures = symbols.threats.iter().map(|threat| exposures(threat, &roster, &fitter)).collect();
    let conditions: Vec<_> =
        (0..symbols.conditions.len()).map(|index| condition_programs(index, &book, &fitter)).collect();
    let mut fit = |question: &Question| fitter.question(question);
    let (metrics, retreat) = (metrics.iter().map(&mut fit).collect(), retreat.as_ref().map(&mut fit));
    let series = series.map(|series| SeriesPlan { turn_back: series.turn_back.as_ref().map(fit), ..series });
    symbols
        .conditions
        .iter_mut()
        .zip(conditions)
        .for_each(|(condition, programs)| condition.programs = programs);

    let is_written =
        |event| (1..profiles.len()).any(|index| !roster.handlers(&[(event, index)], None).is_empty());
    let has_futile_attacks =
        matchups.iter().any(|it| it.rules.as_ref().is_some_and(|it| it.futile.is_some()));
    let (moves_initiative, fallen_have_turns) =
        (is_written(Event::Initiative), is_written(Event::FallenTurn));
    let tests_morale = cell.game.has(Mechanic::MoraleScores) && cell.game.morale_rule.is_none();
    let mut plan = Plan {
        game: cell.game.clone(),
        combat: Combat { morale: combat.morale && tests_morale, ..combat.clone() },
        rolls_to_hit,
        series,
        layout,
        start: Vec::new(),
        follows_gear: false,
        heard: !0,
        resets: Resets::new(&symbols, layout, &cell.game),
        precasts: profiles.iter().any(|profile| !profile.precast.is_empty()),
        has_expiries: symbols.conditions.iter().any(|condition| !condition.programs.all().is_empty()),
        unbeaten: symbols.find_stat("unbeaten"),
        first_monsters: cell.sides[PARTY].len(),
        first_summons: cell.sides.iter().map(|side| side.len()).sum(),
        entries: roster.entries,
        templates,
        varying: made.varying,
        answers: made.answers,
        symbols,
        profiles,
        swings,
        matchups,
        exposures,
        quiet_changes,
        ranks,
        attack_limit: combat.attacks_per_target,
        plain_rounds: false,
        detail: detail::GEAR,
        turn_conditions: !0,
        counts_initiative: combat.initiative == Initiative::Individual
            || combat.missiles_first
            || combat.by_arm
            || moves_initiative,
        fallen_have_turns,
        has_futile_attacks,
        homes: Default::default(),
        declarers: Default::default(),
        always_met: Default::default(),
        summoned: Default::default(),
        rolls: Default::default(),
        ranks_shift: true,
        retreat,
        metrics,
        counted_cause: None,
    };
    list_sides(&mut plan);
    if optimises {
        optimise(&mut plan);
    }
    plan.start = starting_state(&plan);
    Ok((plan, rates, barred))
}

fn create(templates: &mut Templates, roster: &Roster<'_>, symbols: &Symbols) -> Vec<Creation> {
    let to_make = |(profile, stat_line): (usize, &StatLine<'_>)| {
        let handlers = roster.handlers(&[(Event::Create, profile)], None).into_iter();
        let scores = ABILITIES.iter().zip(&stat_line.who.abilities);
        let rolled =
            scores.filter(|(_, score)| score.as_ref().is_some_and(|score| score.constant().is_none()));
        (
            handlers.map(|(handler, bearer, _)| (handler, slot_of(bearer))).collect(),
            rolled.filter_map(|(name, _)| symbols.find_stat(name)).map(Column::creature).collect(),
        )
    };
    templates.create((1..).zip(&roster.stat_lines).map(to_make), symbols)
}

fn list_sides(plan: &mut Plan) {
    for side in [PARTY, MONSTERS] {
        plan.homes[side] = [false, true].map(|summoned| {
            let entries =
                plan.entries.iter().filter(|entry| entry.side == side && entry.summons.is_some() == summoned);
            entries
                .map(|entry| plan.layout.span(&entry.members))
                .reduce(|first, last| first.start..last.end)
                .unwrap_or_default()
        });
        plan.declarers[side] =
            plan.records(|entry| entry.side == side && plan.career(entry).any(|profile| profile.declares));
        plan.rolls[side] = plan.records(|entry| entry.side == side);
    }
    plan.rolls[2] = plan.records(|_| true);
    plan.always_met = plan.homes[MONSTERS][0].clone();
    plan.summoned = plan.homes[PARTY][0].end.max(plan.always_met.end)..plan.layout.world;
}

fn starting_state(plan: &Plan) -> Vec<i32> {
    let layout = plan.layout;
    let mut cells = vec![0; layout.side(2)];
    for (position, entry) in plan.entries.iter().enumerate() {
        for index in entry.members.clone() {
            let record = &mut cells[layout.creature(index)..][..layout.stride];
            record.copy_from_slice(&plan.templates[plan.template(entry.profile)..][..layout.stride]);
            (record[creature::INDEX], record[creature::ENTRY]) = (index as i32 + 1, position as i32);
        }
    }
    cells
}

fn plan_series(series: &Series, context: &mut Context<'_>) -> Result<SeriesPlan> {
    let turn_back = series
        .turn_back
        .as_ref()
        .map(|when| Checker::plain(context, stream::SERIES).truth_question(when))
        .transpose()?;
    let rooms = series.site().map_or(Ok(Vec::new()), |site| rooms::plan(site, context))?;
    let mut amount = |formula: &Option<Formula>, default| match formula {
        Some(formula) => number(formula, stream::SERIES, context),
        None => Ok(Question::new(stream::SERIES, 0, Expr::Const(default))),
    };
    let draws = if let Encounters::Table { draws, .. } = &series.encounters { draws } else { &None };
    Ok(SeriesPlan {
        terms: series.clone(),
        turn_back,
        draws: amount(draws, 1)?,
        downtime: amount(&series.downtime, series.usual_downtime)?,
        purse: amount(&series.purse, 0)?,
        rooms,
    })
}

fn condition_programs(condition: usize, book: &Rulebook, fitter: &Fitter<'_>) -> Programs {
    Programs::new(|event| {
        let own = book
            .rules
            .iter()
            .flat_map(|rule| &rule.expiries)
            .filter(|(of, it)| (*of, it.event) == (condition, Some(event)));
        own.filter_map(|(_, handler)| fitter.clone().handler(handler)).collect()
    })
}

fn exposures(threat: &Threat, roster: &Roster<'_>, fitter: &Fitter<'_>) -> Vec<Exposure> {
    let save_kind = TERMS.save_for(&threat.tags);
    let occasion = Occasion::of(threat);
    let exposure = |(profile, stat_line): (usize, &StatLine<'_>)| Exposure {
        programs: roster.programs(&[About::Effect, About::Victim], profile, &fitter.on(&occasion)),
        save_shift: stat_line.who.save_shifts[save_kind],
    };
    [Exposure::default()].into_iter().chain((1..).zip(&roster.stat_lines).map(exposure)).collect()
}
