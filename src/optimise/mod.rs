//! Short cuts. Each must leave every fight as it was, die for die, which `assemble/reference` tests.
//!
//! `fold` and `creation` also serve to foresee what a rule will do, as when a combatant chooses its weapon.

mod creation;
mod fold;
mod fuse;
mod leftover;
mod profile;
mod quiet;
mod sift;
mod skips;

pub(crate) use creation::{Creation, Templates};
pub(crate) use fold::{Folder, Knowledge, Known};
use fuse::Fuser;
pub(crate) use quiet::{QuietRolls, STUDIED, damage_range};
pub(crate) use sift::sift;

use crate::lang::var;
use crate::plan::Plan;

/// The passes over a plan that is otherwise whole.
pub(crate) fn optimise(plan: &mut Plan) {
    let Plan { symbols, layout, templates, answers, varying, profiles, exposures, .. } = plan;
    let (knowledge, occasion) =
        (Knowledge { symbols, layout: *layout, templates, answers, varying }, Default::default());
    let folder = Folder::new(knowledge, &occasion);
    for (index, profile) in profiles.iter_mut().enumerate() {
        profile::simplify(profile);
        Fuser::new(&folder.clone().with(var::DEFENDER, index)).profile(profile);
        profile::drop_impossible_tactics(profile);
    }
    exposures.iter_mut().flatten().for_each(|exposure| Fuser::new(&folder).programs(&mut exposure.programs));
    skips::find(plan);
}
