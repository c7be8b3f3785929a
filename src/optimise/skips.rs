//! Finds the steps of the procedure that a cell never needs.

use super::leftover::Leftover;
use crate::lang::{Event, Time};
use crate::load::{Lasts, MONSTERS, PARTY, Targeting};
use crate::plan::code::Handler;
use crate::plan::layout::{Column, creature};
use crate::plan::{Counters, Entry, Matchup, Plan, Profile, Tactic, detail};

/// The events of a fight that are fired however plain its rounds and turns are. Any other may need either in full.
const NEVER_SKIPPED: [Event; 8] = {
    use Event::*;
    [Ambush, Surprise, Morale, Heal, ZeroHp, Death, Kill, Summon]
};

pub(super) fn find(plan: &mut Plan) {
    let events = plan.profiles.iter().flat_map(|profile| profile.programs.events());
    plan.heard = events.fold(0, |bits, event| bits | 1 << event as u32);
    plan.attack_limit = plan.attack_limit.filter(|limit| can_crowd(plan, *limit));
    let left = Leftover::of(plan);
    if plan.series.is_some() && !reaches_past_foes(plan) {
        plan.always_met = 0..0;
    }
    narrow_resets(plan, &left);
    plan.ranks_shift =
        plan.combat.missile_rounds > 0 || plan.varying.contains(&Column::creature(creature::BACK_RANK));
    plan.plain_rounds = has_plain_rounds(plan, &left);
    plan.detail = detail_needed(plan);
    let sources: Vec<_> = plan.profiles.iter().flat_map(turn_handlers).filter_map(|it| it.source).collect();
    plan.turn_conditions =
        plan.symbols.condition_bits(|it| it.helpless || sources.contains(&(it.column + 1)));
    for index in 1..plan.profiles.len() {
        let (profile, template) = (&plan.profiles[index], plan.template(index));
        for (column, first) in [creature::PLAIN_SWING, creature::PLAIN_SHOT].into_iter().zip(profile.routines)
        {
            let at_random =
                plan.routine(first).all(|swing| swing.targeting == Targeting::Random && !swing.choosy);
            if at_random && has_plain_turns(profile) && !plan.symbols.heeds_turns {
                plan.templates[template + column] = first as i32;
            }
        }
    }
}

/// By the `source` of a lasting condition, a rule can change a monster that is not in the fight.
fn reaches_past_foes(plan: &Plan) -> bool {
    let lasting = plan.symbols.conditions.iter().filter(|it| it.lasts > Lasts::Fight);
    let (sources, mut found): (Vec<_>, _) = (lasting.map(|it| it.column + 1).collect(), false);
    if !sources.is_empty() {
        plan.walk_fight(&mut |expr| found |= sources.iter().any(|source| expr.reads(*source)));
    }
    found
}

/// Drops the stats and counters that never need putting back.
fn narrow_resets(plan: &mut Plan, left: &Leftover) {
    let Plan { resets, layout, symbols, varying, templates, attack_limit, .. } = plan;
    resets.stats.retain(|column| symbols.stored.contains(&Column::creature(*column)));
    let [of_round, longer @ ..] = &mut resets.counters;
    of_round.own.retain(|offset| match *offset {
        creature::ATTACKED => attack_limit.is_some(),
        _ => {
            left.stored.contains(&layout.column_at(*offset))
                || templates.chunks(layout.stride).any(|record| record[*offset] != 0)
        }
    });
    for counters in longer {
        counters
            .own
            .retain(|offset| varying.contains(&layout.column_at(*offset)) || of_round.own.contains(offset));
    }
}

fn can_be_skipped(event: Event) -> bool {
    event.is_at(Time::Fight) && !NEVER_SKIPPED.contains(&event)
}

/// Those that a plain turn would pass over.
fn turn_handlers(profile: &Profile) -> impl Iterator<Item = &Handler> {
    const OF_ROUNDS: [Event; 5] =
        [Event::FallenTurn, Event::FightStart, Event::RoundStart, Event::Initiative, Event::RoundEnd];
    let events =
        profile.programs.events().filter(|event| can_be_skipped(*event) && !OF_ROUNDS.contains(event));
    events.flat_map(|event| profile.programs.on(event))
}

/// Whenever it has declared no spell, and has none of the conditions that matter to a turn.
fn has_plain_turns(profile: &Profile) -> bool {
    let waits_on_a_spell = |tactic: &Tactic| match tactic.action {
        Some(_) => tactic.is_spell && !tactic.is_free,
        None => tactic.filter.is_none() && tactic.when.is_none(),
    };
    profile.tactics.iter().all(waits_on_a_spell) && turn_handlers(profile).all(|it| it.source.is_some())
}

/// Whether one side can make more attacks than this in a round.
fn can_crowd(plan: &Plan, limit: i32) -> bool {
    let attacks = |entry: &Entry| {
        let routines = plan.career(entry).flat_map(|profile| profile.routines);
        entry.members.len() * routines.map(|first| plan.routine(first).count()).max().unwrap_or(0)
    };
    let of_side = |side| plan.entries.iter().filter(|entry| entry.side == side).map(attacks).sum::<usize>();
    plan.symbols.strikes
        || plan.symbols.crosses_sides
        || plan.hears(Event::Turn)
        || plan.combat.may_retreat()
        || of_side(PARTY).max(of_side(MONSTERS)) > limit as usize
}

fn detail_needed(plan: &Plan) -> u8 {
    let swings_need_rules = plan.swings[1..].iter().any(|swing| {
        let usual = &swing.usual;
        swing.varies
            || swing.choosy
            || swing.targeting == Targeting::Weakest
            || usual.minds != 0
            || usual.dice.count + usual.plus < 1
            || !usual.kills_quietly
            || usual.busy | usual.followed != 0
            || usual.tally != 0
    });
    let only_attacks = |profile: &Profile| profile.routines[0] != 0 && profile.tactics.is_empty();
    let can_change = |matchup: &Matchup| matchup.fragile || matchup.bonuses_vary;
    if plan.series.is_some() || plan.attack_limit.is_some() || plan.matchups.iter().any(can_change) {
        detail::GEAR
    } else if !plan.plain_rounds
        || plan.resets.counters[Lasts::Round as usize] != Counters::default()
        || plan.combat.highest_blow
    {
        detail::ROUNDS
    } else if swings_need_rules || plan.heard != 0 || !plan.profiles[1..].iter().all(only_attacks) {
        detail::RULES
    } else {
        detail::BLOWS
    }
}

fn has_plain_rounds(plan: &Plan, left: &Leftover) -> bool {
    let (combat, symbols) = (&plan.combat, &plan.symbols);
    !Event::ALL.iter().any(|event| plan.hears(*event) && can_be_skipped(*event) && *event != Event::Turn)
        && !plan.ranks
        && !combat.morale
        && !combat.surprise
        && !combat.may_retreat()
        && !plan.counts_initiative
        && left.applied.iter().all(|(condition, timed)| !timed && symbols.conditions[*condition].is_mark)
        && !symbols.heeds_turns
        && !symbols.sets_lifespan
        && !symbols.ends_fights
        && plan.entries.iter().all(|entry| entry.arrival.is_none())
        && !plan.precasts
        && !plan.profiles.iter().any(|profile| profile.declares || profile.summoned)
}
