//! 95% intervals. docs/statistics.md gives the reasons for each.

use super::Estimate;
use crate::tally::{Moments, Ratio};

pub(crate) const Z: f64 = 1.959_963_984_540_054;

/// Wilson's score interval (1927) for a share of `trials`.
pub(crate) fn rate(share: f64, trials: f64) -> Estimate {
    let pull = Z * Z / trials;
    let centre = (share + pull / 2.0) / (1.0 + pull);
    let reach = Z * ((share * (1.0 - share) + pull / 4.0) / trials).sqrt() / (1.0 + pull);
    Estimate {
        value: share,
        low: (centre - reach).clamp(0.0, share),
        high: (centre + reach).clamp(share, 1.0),
    }
}

/// Tango's score interval (1998) for a difference of paired rates, from its differences of -1, 0 and 1.
pub(super) fn rate_difference(moments: Moments, trials: f64) -> Estimate {
    let (net, discordant) = (moments.sum as f64, moments.squares as f64);
    let (gained, lost) = ((discordant + net) / 2.0, (discordant - net) / 2.0);
    let is_plausible = |difference: f64| {
        let linear = -discordant + (2.0 * trials - gained + lost) * difference;
        let root = (linear * linear + 8.0 * trials * lost * difference * (1.0 - difference)).max(0.0).sqrt();
        let lost_rate = (root - linear) / (4.0 * trials);
        (net - trials * difference).powi(2)
            <= Z * Z * trials * (2.0 * lost_rate + difference * (1.0 - difference))
    };
    let value = net / trials;
    let edge = |mut outside: f64| {
        let mut inside = value;
        for _ in 0..64 {
            let middle = (inside + outside) / 2.0;
            *if is_plausible(middle) { &mut inside } else { &mut outside } = middle;
        }
        inside
    };
    Estimate { value, low: edge(-1.0), high: edge(1.0) }
}

/// Student's 97.5% point: from a table for few trials, then by Fisher's expansion.
fn student(freedom: f64) -> f64 {
    const FEW: [f64; 5] = [f64::INFINITY, 12.706, 4.303, 3.182, 2.776];
    let expansion = || {
        Z + (Z.powi(3) + Z) / (4.0 * freedom)
            + (5.0 * Z.powi(5) + 16.0 * Z.powi(3) + 3.0 * Z) / (96.0 * freedom * freedom)
    };
    FEW.get(freedom as usize).copied().unwrap_or_else(expansion)
}

/// `spread` is the sum of squared residuals over `trials`, and `base` what the total is divided by.
/// The added Z² keeps the interval as wide as Wilson's when nothing has yet varied.
fn around(value: f64, spread: f64, trials: f64, base: f64) -> Estimate {
    let reach =
        student(trials - 1.0) * (spread.max(0.0) * trials / (trials - 1.0).max(1.0) + Z * Z).sqrt() / base;
    Estimate { value, low: value - reach, high: value + reach }
}

pub(super) fn mean(moments: Moments, trials: f64) -> Estimate {
    let value = moments.sum as f64 / trials;
    around(value, moments.squares as f64 - value * moments.sum as f64, trials, trials)
}

/// A ratio of totals, and the sum of its squared residuals (Cochran, Sampling Techniques, section 6.3).
fn ratio(ratio: Ratio, members: Moments) -> (f64, f64) {
    let value = ratio.total.sum as f64 / members.sum as f64;
    (
        value,
        ratio.total.squares as f64 - 2.0 * value * ratio.products as f64
            + value * value * members.squares as f64,
    )
}

/// A mean for one member, with the trial as the unit.
pub(super) fn member_mean(totals: Ratio, members: Moments, trials: f64) -> Estimate {
    let (value, spread) = ratio(totals, members);
    around(value, spread, trials, members.sum as f64).at_least(0.0)
}

/// A share of members. They share their luck, so Wilson's interval is given the number of independent
/// trials that would vary as much (Kish's effective sample size).
pub(super) fn member_rate(totals: Ratio, members: Moments, trials: f64) -> Estimate {
    let (share, spread) = ratio(totals, members);
    let (share, all) = (share.clamp(0.0, 1.0), members.sum as f64);
    let varied = spread > 1e-9 && share > 0.0 && share < 1.0;
    rate(share, if varied { (share * (1.0 - share) * all * all / spread).min(all) } else { trials.min(all) })
}

impl Estimate {
    pub(crate) fn exact(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    pub(super) fn at_least(self, floor: f64) -> Self {
        Self { low: self.low.max(floor), ..self }
    }

    pub(super) fn over(self, divisor: f64) -> Self {
        Self { value: self.value / divisor, low: self.low / divisor, high: self.high / divisor }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_ends(estimate: Estimate, low: f64, high: f64, within: f64) {
        assert!((estimate.low - low).abs() < within && (estimate.high - high).abs() < within, "{estimate:?}");
    }

    /// Newcombe (1998), "Two-sided confidence intervals for the single proportion", table II.
    #[test]
    fn wilson_intervals_match_the_published_ones() {
        assert_ends(rate(81.0 / 263.0, 263.0), 0.2553, 0.3662, 1e-4);
        assert_ends(rate(0.0, 20.0), 0.0, 0.1611, 1e-4);
    }

    #[test]
    fn a_difference_never_seen_is_bounded_like_a_rate_never_seen() {
        let bound = Z * Z / (1000.0 + Z * Z);
        assert_ends(rate_difference(Moments::default(), 1000.0), -bound, bound, 1e-9);
        assert!(mean(Moments::default(), 1000.0).high > 0.0038);
    }

    #[test]
    fn a_common_difference_has_the_usual_paired_interval() {
        // 30,000 gained and 10,000 lost in 100,000: the variance of one difference is 0.4 - 0.2².
        let reach = Z * (0.36_f64 / 1e5).sqrt();
        assert_ends(
            rate_difference(Moments { sum: 20_000, squares: 40_000 }, 1e5),
            0.2 - reach,
            0.2 + reach,
            2e-5,
        );
    }

    #[test]
    fn members_who_always_share_their_fate_count_as_one() {
        // Four members, all dead in 30 of 100 trials and all alive in the rest.
        let totals = Ratio { total: Moments { sum: 120, squares: 480 }, products: 480 };
        let alone = rate(0.3, 100.0);
        assert_ends(
            member_rate(totals, Moments { sum: 400, squares: 1600 }, 100.0),
            alone.low,
            alone.high,
            1e-9,
        );
    }

    #[test]
    fn one_trial_gives_a_mean_no_bounds() {
        assert_eq!(mean(Moments { sum: 5, squares: 25 }, 1.0).high, f64::INFINITY);
    }
}
