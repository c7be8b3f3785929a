//! The measures taken of every fight.

/// A measure of one fight, or of one whole series.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Metric {
    Win,
    Loss,
    Stalemate,
    Retreat,
    Tpk,
    AnyDeath,
    Deaths,
    Rounds,
    HpLost,
    MonstersSlain,
}

impl Metric {
    /// In the order of the CSV columns, which is also that of `as usize`.
    pub const ALL: [Self; 10] = [
        Self::Win,
        Self::Loss,
        Self::Stalemate,
        Self::Retreat,
        Self::Tpk,
        Self::AnyDeath,
        Self::Deaths,
        Self::Rounds,
        Self::HpLost,
        Self::MonstersSlain,
    ];

    pub fn column(self) -> &'static str {
        match self {
            Self::Win => "win_rate",
            Self::Loss => "loss_rate",
            Self::Stalemate => "stalemate_rate",
            Self::Retreat => "retreat_rate",
            Self::Tpk => "tpk_rate",
            Self::AnyDeath => "any_death_rate",
            Self::Deaths => "mean_deaths",
            Self::Rounds => "mean_rounds",
            Self::HpLost => "mean_hp_lost",
            Self::MonstersSlain => "mean_monsters_slain",
        }
    }

    /// A rate is the share of fights in which something happened; the others are means.
    pub fn is_rate(self) -> bool {
        self as usize <= Self::AnyDeath as usize
    }
}
