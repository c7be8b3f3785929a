//! What a profile's creation and tactics come down to, now that they are folded.

use crate::lang::ast::Op;
use crate::lang::{Event, Roll};
use crate::plan::code::Expr;
use crate::plan::{HitPoints, Profile, Tactic};

pub(super) fn simplify(profile: &mut Profile) {
    if let HitPoints::Worked(question) = &profile.hit_points
        && let Some((dice, plus)) = one_throw(&question.expr)
    {
        profile.hit_points = HitPoints::Simple(dice, plus);
    }
    profile.plain_arrival = profile.abilities.is_empty()
        && [Event::Create, Event::HitPoints].iter().all(|event| profile.programs.on(*event).is_empty());
}

pub(super) fn drop_impossible_tactics(profile: &mut Profile) {
    profile.tactics.retain(|tactic| !is_impossible(tactic));
}

fn one_throw(expr: &Expr) -> Option<(Roll, i32)> {
    match expr {
        Expr::Const(number) => Some((Roll::plain(0, 1), *number)),
        Expr::Roll(dice) => Some((*dice, 0)),
        Expr::Binary(op @ (Op::Add | Op::Subtract), dice, plus) => match (&**dice, &**plus) {
            (Expr::Roll(dice), Expr::Const(plus)) => Some((*dice, op.apply(0, *plus)?)),
            _ => None,
        },
        _ => None,
    }
}

/// It is sure to fail one of its tests, and throws no dice on the way.
fn is_impossible(tactic: &Tactic) -> bool {
    let tests = [&tactic.requires, &tactic.when].into_iter().flatten().map(|question| &question.expr);
    let eligible = tactic.targets.as_ref().and_then(|(eligible, _)| eligible.filter.as_ref());
    let mut tests = tests.chain(eligible);
    tests.clone().chain(tactic.filter.as_ref().map(|filter| &filter.expr)).all(Expr::is_pure)
        && tests.any(|test| *test == Expr::Const(0))
}
