//! How much of the procedure a plan can need. The engine's main loop is compiled for each level, without the tests for
//! what only a higher one has.

/// Initiative, and blows that depend on two stat lines and only do damage.
pub(crate) const BLOWS: u8 = 0;
/// Rules and tactics, within plain rounds.
pub(crate) const RULES: u8 = 1;
/// Ranks, spells, conditions that do something, and all else that a round can hold.
pub(crate) const ROUNDS: u8 = 2;
/// Attacks are counted, or their weapons or bonuses can change.
pub(crate) const GEAR: u8 = 3;
