//! Charts of the headline measure, of its difference from the baseline, and of the measures that go with it.

use super::heat::{self, Tile};
use super::lines::{self, Panel, PlottedLine};
use super::page::{self, Swatch};
use super::rows::{self, ChartRow, MOST_ROWS, RowSection};
use super::scale::{AxisUnit, Ruler, Scale};
use super::slice::Slice;
use super::theme::{self, Pen};
use super::view::{MeasureView, Reference};
use super::{Chart, grid};
use crate::estimate::Estimate;
use crate::report::study::StudyView;
use crate::report::words;

/// Thin bars in one picture.
const MOST_BARS: usize = 120;
const MOST_PANELS: usize = 9;

pub(super) fn charts(study: &StudyView) -> Vec<Chart> {
    let results = study.results;
    let level = |metric| MeasureView { study, metric, difference: false };
    let differs = study.variants_with(|outcome| outcome.effect.is_some_and(|it| it.difference.value != 0.0));
    let difference = MeasureView { difference: true, ..level(results.headline) };
    let views = [level(results.headline)].into_iter().chain((!differs.is_empty()).then_some(difference));
    let views = views.chain(results.companions().into_iter().map(level));
    views.filter(|view| !view.variants().is_empty()).flat_map(MeasureView::charts).collect()
}

impl MeasureView<'_> {
    fn charts(self) -> Vec<Chart> {
        let (name, axes) = (self.name(), self.study.moving_axes().len());
        let names = [name.to_owned(), format!("{name}-lines")];
        match axes {
            _ if self.variants().into_iter().all(|variant| self.reference(variant).is_some()) => {
                names.iter().take(axes.max(1)).map(|name| self.rows(name)).collect()
            }
            0 => vec![self.rows(name)],
            1 => vec![self.along(name)],
            _ => vec![self.heat(), self.along(&names[1])],
        }
    }

    /// A row for each variant, where there is no sweep or it moves none of them.
    fn rows(self, name: &str) -> Chart {
        let Self { study, .. } = self;
        let mut slice = Slice::new(study, &study.dimensions, 0);
        let point = slice.point(&[]);
        let row = |variant| {
            let mut row = self.row(variant, &point)?;
            if self.difference {
                (row.stack.parts, row.dot) = (Vec::new(), Some(Pen::distinct(variant)));
            }
            Some(row)
        };
        let rows: Vec<_> =
            slice.first(self.variants(), MOST_ROWS, "variants").into_iter().filter_map(row).collect();
        if !study.moving_axes().is_empty() {
            slice.notes.push("These figures are the same at every point of the sweep.".into());
        }
        let (label, unit) = self.axis();
        let mut canvas = page::start(study, &self.title(&slice, ""));
        rows::draw(&mut canvas, &rows, &Scale::around(&label, unit, rows.iter().map(|row| row.stack.total)));
        page::close(canvas, study.results, name, &slice.notes)
    }

    /// Along one axis, with a panel for each step of a second.
    fn along(self, name: &str) -> Chart {
        let dimensions = &self.study.dimensions;
        let mut slice = Slice::new(self.study, dimensions, 2);
        if let [words, numbers] = slice.free[..]
            && (dimensions[words].is_words() && !dimensions[numbers].is_words())
            && dimensions[words].steps.len() <= MOST_PANELS
        {
            slice.free.reverse();
        }
        if dimensions[slice.free[0]].is_words() { self.bars(slice, name) } else { self.lines(slice, name) }
    }

    fn scale(self, estimates: impl Iterator<Item = Estimate>, references: &[Reference]) -> Scale {
        let (label, unit) = self.axis();
        Scale::around(&label, unit, estimates.chain(references.iter().map(|it| it.estimate)))
    }

    /// In the order of the variants. A lone variant needs none.
    fn keys(
        self,
        moved: &[usize],
        swatch: fn(Pen) -> Swatch,
        references: &[Reference],
    ) -> Vec<(String, Swatch)> {
        let key = |&variant: &usize| (variant, (self.study.name(variant), swatch(Pen::distinct(variant))));
        let mut keys: Vec<_> =
            moved.iter().map(key).chain(references.iter().map(|it| (it.variant, it.key()))).collect();
        keys.sort_by_key(|(variant, _)| *variant);
        let is_needed = keys.len() > 1 || self.difference;
        keys.into_iter().map(|(_, key)| key).filter(|_| is_needed).collect()
    }

    /// Nothing lies between two words, so each has bars and no line joins them.
    fn bars(self, mut slice: Slice, name: &str) -> Chart {
        let Self { study, .. } = self;
        let (variants, references) = self.series(&mut slice);
        let words = slice.dimensions[slice.free[0]].steps.len();
        let panels = slice.panels((MOST_BARS / (variants.len() * words)).clamp(2, MOST_PANELS));
        let figures = |slice: &Slice, step| {
            let at = |&variant: &usize| Some(self.at(variant, &slice.point(&[step, panels[0].0]))?.value);
            variants.iter().filter_map(at).collect()
        };
        let steps = slice.ranked((MOST_BARS / (variants.len() * panels.len())).min(MOST_BARS / 2), figures);
        let bar = |variant, step, panel| {
            let point = slice.point(&[step, panel]);
            let label = slice.dimensions[slice.free[0]].step(step).into();
            Some(ChartRow {
                label,
                figure: vec![self.brief(variant, &point)?.1],
                ..self.row(variant, &point)?
            })
        };
        let section = |(panel, title): &(usize, String)| {
            let cluster = |step: &Option<usize>| match *step {
                Some(step) => variants.iter().filter_map(|&it| bar(it, step, *panel)).collect(),
                None => vec![ChartRow::gap()],
            };
            (title.clone(), steps.iter().map(cluster).collect())
        };
        let sections: Vec<RowSection> = panels.iter().map(section).collect();

        let scale = self
            .scale(sections.iter().flat_map(|it| &it.1).flatten().map(|row| row.stack.total), &references);
        let mut canvas = page::start(study, &self.title(&slice, ", at each "));
        page::legend(&mut canvas, "", &self.keys(&variants, |pen| Swatch::Block(pen.color), &references));
        for frame in rows::draw_sections(&mut canvas, &sections, &scale) {
            for Reference { variant, estimate, .. } in &references {
                let ends = [0.0, 1.0].map(|up| frame.at(scale.share(estimate.value), up));
                canvas.dashes(ends, Pen::WIDTH, theme::distinct(*variant));
            }
        }
        slice.notes.extend(self.signs());
        if !study.results.exact && !words::lacks_bounds(study.results) {
            slice.notes.push("The black marks are the intervals.".into());
        }
        page::close(canvas, study.results, name, &slice.notes)
    }

    fn lines(self, mut slice: Slice, name: &str) -> Chart {
        let Self { study, .. } = self;
        let (variants, references) = self.series(&mut slice);
        let steps = slice.steps(slice.free[0], 400);
        let x = Ruler::measured(&study.dimensions[slice.free[0]], &steps);
        let titles = slice.panels(MOST_PANELS);
        let line = |variant: usize, panel: usize| {
            let point = |(&step, tick): (_, &(f64, _))| {
                Some((tick.0, self.at(variant, &slice.point(&[step, panel]))?))
            };
            PlottedLine {
                pen: Pen::distinct(variant),
                points: steps.iter().zip(&x.ticks).filter_map(point).collect(),
            }
        };
        let panel =
            |(step, title)| Panel { title, lines: variants.iter().map(|&it| line(it, step)).collect() };
        let panels: Vec<_> = titles.into_iter().map(panel).collect();

        let y = self.scale(lines::estimates(&panels), &references);
        let mut canvas = page::start(study, &self.title(&slice, ", at each "));
        page::legend(&mut canvas, "", &self.keys(&variants, Swatch::Line, &references));
        let frames = lines::frames(&mut canvas, &panels, &x, &y);
        if !study.results.exact && lines::estimates(&panels).any(Estimate::is_bounded) {
            slice.notes.push("Intervals are shaded, and may be thinner than the line.".into());
        }
        slice.notes.extend(lines::stroke_all(&mut canvas, &panels, &frames, &y));
        for frame in &frames {
            for Reference { variant, estimate, .. } in &references {
                grid::level(
                    &mut canvas,
                    *frame,
                    y.share(estimate.value),
                    Pen::WIDTH,
                    theme::distinct(*variant),
                );
            }
        }
        lines::mark_all(&mut canvas, &panels, &frames, &y);
        page::close(canvas, study.results, name, &slice.notes)
    }

    fn heat(self) -> Chart {
        let Self { study, .. } = self;
        let mut slice = Slice::new(study, &study.dimensions, 2);
        let (variants, references) = self.series(&mut slice);
        let [(across, x), (up, y)] = [slice.free[0], slice.free[1]].map(|axis| {
            let steps = slice.steps(axis, 20);
            let ruler = Ruler::slots(&study.dimensions[axis], &steps);
            (steps, ruler)
        });
        let tile = |variant, steps: [usize; 2]| {
            self.brief(variant, &slice.point(&steps)).map(|(value, figure)| Tile { value, figure })
        };
        let panel = |&variant: &usize| {
            let row = |&up: &usize| across.iter().map(|&across| tile(variant, [across, up])).collect();
            (study.panel_title(variant), up.iter().map(row).collect())
        };
        let panels: Vec<heat::HeatPanel> = variants.iter().map(panel).collect();

        let values = panels.iter().flat_map(|(_, rows)| rows).flatten().flatten().map(|tile| tile.value);
        let values = values.chain(references.iter().map(|it| it.estimate.value));
        let (label, unit) = self.axis();
        // Mirroring the values centres a scale of differences on zero; other scales ignore negatives.
        let scale = Scale::new(&label, unit, values.flat_map(|value| [value, -value]).chain([-1e-4, 1e-4]));
        let ramp =
            if matches!(unit, AxisUnit::Points | AxisUnit::Signed) { theme::DIVERGING } else { theme::BLUES };
        let mut canvas = page::start(study, &self.title(&slice, " and "));
        // The first of the usual colours would be lost on a blue scale.
        let color = |variant| if variant == 0 { theme::INK } else { theme::distinct(variant) };
        let key = heat::key(&mut canvas, &scale, ramp);
        for Reference { variant, estimate, .. } in &references {
            let ends = [-0.1, 1.5].map(|up| key.at(scale.share(estimate.value), up));
            canvas.line(ends, 7.0, theme::PAPER);
            canvas.line(ends, 3.0, color(*variant));
        }
        let key = |it: &Reference| (it.label.clone(), Swatch::Upright(color(it.variant)));
        page::legend(&mut canvas, "", &references.iter().map(key).collect::<Vec<_>>());
        heat::tiles(&mut canvas, &panels, [&x, &y], &scale, ramp);
        slice.notes.extend(self.signs());
        if !study.results.exact && !words::lacks_bounds(study.results) {
            let sheet = if self.difference { "comparison.csv" } else { "summary.csv" };
            slice.notes.push(format!("The intervals are in {sheet}."));
        }
        page::close(canvas, study.results, self.name(), &slice.notes)
    }
}
