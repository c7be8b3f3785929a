//! The tables of the written report.

use super::Block;
use crate::estimate::{
    CauseResult, CellResult, CombatantResult, Estimate, Metric, ROOM_COLUMNS, RoomColumn, RoomResult,
    RuleResult,
};
use crate::report::dimension::Dimension;
use crate::report::study::{Outcome, StudyView, distinct};
use crate::report::thinning::thin;
use crate::report::{number, table, words};

pub(super) struct TextTable {
    /// The CSV file that has every row.
    pub sheet: &'static str,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<TextEntry>>,
    dimensions: Vec<Dimension>,
    /// The sweep point of each row.
    points: Vec<Vec<usize>>,
}

#[derive(Default)]
pub(super) struct TextEntry {
    pub text: String,
    /// What a figure sorts by. Words have none.
    pub order: Option<f64>,
}

impl TextTable {
    pub fn is_figures(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row.get(column).is_some_and(|entry| entry.order.is_some()))
    }

    /// At most `most` rows, and what to say if that is not all.
    pub fn some_rows(&self, most: usize) -> (Vec<&[TextEntry]>, Option<String>) {
        let points: Vec<_> = self.points.iter().map(Vec::as_slice).collect();
        let (rows, shortfall) = thin(&self.dimensions, &points, most, self.sheet);
        (rows.into_iter().map(|row| &self.rows[row][..]).collect(), shortfall)
    }

    /// Each row begins with its cell's variant and sweep point. Without rows there is no table, and no `note`.
    fn blocks<'a>(
        study: &StudyView,
        (sheet, note): (&'static str, String),
        headings: impl IntoIterator<Item = String>,
        rows: impl Iterator<Item = (&'a CellResult, Vec<TextEntry>)>,
    ) -> Vec<Block> {
        let labels = study.dimensions.iter().map(|dimension| dimension.label.clone());
        let headings = ["variant".into()].into_iter().chain(labels).chain(headings);
        let row = |(cell, entries): (&CellResult, _)| {
            let steps = study.dimensions.iter().enumerate().map(|(axis, dimension)| {
                let Some(&step) = cell.point.get(axis) else { return TextEntry::default() };
                let order = dimension.numbers.as_ref().and_then(|numbers| numbers.get(step).copied());
                TextEntry { text: dimension.step(step).into(), order }
            });
            [name(&study.name(cell.variant))].into_iter().chain(steps).chain(entries).collect()
        };
        let rows: Vec<_> = rows.collect();
        let table = Self {
            dimensions: study.dimensions.clone(),
            points: rows.iter().map(|(cell, _)| cell.point.clone()).collect(),
            sheet,
            headings: headings.map(|it| words::capitalized(&it)).collect(),
            rows: rows.into_iter().map(row).collect(),
        };
        if table.rows.is_empty() { Vec::new() } else { vec![Block::Note(note), Block::Table(table)] }
    }
}

fn name(text: &str) -> TextEntry {
    TextEntry { text: text.into(), order: None }
}

fn figure(text: String, order: f64) -> TextEntry {
    TextEntry { text, order: Some(order) }
}

fn brief(metric: Metric, estimate: Estimate) -> TextEntry {
    figure(number::brief(metric, estimate), estimate.value)
}

/// The cells that have a headline figure.
fn fought<'a>(study: &'a StudyView) -> impl Iterator<Item = &'a Outcome<'a>> + Clone {
    study.fought().into_iter().flat_map(|it| study.outcomes(it)).filter(|outcome| outcome.headline.is_some())
}

pub(super) fn results(study: &StudyView) -> Vec<Block> {
    let (results, headline) = (study.results, study.results.headline);
    let estimate = |cell: &CellResult, metric: Metric| cell.figure(results, metric);
    let occurs = |metric| fought(study).any(|it| estimate(it.cell, metric).is_some_and(|it| it.value != 0.0));
    let mut others = results.metrics();
    let is_usual = |it| results.is_released(it) && !matches!(it, Metric::Stalemate | Metric::Retreat);
    let first = table::leading(results);
    others.retain(|&it| it != headline && !first.contains(&it) && (occurs(it) || is_usual(it)));
    others.retain(|&metric| fought(study).any(|it| estimate(it.cell, metric).is_some()));
    let compared = fought(study).any(|outcome| outcome.effect.is_some());

    let mut headings: Vec<_> =
        first.iter().chain([&headline]).map(|&it| table::heading(results, it).to_owned()).collect();
    headings.extend(compared.then(|| "against the baseline".into()));
    headings.extend(others.iter().map(|&metric| table::heading(results, metric).into()));
    let row = |outcome: &Outcome| {
        let in_full = |&metric: &Metric| {
            estimate(outcome.cell, metric)
                .map(|it| figure(number::in_full(metric, it), it.value))
                .unwrap_or_default()
        };
        let change = outcome.effect.map(|effect| {
            let doubt = if number::too_close(effect.difference) && !results.exact { " ?" } else { "" };
            let text = number::change_in_full(headline, effect.difference, "") + doubt;
            figure(if effect.identical { "identical".into() } else { text }, effect.difference.value)
        });
        let change = compared.then(|| change.unwrap_or_else(|| figure(String::new(), 0.0)));
        let others = others.iter().map(|&it| estimate(outcome.cell, it).map(|figure| brief(it, figure)));
        first
            .iter()
            .chain([&headline])
            .map(in_full)
            .chain(change)
            .chain(others.map(Option::unwrap_or_default))
            .collect()
    };
    let mut note = format!(
        "TPK is a total party kill. Deaths and damage are the party's, and slain counts monsters; all are means for one {}.",
        words::trial(results)
    );
    if !results.exact {
        let doubt = if compared { format!(", and ? is {}", words::doubt(results)) } else { String::new() };
        note += &format!(" Brackets hold 95% intervals{doubt}.");
    }
    TextTable::blocks(study, ("summary.csv", note), headings, fought(study).map(|it| (it.cell, row(it))))
}

pub(super) fn rooms(study: &StudyView) -> Vec<Block> {
    let row = |room: &RoomResult| {
        let entry = |(column, figure): &RoomColumn| {
            let like = if column.ends_with("_rate") { Metric::Win } else { Metric::Deaths };
            figure(room).map(|it| brief(like, it)).unwrap_or_default()
        };
        [name(&words::clean(&room.name))].into_iter().chain(ROOM_COLUMNS.iter().map(entry)).collect()
    };
    let headings = [
        "room",
        "reached",
        "cleared",
        "deaths",
        "deaths if reached",
        "TPK",
        "turns back",
        "fights",
        "damage",
        "gold",
    ];
    let note = "Shares of all expeditions, and means for one. The intervals are in rooms.csv.".to_owned();
    let rows = fought(study).flat_map(|it| it.cell.site.rooms.iter().map(|room| (it.cell, row(room))));
    TextTable::blocks(study, ("rooms.csv", note), headings.map(String::from), rows)
}

pub(super) fn deaths(study: &StudyView) -> Vec<Block> {
    let entries = fought(study)
        .filter(|it| !it.cell.drill)
        .flat_map(|it| it.cell.combatants.iter().map(move |entry| (it.cell, entry)));
    let causes = distinct(entries.clone().flat_map(|(_, entry)| &entry.deaths_by_cause).map(|it| &it.0));
    let knockouts = entries.clone().any(|(_, entry)| entry.knockout_rate.value > 0.0);
    let mut headings = ["side", "combatant", "dies"].map(String::from).to_vec();
    headings.extend(causes.iter().map(|cause| format!("of {cause}")));
    headings.extend(knockouts.then(|| "knocked out".into()));
    headings.extend(["damage dealt", "damage taken"].map(String::from));
    let row = |cell, entry: &CombatantResult| {
        let mut row = vec![name(entry.side), name(&entry.name), brief(Metric::Win, entry.death_rate)];
        row.extend(causes.iter().map(
            |&cause| match entry.deaths_by_cause.iter().find(|it| it.0 == *cause) {
                Some(&(_, rate)) => figure(number::share(rate, study.results.trials_of(cell)), rate),
                None => figure("–".into(), 0.0),
            },
        ));
        row.extend(knockouts.then(|| brief(Metric::Win, entry.knockout_rate)));
        row.extend([entry.damage_dealt, entry.damage_taken].map(|it| brief(Metric::DamageTaken, it)));
        row
    };
    let note = format!(
        "For one member in one {}. The causes add up to the chance that it dies.{}",
        words::trial(study.results),
        if study.results.series { " Any who replace the dead count as members too." } else { "" }
    );
    TextTable::blocks(
        study,
        ("combatants.csv", note),
        headings,
        entries.map(|(cell, entry)| (cell, row(cell, entry))),
    )
}

/// Left out if all that they ever do is die of their wounds.
pub(super) fn causes(study: &StudyView) -> Vec<Block> {
    let all = fought(study).flat_map(|it| it.cell.causes.iter().map(move |cause| (it.cell, cause)));
    let all = all.filter(|(_, cause)| cause.side == "monsters");
    let is_telling = all.clone().any(|(_, cause)| cause.name != "damage" || cause.felled() > cause.slain);
    let row = |cause: &CauseResult| {
        let means = [Some(cause.slain), cause.helpless, cause.fled];
        let means = means.map(|mean| mean.map(|it| figure(number::decimal(it, 2), it)));
        let figures = means.into_iter().chain([cause.decided.map(|it| brief(Metric::Win, it))]);
        [name(&cause.name)].into_iter().chain(figures.map(Option::unwrap_or_default)).collect()
    };
    let note = format!(
        "The mean number of monsters per {}. A cause decides a fight that is won if it beats most of the monsters.",
        words::trial(study.results)
    );
    let headings = ["cause", "slain", "put out of the fight", "fled", "fights decided"].map(String::from);
    let rows = all.filter(|_| is_telling).map(|(cell, cause)| (cell, row(cause)));
    TextTable::blocks(study, ("causes.csv", note), headings, rows)
}

pub(super) fn rules(study: &StudyView) -> Vec<Block> {
    let all = || study.results.cells.iter().flat_map(|cell| cell.rules.iter().map(move |rule| (cell, rule)));
    let stirred = |rule: &RuleResult| rule.changes > 0.0 || rule.counters.iter().any(|it| it.1 > 0.0);
    let fired = distinct(all().filter(|(_, rule)| stirred(rule)).map(|(_, rule)| &rule.name));
    let mean = |value: f64| number::decimal(value, 2);
    let counted = all().any(|(_, rule)| fired.contains(&&rule.name) && !rule.counters.is_empty());
    let rows = all().filter(|(_, rule)| fired.contains(&&rule.name)).map(|(cell, rule)| {
        let counters: Vec<_> =
            rule.counters.iter().map(|(name, rise)| format!("{name} {}", mean(*rise))).collect();
        let row = [name(&rule.name), figure(mean(rule.changes), rule.changes)];
        (cell, row.into_iter().chain(counted.then(|| name(&counters.join(", ")))).collect())
    });
    let headings = ["rule", "fired"].into_iter().chain(counted.then_some("counters")).map(String::from);
    let note = format!(
        "The mean number of times in a {} that each rule changed something{}.",
        words::trial(study.results),
        if counted { ", and how far its counters rose" } else { "" }
    );
    let mut blocks = TextTable::blocks(study, ("rules.csv", note), headings, rows);
    let used = |name: &&String| {
        study.results.background.rules.iter().any(|rule| rule.name == **name && !rule.only_bundles)
    };
    let idle = all().map(|(_, rule)| &rule.name).filter(|name| !fired.contains(name)).filter(used);
    let idle: Vec<_> = distinct(idle.map(String::as_str));
    blocks.extend((!idle.is_empty()).then(|| Block::Text(format!("Never fired: {}.", idle.join(", ")))));
    blocks
}
