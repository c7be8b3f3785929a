//! A run as its `results.json` tells it, from this release or an earlier one.

use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::estimate::Estimate;
use crate::input::{Error, Result, World};
use crate::limits;

pub(crate) const FILE: &str = "results.json";
/// Goes up when a key is removed or changes its meaning.
pub(crate) const FORMAT: u32 = 1;

#[derive(Deserialize)]
pub(crate) struct SavedRun {
    pub hitdice: String,
    pub title: String,
    pub partial: bool,
    /// `fight`, `series` or `expedition`.
    pub unit: String,
    /// `None` if the figures are exact.
    pub fights: Option<u64>,
    pub seed: Option<u64>,
    pub headline: String,
    pub assumptions: Vec<String>,
    pub variants: Vec<String>,
    pub rules: Vec<SavedRule>,
    /// The first release wrote neither of these.
    pub inputs: Option<Map<String, Value>>,
    pub stats: Option<String>,
    /// Each is parsed when it is needed, since a tree of values takes many times the room.
    cells: Vec<Box<RawValue>>,
    comparisons: Vec<Box<RawValue>>,
}

#[derive(Deserialize)]
pub(crate) struct SavedRule {
    pub name: String,
    pub uses: Vec<String>,
    pub text: String,
}

/// What tells a cell from the others.
#[derive(Deserialize)]
pub(super) struct SavedPoint {
    pub variant: String,
    pub point: Map<String, Value>,
}

#[derive(Deserialize)]
struct SavedComparison {
    cell: usize,
    against: String,
    differences: Map<String, Value>,
}

/// One figure of a cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FigureName {
    /// The combatant, room or item, or nothing for the cell as a whole.
    pub of: String,
    pub column: String,
    /// Where on a survival curve it lies, such as `after 5 attacks`.
    pub step: Option<String>,
    /// It is the cell's difference from the baseline.
    pub lead: bool,
}

impl SavedRun {
    /// `path` is a folder of results, or its `results.json`.
    pub fn open(world: &dyn World, path: &Path) -> Result<Self> {
        let file = if world.is_file(path) { path.to_owned() } else { path.join(FILE) };
        let shown = file.display();
        let advice = "give a folder that `hitdice run` or `hitdice merge` has written";
        if !world.is_file(&file) {
            return Err(Error::input(format!("there is no {shown}")).help(advice));
        }
        let bytes = world.read(&file, limits::RESULTS_BYTES + 1);
        let bytes = bytes.map_err(|cause| Error::input(format!("cannot read {shown}: {cause}")))?;
        if bytes.len() as u64 > limits::RESULTS_BYTES {
            let most = limits::RESULTS_BYTES >> 20;
            return Err(Error::input(format!("{shown} is over the limit of {most} MB")));
        }
        let text = crate::input::decode(&bytes);
        let unreadable =
            |cause| Error::input(format!("{shown} does not hold a run's results: {cause}")).help(advice);
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        match serde_json::from_str::<Versioned>(&text).map_err(unreadable)?.format {
            FORMAT => serde_json::from_str(&text).map_err(unreadable),
            other => {
                Err(Error::input(format!("{shown} has format {other}, and this hitdice reads {FORMAT}"))
                    .help("a newer hitdice may read it"))
            }
        }
    }

    pub(super) fn points(&self) -> serde_json::Result<Vec<SavedPoint>> {
        self.cells.iter().map(|cell| serde_json::from_str(cell.get())).collect()
    }

    /// For each cell, its headline's difference from the baseline.
    pub(super) fn leads(&self, column: &str) -> serde_json::Result<Vec<Option<Estimate>>> {
        let mut leads = vec![None; self.cells.len()];
        for comparison in &self.comparisons {
            let it: SavedComparison = serde_json::from_str(comparison.get())?;
            if let Some(lead) = leads.get_mut(it.cell).filter(|_| it.against == "baseline") {
                *lead = it.differences.get(column).and_then(estimate);
            }
        }
        Ok(leads)
    }

    /// Every figure of a cell that has an interval.
    pub(super) fn figures(&self, cell: usize) -> serde_json::Result<Vec<(FigureName, Estimate)>> {
        let cell: Map<String, Value> = serde_json::from_str(self.cells[cell].get())?;
        let is_drill = cell.get("drill") == Some(&Value::Bool(true));
        let mut figures = Vec::new();
        for (key, part) in &cell {
            let records = part.as_array().map_or(std::slice::from_ref(part), Vec::as_slice);
            for record in records.iter().filter_map(Value::as_object) {
                match key.as_str() {
                    "survival" => figures.extend(curve(record)),
                    _ if is_drill => {}
                    _ => figures.extend(record.iter().filter_map(|(column, figure)| {
                        Some((FigureName::new(owner(record), column), estimate(figure)?))
                    })),
                }
            }
        }
        Ok(figures)
    }
}

impl FigureName {
    pub(super) fn new(of: String, column: &str) -> Self {
        Self { of, column: column.to_owned(), step: None, lead: false }
    }
}

/// Whose figures a record holds. Only monsters are marked, so that namesakes on two sides stay apart.
fn owner(record: &Map<String, Value>) -> String {
    let text = |key| record.get(key).and_then(Value::as_str);
    let words = ["name", "room", "combatant", "item", "cause"].map(text).into_iter().flatten();
    let mark = text("side").filter(|side| *side == "monsters").map(|_| "(monster)");
    words.filter(|word| *word != "self").chain(mark).collect::<Vec<_>>().join(" ")
}

fn estimate(figure: &Value) -> Option<Estimate> {
    let part = |key| figure.get(key)?.as_f64();
    Some(Estimate { value: part("value")?, low: part("low")?, high: part("high")? })
}

fn curve(record: &Map<String, Value>) -> impl Iterator<Item = (FigureName, Estimate)> {
    let column = |key| record.get(key).and_then(Value::as_array).into_iter().flatten().map(Value::as_f64);
    let unit = record.get("unit").and_then(Value::as_str).unwrap_or_default();
    let steps = column("surviving").zip(column("low")).zip(column("high")).enumerate();
    steps.filter_map(move |(step, ((value, low), high))| {
        let step = if unit == "levels" { format!("at level {step}") } else { format!("after {step} {unit}") };
        let name = FigureName { step: Some(step), ..FigureName::new(owner(record), "surviving") };
        Some((name, Estimate { value: value?, low: low?, high: high? }))
    })
}
