//! Survival curves: a chart for each kind of item and each unit of use.

use super::lines::{self, Panel, PlottedLine};
use super::page::{self, Swatch};
use super::scale::{AxisUnit, Ruler, Scale};
use super::slice::Slice;
use super::theme::{self, MOST_SERIES, Pen};
use super::{Chart, medians};
use crate::estimate::{CurveStep, Estimate};
use crate::report::lifetime::{SLIGHT, Subject};
use crate::report::study::{StudyView, distinct, spread};
use crate::report::words::capitalized;

const MOST_PANELS: usize = 12;
/// So small a share that `ended` first gets a note, and no panels.
const FEW: f64 = 0.02;
const SPENT: f64 = 0.001;
const MOST_POINTS: usize = 300;

/// Curves that share a panel.
struct CurveGroup<'a> {
    title: String,
    /// Set if all its curves are of one variant.
    variant: Option<usize>,
    curves: Vec<(Pen, &'a [CurveStep])>,
}

pub(super) fn charts(study: &StudyView) -> Vec<Chart> {
    let subjects = Subject::all(&study.results.cells);
    let chart = |kind| {
        let alike = subjects.iter().copied().filter(|subject| (subject.item, subject.unit) == kind);
        chart(study, &alike.collect::<Vec<_>>())
    };
    distinct(subjects.iter().map(|subject| (subject.item, subject.unit)))
        .into_iter()
        .filter_map(chart)
        .collect()
}

fn chart(study: &StudyView, subjects: &[Subject]) -> Option<Chart> {
    let subject = *subjects.first()?;
    let dimensions = subject.dimensions(study);
    let mut slice = Slice::new(study, &dimensions, 1);
    let (mut keys, groups) = arrange(study, subjects, &mut slice);
    let most_ended = groups.iter().map(CurveGroup::ended).fold(0.0, f64::max);
    let groups =
        slice.first(groups, if most_ended > FEW { MOST_PANELS / 3 } else { MOST_PANELS }, "sets of curves");
    let curves = || groups.iter().flat_map(|group| &group.curves).map(|&(_, steps)| steps);
    let firsts = study.results.cells.iter().flat_map(|cell| subjects.iter().filter_map(|it| it.first(cell)));
    let first = firsts.min()?;
    let last = curves().map(settled).max()?.max(first + 1);
    let span = (first, last);
    if curves().any(|steps| steps.len() > last + 1) {
        slice.notes.push(format!("The flat tail beyond {last} {} is left off.", subject.unit));
    }

    let (mut panels, mut halves) = (Vec::new(), Vec::new());
    let [sound, lost, ended] = match subject.item {
        _ if subject.climbs() => ["who reach it", "who die before it", "still short of it"],
        "self" => ["still standing", subject.fate(), "ended first"],
        _ => ["still in use", subject.fate(), "ended first"],
    };
    for group in &groups {
        halves.push((panels.len(), if subject.climbs() { Vec::new() } else { group.medians() }));
        // With many groups each has a row of its own, so that like panels line up.
        if group.ended() > FEW || (most_ended > FEW && groups.len() > 2) {
            // A falling curve alone would be read as ruin, so the two ways to leave it are shown too.
            panels.push(group.panel(sound, span, |step| step.surviving));
            panels.push(group.panel(lost, span, |step| Estimate::exact(step.ruined)));
            panels.push(group.panel(ended, span, |step| Estimate::exact(step.ended)));
        } else {
            let mut panel =
                group.panel(if groups.len() > 1 { sound } else { "" }, span, |step| step.surviving);
            for line in &mut panel.lines {
                // Curves that have run out would only lie in a heap along the axis.
                let spent = line.points.iter().position(|(_, share)| share.value < SPENT);
                line.points.truncate(spent.map_or(usize::MAX, |at| at + 1));
            }
            panels.push(panel);
        }
    }
    let split = panels.len() > groups.len();
    if split && subject.climbs() {
        let note =
            "Those still short of a level were alive when the series stopped. The three shares sum to 100%.";
        slice.notes.push(note.into());
    } else if split {
        slice.notes.push(format!(
            "“Ended first” is not {lost}: {}. The three shares sum to 100%.",
            subject.ending()
        ));
    } else if most_ended > SLIGHT {
        slice.notes.push(format!(
            "For up to {:.1}%, {}; they leave the curve too.",
            most_ended * 100.0,
            subject.ending()
        ));
    }

    let what = match (subjects, subject.item) {
        ([only], _) => only.name(),
        (_, "self") => "each combatant".into(),
        (_, "armor") => "armour".into(),
        (_, item) => format!("a {item}"),
    };
    let mut title = match subject.climbs() {
        true => format!("how often {what} reaches each level"),
        false => format!("how many {} {what} lasts", subject.unit),
    };
    // A panel on its own has no title, so the chart's says whose it is.
    if let [CurveGroup { variant: Some(only), .. }] = groups[..]
        && study.results.variants.len() > 1
    {
        let name = study.name(only);
        title += &if name == "drill" { " in a drill".into() } else { format!(" in “{name}”") };
    }
    let mut canvas = page::start(study, &slice.title(&title));
    if let [(_, halves)] = &halves[..] {
        for (label, swatch) in &mut keys {
            let own =
                halves.iter().find(|(pen, _)| matches!(swatch, Swatch::Line(it) if it.marker == pen.marker));
            label.extend(own.map(|(_, at)| format!(" ({at})")));
        }
    }
    if keys.len() > 1 {
        page::legend(&mut canvas, slice.free.first().map_or("", |&axis| &dimensions[axis].label), &keys);
    }
    let x = match (subject.unit, subject.item) {
        ("attacks", "weapon") => "attacks made with it",
        ("attacks", _) => "attacks faced",
        ("levels", _) => "level",
        (unit, _) => unit,
    };
    let y =
        Scale::new(&if split { "share".into() } else { format!("share {sound}") }, AxisUnit::Percent, [1.0]);
    let frames = lines::frames(&mut canvas, &panels, &Ruler::counting(x, first, last), &y);
    slice.notes.extend(lines::stroke_all(&mut canvas, &panels, &frames, &y));
    // The marker at its median is enough to tell a curve by.
    if split || halves.iter().zip(&groups).any(|((_, halves), group)| halves.len() < group.curves.len()) {
        lines::mark_all(&mut canvas, &panels, &frames, &y);
    }
    halves.iter().for_each(|(panel, halves)| medians::draw(&mut canvas, frames[*panel], halves, last));
    if halves.iter().any(|(_, halves)| !halves.is_empty()) {
        let fate = if subject.item == "self" { "have fallen" } else { "are ruined" };
        slice
            .notes
            .insert(0, format!("The figures are medians: half {fate} after so many {}.", subject.unit));
    }
    Some(page::close(
        canvas,
        study.results,
        &format!("survival-{}-{}", subject.item, subject.unit),
        &slice.notes,
    ))
}

/// The legend and the groups: a curve for each step of a sweep, or else for each variant.
fn arrange<'a>(
    study: &StudyView<'a>,
    subjects: &[Subject],
    slice: &mut Slice,
) -> (Vec<(String, Swatch)>, Vec<CurveGroup<'a>>) {
    let mut variants: Vec<_> = (0..study.results.variants.len()).collect();
    // A drill shows a thing's whole life in attacks. The real fights of a series cut it short, and have their own chart.
    let drills =
        study.variants_with(|it| it.cell.drill && subjects.iter().any(|one| one.steps(it.cell).is_some()));
    if study.results.series && subjects[0].unit == "attacks" && !drills.is_empty() && drills != variants {
        slice.notes.push("Only the drill is shown; survival.csv has the real fights too.".into());
        variants = drills;
    }
    // A series with no variant of its own takes that of the group that it is drawn in.
    let (series, sets): (Vec<_>, Vec<_>) = match slice.free.first().copied() {
        Some(axis) => {
            let steps = slice.steps(axis, 8);
            let series = steps.iter().enumerate().map(|(rank, &step)| {
                let pen = Pen { color: theme::ranked(theme::GRADES, rank, steps.len()), marker: rank };
                (slice.dimensions[axis].step(step).to_owned(), pen, None, slice.point(&[step]))
            });
            (series.collect(), variants.into_iter().map(Some).collect())
        }
        None => {
            let variants = slice.first(variants, MOST_SERIES, "variants").into_iter();
            (
                variants.map(|it| (study.name(it), Pen::distinct(it), Some(it), slice.point(&[]))).collect(),
                vec![None],
            )
        }
    };
    let mut groups = Vec::new();
    for subject in subjects {
        for &set in &sets {
            let curves = series.iter().filter_map(|(_, pen, variant, point)| {
                Some((*pen, subject.steps(study.at(variant.or(set)?, point)?.cell)?))
            });
            let names = [
                set.filter(|_| sets.len() > 1).map(|variant| study.name(variant)),
                (subjects.len() > 1).then(|| subject.name()),
            ];
            let title = names.into_iter().flatten().collect::<Vec<_>>().join(", ");
            groups.push(CurveGroup { title, variant: set, curves: curves.collect() });
        }
    }
    let climbing = subjects.iter().any(|subject| subject.climbs());
    let telling = |steps: &[CurveStep]| climbing || steps.iter().any(|step| step.ruined > 0.0);
    groups.retain(|group| group.curves.iter().any(|(_, steps)| telling(steps)));
    if let ([only], [_]) = (&mut groups[..], subjects) {
        only.title.clear();
    }
    (series.into_iter().map(|(label, pen, ..)| (label, Swatch::Line(pen))).collect(), groups)
}

/// The step after which a curve's flat tail can be left off. A short curve is kept whole.
fn settled(steps: &[CurveStep]) -> usize {
    let (last, end) = (steps.len().saturating_sub(1), steps.last().map_or(0.0, |end| end.surviving.value));
    let near = 0.01 * (1.0 - end);
    let settled = steps.iter().position(|step| step.surviving.value - end <= near).unwrap_or(last);
    if settled * 5 > last * 4 || last <= 20 { last } else { settled.next_multiple_of(5) }
}

impl CurveGroup<'_> {
    /// The largest share that ended first.
    fn ended(&self) -> f64 {
        self.curves.iter().filter_map(|(_, steps)| steps.last()).fold(0.0, |most, step| step.ended.max(most))
    }

    /// Where half are ruined, unless so many ended first that this is not the item's own life.
    fn medians(&self) -> Vec<(Pen, usize)> {
        let median = |&(pen, steps): &(Pen, &[CurveStep])| {
            let at = steps.iter().position(|step| step.ruined >= 0.5)?;
            (steps[at].ended <= SLIGHT).then_some((pen, at))
        };
        self.curves.iter().filter_map(median).collect()
    }

    fn panel(&self, share: &str, (first, last): (usize, usize), pick: fn(&CurveStep) -> Estimate) -> Panel {
        let places = spread(last - first + 1, MOST_POINTS);
        let line = |&(pen, steps): &(Pen, &[CurveStep])| {
            let points = places
                .iter()
                .filter_map(|&at| Some((at as f64 / (last - first) as f64, pick(steps.get(first + at)?))));
            PlottedLine { pen, points: points.collect() }
        };
        let title = match (self.title.as_str(), share) {
            ("", share) => capitalized(share),
            (title, "") => title.into(),
            (title, share) => format!("{}: {share}", theme::HEADING.shorten(title, 400.0)),
        };
        Panel { title, lines: self.curves.iter().map(line).collect() }
    }
}
