//! One challenger's verdict in sentences.

use super::{Judged, decimals, grouped, interval, lead, named_levels, one, percent, round_xp, signed};
use crate::estimate::listed;
use crate::input::names::counted;
use crate::question::gauntlet::{Met, Standing};
use crate::question::side;
use crate::report::number;
use crate::report::words::capitalized;

/// An XP table within this share of the suggested one is not remarked on.
const NEAR_ENOUGH: f64 = 0.05;

impl Judged<'_> {
    /// `caveat` qualifies the verdict, and so follows it.
    pub(super) fn findings(&self, caveat: Option<String>) -> Vec<String> {
        let Some(overall) = self.verdict.overall else {
            return vec![format!("{}: no monster makes an even fight, so there is no verdict.", self.name())];
        };
        if overall.is_identical {
            let (name, rival, fights) = (self.name(), self.rival(), grouped(overall.fights as f64));
            return vec![format!("{name} wins and loses the very same fights as {rival}, in all {fights}.")];
        }
        let rest = [caveat, Some(self.against_monsters(overall)), self.against_tags(overall), self.xp()];
        [self.headline(overall)].into_iter().chain(rest.into_iter().flatten()).collect()
    }

    /// The challenger and the rival as the subjects of sentences.
    pub(super) fn compared(&self) -> [String; 2] {
        let names = [self.name(), self.rival()];
        match &self.entrant.classes {
            Some(classes) if classes[0].eq_ignore_ascii_case(names[0]) => {
                classes.each_ref().map(|it| format!("the {it}"))
            }
            Some([own, theirs]) => [format!("the {own} of {}", names[0]), format!("the {theirs}")],
            None => names.map(|name| format!("the party with {name}")),
        }
    }

    /// The verdict in one clause, and the levels that it holds for.
    pub(super) fn claim(&self, overall: Standing) -> [String; 2] {
        let ([own, theirs], name, rival) = (self.compared(), self.name(), self.rival());
        let Some(levels) = overall.levels else {
            let [wins, other] = overall.win_rates.map(percent);
            return [
                format!("With {name} the party wins {wins} of its fights, and with {rival} {other}"),
                String::new(),
            ];
        };
        let (fights, like) = match &self.entrant.classes {
            Some([_, class]) => (format!("{} fights", capitalized(&own)), one(class)),
            None => (format!("Compared with {rival}, {name} makes the party fight"), "one".to_owned()),
        };
        let claim = match levels.value {
            f64::INFINITY => {
                format!("{} outfights {theirs} of any level up to {}", capitalized(&own), self.entrant.top)
            }
            f64::NEG_INFINITY => format!("{fights} worse than {like} of level 1"),
            _ if levels.low <= 0.0 && levels.high >= 0.0 => format!("{fights} like {like} of the same level"),
            value => {
                let way = if value > 0.0 { "higher" } else { "lower" };
                format!(
                    "{fights} like {like} {} levels {way}",
                    number::decimal(value.abs(), decimals(levels))
                )
            }
        };
        let known = self.levels_where(|it| it.has_figure() || levels.value.is_infinite());
        let over = if known.len() > 1 && levels.value.is_finite() { "on average over" } else { "at" };
        [claim, format!(", {over} {}", named_levels(&known))]
    }

    fn levels_where(&self, test: impl Fn(&Standing) -> bool) -> Vec<usize> {
        self.levels().filter(|it| test(&it.1)).map(|it| it.0).collect()
    }

    fn headline(&self, overall: Standing) -> String {
        let [claim, over] = self.claim(overall);
        let mut text = match overall.levels {
            None => format!("{claim}: {} ({}).", lead(&overall), interval(&overall)),
            Some(levels) if levels.value.is_infinite() => return format!("{claim}{over}."),
            Some(_) => format!("{claim} ({}){over}.", interval(&overall)),
        };
        let [ahead, behind] = [1, -1].map(|way| self.levels_where(|it| side(it.difference, 0.0) == way));
        if !ahead.is_empty() && !behind.is_empty() {
            text += &format!(
                " It is stronger at {}, and weaker at {}.",
                named_levels(&ahead),
                named_levels(&behind)
            );
        }
        let mut figures: Vec<_> = self.levels().filter(|it| it.1.has_figure()).collect();
        figures.sort_by(|a, b| a.1.lead().value.total_cmp(&b.1.lead().value));
        if let [least, .., most] = figures[..]
            && least.1.lead().high < most.1.lead().low
        {
            let [least, most] = [least, most].map(|(level, it)| format!("{} at level {level}", lead(&it)));
            text += &format!(" The figure runs from {least} to {most}.");
        }
        let top = self.entrant.top;
        for (way, words) in [(-1.0, "is as weak".to_owned()), (1.0, format!("up to {top} is as strong"))] {
            let beyond = self.levels_where(|it| it.is_beyond(way));
            if !beyond.is_empty() {
                let (at, theirs) = (named_levels(&beyond), &self.compared()[1]);
                text += &format!(" There is no figure at {at}, where no level of {theirs} {words}.");
            }
        }
        text
    }

    /// The monsters that still stood out after fresh fights, the furthest first.
    pub(super) fn extremes(&self, overall: Standing, way: f64) -> Vec<(usize, Standing)> {
        let fresh = self.verdict.refought.iter().filter_map(|it| Some((*it, self.verdict.monsters[*it]?)));
        let mut found: Vec<_> = fresh.filter(|it| it.1.stands_out(overall) == way).collect();
        let key = |it: &Standing| (way * it.lead().value, way * it.difference.value);
        found.sort_by(|a, b| key(&b.1).partial_cmp(&key(&a.1)).unwrap_or(std::cmp::Ordering::Equal));
        found
    }

    fn against_monsters(&self, overall: Standing) -> String {
        let met = self.verdict.monsters.iter().flatten();
        let (all, identical) = (met.clone().count(), met.filter(|it| it.is_identical).count());
        let counts = [
            (self.verdict.count(1), "stronger"),
            (self.verdict.count(-1), "weaker"),
            (identical, "just the same"),
            (self.verdict.count(0), "too close to call"),
        ];
        let counts =
            counts.iter().filter(|it| it.0 > 0).map(|(count, words)| format!("{words} against {count}"));
        let mut text = format!(
            "Of the {} that can be made even, {} is {}.",
            counted(all, "monster"),
            self.compared()[0],
            listed(&counts.collect::<Vec<_>>(), "and")
        );
        for (side, who) in self.compared().iter().enumerate() {
            let is_unhurt = |bouts: &&Vec<Met>| {
                let mut wins =
                    bouts.iter().flatten().map(|bout| [&bout.own, bout.rival_wins()][side]).peekable();
                wins.peek().is_some() && wins.all(|wins| !wins.hurt_a_monster)
            };
            if let unhurt @ 1.. = self.verdict.bouts.iter().filter(is_unhurt).count() {
                text += &format!(
                    " {} cannot hurt {unhurt} of them at all, which counts in the verdict.",
                    capitalized(who)
                );
            }
        }
        for (way, words) in [(1.0, "best"), (-1.0, "worst")] {
            let named = self
                .extremes(overall, way)
                .into_iter()
                .map(|(monster, it)| format!("{} ({})", self.label(monster), brief(&it)));
            let named: Vec<_> = named.collect();
            if !named.is_empty() {
                text += &format!(
                    " {} does {words} against {}.",
                    capitalized(&self.compared()[0]),
                    listed(&named, "and")
                );
            }
        }
        text
    }

    fn against_tags(&self, overall: Standing) -> Option<String> {
        let key = |way: f64, it: &Standing| (way * it.lead().value, way * it.difference.value);
        let end = |(way, words): (f64, &str)| {
            let clear =
                self.verdict.tags.iter().filter(|it| !it.1.is_identical && it.1.stands_out(overall) == way);
            let (tag, standing) = clear.reduce(|a, b| if key(way, &b.1) > key(way, &a.1) { b } else { a })?;
            Some(format!("{words} against those tagged `{tag}` ({})", brief(standing)))
        };
        let ends: Vec<_> = [(1.0, "best"), (-1.0, "worst")].into_iter().filter_map(end).collect();
        (!ends.is_empty())
            .then(|| format!("Among kinds of monster, {} does {}.", self.compared()[0], ends.join(", and ")))
    }

    fn xp(&self) -> Option<String> {
        let [own, theirs] = self.entrant.classes.as_ref()?;
        let suggested =
            |(level, it): (usize, Standing)| Some((level, round_xp(self.suggested_xp(level, &it)?.value)));
        let steps: Vec<_> = self.levels().filter(|it| it.0 > 1).filter_map(suggested).collect();
        let ((first, least), rest) = steps.split_first()?;
        let rest = rest.iter().map(|(level, xp)| format!("{level} at {}", grouped(*xp)));
        let table: Vec<_> =
            [format!("level {first} at {} XP", grouped(*least))].into_iter().chain(rest).collect();
        let mut text = format!(
            "To fight as well as the {theirs} for the same XP, the {own} would reach {}.",
            listed(&table, "and")
        );
        let side = |(level, it): &(usize, Standing)| {
            let (fair, now) = (self.suggested_xp(*level, it)?, self.present_xp(*level)?);
            Some(
                i32::from(now > fair.high * (1.0 + NEAR_ENOUGH))
                    - i32::from(now < fair.low * (1.0 - NEAR_ENOUGH)),
            )
        };
        let asks = [(1, "more"), (-1, "less")].into_iter().filter_map(|(way, words)| {
            let levels: Vec<_> = self.levels().filter(|it| side(it) == Some(way)).map(|it| it.0).collect();
            (!levels.is_empty()).then(|| format!("{words} at {}", named_levels(&levels)))
        });
        let asks: Vec<_> = asks.collect();
        if !asks.is_empty() {
            text += &format!(" Its own table asks {}.", asks.join(", and "));
        }
        let flat: Vec<_> =
            steps.windows(2).filter(|pair| pair[1].1 <= pair[0].1).map(|pair| pair[1].0).collect();
        if !flat.is_empty() {
            text += &format!(
                " The suggestion does not rise at {}, where the {own} fights like no higher a {theirs} than before.",
                named_levels(&flat)
            );
        }
        Some(text + " This prices one fight on a fresh day, and nothing else that a class can do.")
    }
}

/// A lead in levels, or the win rates where there is none.
pub(super) fn brief(standing: &Standing) -> String {
    let [own, rival] = standing.win_rates.map(percent);
    match standing.levels {
        Some(levels) if levels.low.is_finite() && levels.high.is_finite() => {
            format!("{} levels", signed(levels.value, 1))
        }
        _ => format!("winning {own} to its rival's {rival}"),
    }
}
