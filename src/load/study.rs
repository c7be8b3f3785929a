//! A scenario spread out into its cells: each variant at each sweep point.

use super::cell::Cell;
use super::draft::Draft;
use super::path::{Path, Reach};
use super::scenario::HEAD_KEYS;
use super::shipped::shipped;
use super::{Documents, Sweep};
use crate::input::{Entry, Error, Node, Result, Table, names};
use crate::lang::{ast, parse_expression};
use crate::limits;

pub(crate) struct Study {
    pub title: String,
    /// Fights in each cell, if the scenario says.
    pub fights: Option<u64>,
    pub seed: u64,
    pub variants: Vec<String>,
    pub sweeps: Vec<Sweep>,
    /// By variant, then by sweep point, the last sweep varying fastest.
    pub cells: Vec<Cell>,
    /// The user's own measures of a finished fight.
    pub metrics: Vec<(Entry, ast::Expr)>,
    /// The measure to lead with.
    pub headline: Option<Node>,
    /// The scenario's words for each sweep.
    pub labels: Vec<Option<String>>,
    pub warnings: Vec<Error>,
}

struct Variant {
    name: String,
    overrides: Vec<Entry>,
}

impl Study {
    pub fn new(documents: &Documents) -> Result<Self> {
        let mut reach = Reach::default();
        let (mut head, mut base) = (Table::default(), Draft::default());
        shipped()?.defaults.entries.iter().try_for_each(|entry| base.apply(entry, true, &mut reach))?;
        base.rules.as_defaults();
        let is_head = |entry: &Entry| HEAD_KEYS.contains(&entry.id.as_str());
        for entry in documents.files.iter().flat_map(|file| &file.entries) {
            if is_head(entry) { head.merge_entry(entry) } else { base.apply(entry, true, &mut reach)? }
        }
        let (for_head, settings): (Vec<_>, Vec<_>) =
            documents.settings.iter().partition(|(path, value)| is_head(&path.to(value)));
        for entry in for_head.iter().map(|(path, value)| path.to(value)) {
            if ["extends", "format"].contains(&entry.id.as_str()) {
                return Err(entry.error(format!("`{}` can be given only in the file", entry.key)));
            }
            head.merge_entry(&entry);
        }
        let variants = read_variants(head.get("variant"))?;
        let mut sweeps = Sweep::read_all(head.section("sweep")?)?;
        let mut warnings = documents.warnings.clone();
        for (path, value) in &settings {
            sweeps.iter_mut().for_each(|sweep| sweep.pin(path, value));
            warnings.extend(overridden(&variants, path, "--set"));
            let mut swept = sweeps.iter().flat_map(|sweep| &sweep.paths);
            if let Some(lost) = swept.find(|swept| path.covers(swept) && swept.ids() != path.ids()) {
                warnings.push(
                    Error::at(&path.place, format!("--set overrides the sweep of `{}`", lost.text))
                        .help("its column still shows the swept values; to pin it, set that very path"),
                );
            }
        }
        let swept: Vec<&Path> = sweeps.iter().flat_map(|sweep| &sweep.paths).collect();
        for (index, path) in swept.iter().enumerate() {
            if swept[..index].iter().any(|earlier| path.covers(earlier)) {
                return Err(Error::at(
                    &path.place,
                    format!("`{}` is swept twice: it overrides an earlier line of the sweep", path.text),
                ));
            }
            warnings.extend(overridden(&variants, path, "this sweep"));
        }

        let mut cells = Vec::new();
        let points = points(&sweeps, variants.len(), documents)?;
        for (index, variant) in variants.iter().enumerate() {
            let mut varied = base.clone();
            variant.overrides.iter().try_for_each(|entry| varied.apply(entry, true, &mut reach))?;
            for point in &points {
                let mut draft = varied.clone();
                let steps = sweeps
                    .iter()
                    .zip(point)
                    .flat_map(|(sweep, step)| sweep.paths.iter().zip(&sweep.steps[*step]));
                for (path, value) in steps.chain(settings.iter().map(|(path, value)| (path, value))) {
                    draft.apply(&path.to(value), !path.is_parameter(), &mut reach)?;
                }
                cells.push(Cell::read(&draft, documents, index, point, &mut reach)?);
            }
        }
        reach.finish()?;
        if let Some(odd) = cells.iter().find(|cell| cell.series.is_some() != cells[0].series.is_some()) {
            let message = format!(
                "the variant `{}` cannot be compared: it alone is, or is not, a series",
                variants[odd.variant].name
            );
            return Err(
                Error::at(&documents.place, message).help("for a single fight, give `series.outings = 1`")
            );
        }

        let report = head.read("report", Node::table)?.cloned().unwrap_or_default();
        report.allow("[report]", &["metric", "labels"])?;
        let metric = |entry: &Entry| Ok((entry.clone(), parse_expression(&entry.node)?));
        Ok(Self {
            title: head.read("title", Node::text)?.unwrap_or(&documents.name).to_owned(),
            fights: head
                .read("fights", |node| node.wide_int(1..=limits::FIGHTS))?
                .map(|fights| fights as u64),
            seed: head.read("seed", |node| node.wide_int(0..=i64::MAX))?.unwrap_or(1) as u64,
            variants: variants.into_iter().map(|variant| variant.name).collect(),
            metrics: head.section("metrics")?.iter().map(metric).collect::<Result<_>>()?,
            headline: report.get("metric").cloned(),
            labels: read_labels(report.section("labels")?, &sweeps)?,
            sweeps,
            cells,
            warnings,
        })
    }

    /// Each swept path, with its value in a cell.
    pub fn swept<'a>(&'a self, cell: &'a Cell) -> impl Iterator<Item = (&'a Path, &'a Node)> {
        self.sweeps
            .iter()
            .zip(&cell.point)
            .flat_map(|(sweep, step)| sweep.paths.iter().zip(&sweep.steps[*step]))
    }

    /// A cell as a person would name it: `HD as DR at party.*.hd = 3`.
    pub fn cell_name(&self, cell: &Cell) -> String {
        let variant = &self.variants[cell.variant];
        self.point_name(cell).map_or(variant.clone(), |point| format!("{variant} at {point}"))
    }

    /// Its sweep point alone, if there is a sweep.
    pub fn point_name(&self, cell: &Cell) -> Option<String> {
        let point: Vec<String> =
            self.swept(cell).map(|(path, value)| format!("{} = {value}", path.text)).collect();
        (!point.is_empty()).then(|| point.join(", "))
    }
}

fn read_variants(list: Option<&Node>) -> Result<Vec<Variant>> {
    let list = list.map(|list| {
        list.as_list().ok_or_else(|| list.error("each variant starts with two brackets: [[variant]]"))
    });
    let mut variants: Vec<Variant> = Vec::new();
    for node in list.transpose()?.unwrap_or_default() {
        let mut table = node.table()?.clone();
        let name = table.remove("name").ok_or_else(|| node.error("this variant needs a `name`"))?.node;
        let text = name.text()?;
        if text.trim().is_empty() || variants.iter().any(|other| other.name == text) {
            return Err(name.error("each variant needs a name of its own"));
        }
        let spread = |entry: &Entry| Ok(Path::parse(&entry.key, &entry.place, 0)?.to(&entry.node));
        variants.push(Variant {
            name: text.to_owned(),
            overrides: table.entries.iter().map(spread).collect::<Result<_>>()?,
        });
    }
    if variants.is_empty() {
        variants.push(Variant { name: "base".to_owned(), overrides: Vec::new() });
    }
    Ok(variants)
}

/// A warning for each variant whose own value for `path` will be lost.
fn overridden(variants: &[Variant], path: &Path, by: &str) -> Vec<Error> {
    fn sets(entry: &Entry, ids: &[String]) -> bool {
        let Some((id, rest)) = ids.split_first() else { return true };
        let rivals = super::layers::are_rivals(id, &entry.id);
        let same = *id == entry.id || id == "*" || entry.id == "*" || rivals;
        same && match entry.node.as_table() {
            Some(table) => rest.is_empty() || table.entries.iter().any(|inner| sets(inner, rest)),
            None => rest.is_empty() || entry.node.as_list().is_some(),
        }
    }
    let ids = path.ids();
    // A variant that replaces a whole side is meant to be swept like the others.
    let is_lost = |entry: &Entry| sets(entry, &ids) && (by == "--set" || entry.node.as_list().is_none());
    let lost = variants.iter().filter(|variant| variant.overrides.iter().any(is_lost));
    lost.map(|variant| {
        Error::at(&path.place, format!("{by} overrides what the variant `{}` sets", variant.name))
    })
    .collect()
}

fn points(sweeps: &[Sweep], variants: usize, documents: &Documents) -> Result<Vec<Vec<usize>>> {
    let cells = sweeps.iter().fold(variants, |cells, sweep| cells.saturating_mul(sweep.steps.len()));
    if cells > limits::CELLS {
        let place = sweeps.last().map_or(&documents.place, |sweep| &sweep.paths[0].place);
        return Err(Error::at(
            place,
            format!("the variants and sweeps make {cells} cells, over the limit of {}", limits::CELLS),
        ));
    }
    Ok(sweeps.iter().fold(vec![Vec::new()], |points, sweep| {
        points
            .iter()
            .flat_map(|point| (0..sweep.steps.len()).map(move |step| [point, &[step][..]].concat()))
            .collect()
    }))
}

fn read_labels(entries: &[Entry], sweeps: &[Sweep]) -> Result<Vec<Option<String>>> {
    let mut labels = vec![None; sweeps.len()];
    for entry in entries {
        let named = |sweep: &Sweep| {
            sweep
                .paths
                .iter()
                .any(|path| entry.key.split(',').any(|key| names::fold(key) == names::fold(&path.text)))
        };
        let paths = sweeps.iter().flat_map(|sweep| &sweep.paths).map(|path| &path.text);
        let unknown =
            || entry.error(format!("`{}` is not a swept path", entry.key)).suggest(&entry.key, paths);
        labels[sweeps.iter().position(named).ok_or_else(unknown)?] = Some(entry.node.text()?.to_owned());
    }
    Ok(labels)
}
