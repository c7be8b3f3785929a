//! What `hitdice diff` prints, and what a second run into a folder says of the first.

use super::{Answer, some_of};
use crate::diff::{Compared, Diff, FigureName, InputChange, InputKind, Moved, SavedRun};
use crate::estimate::{Estimate, Metric};
use crate::report::study::distinct;
use crate::report::{number, paragraph, words};

/// Of changes to the inputs, and of figures that moved, unless all are asked for.
const MOST_LISTED: usize = 20;
const LONGEST_VALUE: f64 = 200.0;

pub(crate) fn text(diff: &Diff, [old, new]: [&SavedRun; 2], all: bool) -> String {
    let most = if all { usize::MAX } else { MOST_LISTED };
    let mut lines = paragraph(&new.title, "");
    lines.push(String::new());
    lines.push(
        if diff.inputs.is_empty() { "No input is known to have changed." } else { "Inputs:" }.to_owned(),
    );
    for change in diff.inputs.iter().take(most) {
        lines.extend(paragraph(&input(change), "    ").iter().map(|line| format!("  {line}")));
    }
    if diff.inputs.len() > most {
        lines.push(format!("  and {} more, which --all lists", diff.inputs.len() - most));
    }
    let answer = moves(diff, [old, new], Some(most));
    format!("{}\n\n{}", lines.join("\n"), answer.text().trim_start())
}

/// The figures that moved. `most` is the command line's limit on them, which a flag lifts.
pub(crate) fn moves(diff: &Diff, [old, new]: [&SavedRun; 2], most: Option<usize>) -> Answer {
    let (most, advice) = most.map_or((MOST_LISTED / 2, ""), |most| (most, ": --all lists them"));
    // The headlines leave room for some of the rest.
    let headlines = diff.headlines.moved.iter().take(most - diff.others.moved.len().min(most / 2));
    let shown: Vec<_> = headlines.chain(&diff.others.moved).take(most).collect();
    let unshown = diff.headlines.moved.len() + diff.others.moved.len() - shown.len();
    let headings = ["figure", "old", "new", "change (95% interval)"];
    let findings = [
        Some(verdict(diff, [old, new])),
        (!diff.others.moved.is_empty()).then(|| others(diff)),
        (unshown > 0).then(|| format!("The table leaves out {unshown} more that moved{advice}.")),
        only_in("old", &diff.only_old),
        only_in("new", &diff.only_new),
    ];
    Answer {
        headings: headings.into_iter().filter(|_| !shown.is_empty()).map(str::to_owned).collect(),
        rows: shown.into_iter().map(row).collect(),
        findings: findings.into_iter().flatten().chain(cautions([old, new])).collect(),
        small_print: if diff.identical || old.fights.or(new.fights).is_none() { "" } else { METHOD }
            .to_owned(),
        ..Answer::default()
    }
}

const METHOD: &str = "A figure has moved if it passes a bar that allows for how many were compared: where nothing has changed, at \
    most 1 diff in 20 shows any.";

/// A line or two.
pub(crate) fn note(diff: &Diff, runs: [&SavedRun; 2]) -> String {
    let inputs: Vec<_> = diff.inputs.iter().map(input).collect();
    let inputs = match inputs.is_empty() {
        true => String::new(),
        false => format!(" ({})", words::shorten(&some_of(&inputs, 1), 60.0, words::columns)),
    };
    paragraph(&format!("Since the last run here{inputs}: {}", verdict(diff, runs)), "").join("\n")
}

pub(crate) fn input(change: &InputChange) -> String {
    let name = &change.name;
    let short = |value: &str| words::shorten(&words::clean(value), LONGEST_VALUE, words::columns);
    match (change.kind, change.old.as_deref().map(short), change.new.as_deref().map(short)) {
        (InputKind::Rule, None, _) => format!("the rule {name} is now in force"),
        (InputKind::Rule, _, None) => format!("the rule {name} is no longer in force"),
        (InputKind::Rule, ..) => format!("the text of the rule {name} has changed"),
        (InputKind::Stated, None, _) => format!("now: {name}"),
        (InputKind::Stated, ..) => format!("was: {name}"),
        (_, Some(old), Some(new)) => format!("{name}: {old} → {new}"),
        (_, None, new) => format!("added {name} = {}", new.unwrap_or_default()),
        (_, Some(old), None) => format!("removed {name} = {old}"),
    }
}

fn verdict(diff: &Diff, [old, new]: [&SavedRun; 2]) -> String {
    let Compared { count, moved, blind_spot } = &diff.headlines;
    if old.unit != new.unit {
        return format!(
            "One run's figures are for one {} and the other's for one {}, so none is compared.",
            old.unit, new.unit
        );
    } else if diff.shared == 0 {
        return "The two runs have no variant and sweep point in common, so no figure is compared."
            .to_owned();
    } else if count + diff.others.count == 0 {
        return "There are too few fights to compare any figure.".to_owned();
    } else if diff.identical {
        return "Every figure that both runs have is the same.".to_owned();
    }
    if let Some(most) = moved.first() {
        return match count {
            1 => format!("{}.", words::capitalized(&movement(most))),
            _ => format!("{} of {count} results moved, most where {}.", moved.len(), movement(most)),
        };
    }
    let headline = FigureName { column: new.headline.clone(), of: String::new(), step: None, lead: false };
    let still = match (count, diff.others.moved.first()) {
        (0, Some(most)) => return format!("The clearest move is that {}.", movement(most)),
        (_, Some(_)) => format!("The {} did not move beyond noise", name(&headline)),
        (_, None) => "No figure moved beyond noise".to_owned(),
    };
    let unseen = number::change(metric(&headline), *blind_spot);
    match *count > 0 && old.fights.or(new.fights).is_some() {
        true => format!(
            "{still}; a change in the {} of under {}{} could pass unseen.",
            name(&headline),
            &unseen[1..],
            unit(&headline)
        ),
        false => format!("{still}."),
    }
}

fn others(diff: &Diff) -> String {
    let columns = diff.others.moved.iter().map(|it| name(&FigureName { step: None, ..it.figure.clone() }));
    format!("What else moved: {}.", some_of(&distinct(columns), 6))
}

fn only_in(run: &str, cells: &[String]) -> Option<String> {
    let cells: Vec<_> =
        cells.iter().map(|it| if it.is_empty() { "its one result" } else { it }.to_owned()).collect();
    (!cells.is_empty()).then(|| format!("Only the {run} run has: {}.", some_of(&cells, 4)))
}

fn cautions(runs: [&SavedRun; 2]) -> impl Iterator<Item = String> {
    runs.into_iter().zip(["old", "new"]).flat_map(|(run, which)| {
        let partial = run.partial.then(|| format!("The {which} run was stopped early."));
        let keyless = run.inputs.is_none().then(|| {
            format!("The {which} results do not hold their scenario, so of the inputs only the rules and settings are compared.")
        });
        partial.into_iter().chain(keyless)
    })
}

fn movement(it: &Moved) -> String {
    let way = if it.change.value > 0.0 { "rose" } else { "fell" };
    let cell = if it.cell.is_empty() { String::new() } else { format!(" ({})", it.cell) };
    format!("the {} {way} from {} to {}{cell}", name(&it.figure), level(it, it.old), level(it, it.new))
}

fn row(it: &Moved) -> Vec<String> {
    let figure =
        if it.cell.is_empty() { name(&it.figure) } else { format!("{}: {}", it.cell, name(&it.figure)) };
    vec![
        figure,
        level(it, it.old),
        level(it, it.new),
        number::change_in_full(metric(&it.figure), it.change, ""),
    ]
}

fn level(it: &Moved, figure: Estimate) -> String {
    let metric = metric(&it.figure);
    if it.figure.lead { number::change(metric, figure.value) } else { number::value(metric, figure) }
}

fn name(figure: &FigureName) -> String {
    let column = figure.column.replace('_', " ").replace("tpk", "TPK");
    let lead = figure.lead.then_some("less the baseline's");
    let parts =
        [Some(figure.of.as_str()).filter(|it| !it.is_empty()), Some(&column), figure.step.as_deref(), lead];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// A measure that is written as this figure should be.
fn metric(figure: &FigureName) -> Metric {
    if figure.column.ends_with("_rate") || figure.step.is_some() { Metric::Win } else { Metric::Rounds }
}

fn unit(figure: &FigureName) -> &'static str {
    if metric(figure).is_rate() { " points" } else { "" }
}
