//! Takes out of a fused test the parts that a sieve can do.

use crate::lang::var;
use crate::plan::code::{Expr, Handler, Step};
use crate::plan::layout::creature;
use crate::plan::{Mesh, Sieve};

/// A sieve for the creature in a variable, and the tests that are left for those who pass it.
pub(crate) fn sift(test: &Expr, slot: usize) -> (Sieve, Vec<Expr>) {
    let (mut sieve, mut left) = (Sieve::OPEN, Vec::new());
    for part in parts(test) {
        // Nothing may move ahead of a test that throws dice.
        if !(left.iter().all(Expr::is_pure) && take(&mut sieve, part, slot)) {
            left.push(part.clone());
        }
    }
    // A tactic's own test comes after its action's, and fewer pass it.
    sieve.meshes.reverse();
    (sieve, left)
}

fn parts(test: &Expr) -> Vec<&Expr> {
    if let Expr::All(tests) = test { tests.iter().flat_map(parts).collect() } else { vec![test] }
}

fn take(sieve: &mut Sieve, test: &Expr, slot: usize) -> bool {
    let mut within = |offset: usize, low: i32, span: u32| {
        if offset == creature::STATUS {
            let passing = (0..32).filter(|status: &i32| status.wrapping_sub(low) as u32 <= span);
            sieve.statuses &= passing.fold(0, |bits, status| bits | 1 << status);
        } else {
            let span = (i64::from(low.wrapping_add_unsigned(span)) - i64::from(low)) as u64;
            sieve.meshes.push(Mesh { offsets: [offset; 2], times: [1, 0], low: low.into(), span });
        }
    };
    match *test {
        Expr::Const(1..) => {}
        Expr::Cell(of, offset) if of == slot => within(offset, 1, u32::MAX - 1),
        Expr::Within { ref of, low, span } => match **of {
            Expr::Cell(of, offset) if of == slot => within(offset, low, span),
            _ => return false,
        },
        Expr::Below { left, times, right, plus } if [left[0], right[0]] == [slot as u32; 2] => {
            let (offsets, times) = ([right[1], left[1]].map(|it| it as usize), [1, times.into()]);
            sieve.meshes.push(Mesh { offsets, times, low: (1 - plus).into(), span: i64::MAX as u64 });
        }
        Expr::ByProfile(of, ref values) if of == slot => {
            sieve.profiles &= values.iter().rev().fold(0, |bits, value| bits << 1 | u64::from(*value != 0))
        }
        _ => return false,
    }
    true
}

/// Sieves, of which the defender must pass one for these handlers to do anything. They hold even if it has just died.
pub(super) fn guards<'h>(handlers: impl Iterator<Item = &'h Handler>) -> Vec<Sieve> {
    let guard = |step: &Step| match step {
        Step::Let(_, value) if value.is_pure() => None,
        Step::If(test, _, otherwise) if otherwise.is_empty() => {
            Some(Sieve { statuses: !0, ..sift(test, var::DEFENDER).0 })
        }
        _ => Some(Sieve::OPEN),
    };
    let guards: Vec<_> = handlers.flat_map(|it| &it.body).filter_map(|it| guard(&it.step)).collect();
    if guards.contains(&Sieve::OPEN) { vec![Sieve::OPEN] } else { guards }
}
