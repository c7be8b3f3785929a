//! A scenario spread out into its cells: each variant at each sweep point.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ptr;
use std::sync::Arc;

use super::cell::CellSetup;
use super::cell_settings::CellSettings;
use super::overrides::{self, Override};
use super::path::{Path, PathReach};
use super::sweep::SweepGrid;
use super::variant::Variant;
use super::wording::{self, SweepWords};
use super::{Documents, Game, Precision, RunSize, STUDY_KEYS, Sweep};
use crate::input::{Diagnostic, Error, Errors, KeyValue, Node, Result, Table, all, names};
use crate::lang::{ast, parse_expression};

/// How many faulty cells are read in search of further errors.
const FAULTY_CELLS: usize = 200;

pub(crate) struct Study {
    pub title: String,
    pub about: Option<String>,
    /// If the scenario says.
    pub size: Option<RunSize>,
    pub seed: u64,
    pub variants: Vec<String>,
    pub sweeps: Vec<Sweep>,
    /// By variant, then by sweep point, the last sweep varying fastest.
    pub cells: Vec<CellSetup>,
    /// The user's own measures of a finished fight.
    pub metrics: Vec<(KeyValue, ast::Phrase)>,
    /// The measure to lead with.
    pub headline: Option<Node>,
    /// The chart to open with.
    pub chart: Option<Node>,
    /// The scenario's words for each sweep.
    pub words: Vec<SweepWords>,
    pub warnings: Vec<Error>,
}

impl Study {
    pub fn new(documents: &Documents) -> Result<Self> {
        let (study, errors) = Self::read(documents);
        errors.finish().map(|()| study)
    }

    /// Reads on past each error, so as to find the others. After one, the study has only what could be read.
    pub fn read(documents: &Documents) -> (Self, Errors) {
        let (mut errors, mut names) = (documents.errors.clone(), PathReach::default());
        let (mut head, mut base) = (Table::default(), CellSettings::default());
        base.is_partial = documents.is_partial;
        let is_head = |entry: &KeyValue| STUDY_KEYS.find(entry).is_some();
        for entry in documents.files.iter().flat_map(|file| &file.entries) {
            if is_head(entry) {
                head.merge_entry(entry)
            } else {
                base.apply(entry, true, &mut names, &mut errors)
            }
        }
        let (for_head, settings): (Vec<_>, Vec<_>) =
            documents.settings.iter().partition(|(path, value)| is_head(&path.to(value)));
        let for_head: Vec<_> = for_head.iter().map(|(path, value)| path.to(value)).collect();
        for entry in &for_head {
            match entry.id.as_str() {
                "extends" | "format" => {
                    errors.add(entry.error(format!("`{}` can be given only in the file", entry.key)))
                }
                _ => head.merge_entry(entry),
            }
        }
        errors.keep(STUDY_KEYS.check(&head));
        let (variants, is_whole) = Variant::read_all(head.get("variant"), &mut errors);
        let grid = SweepGrid::read(&head, &documents.files, &settings);
        let grid =
            errors.keep(grid.and_then(|grid| Ok((grid.points(variants.len(), &documents.place)?, grid))));
        base.is_partial |= !is_whole || grid.is_none();
        let (points, grid) = grid.unwrap_or_else(|| {
            (vec![Vec::new(); usize::from(variants.len() < FAULTY_CELLS)], SweepGrid::default())
        });

        let report = head.get("report").and_then(Node::as_table).cloned().unwrap_or_default();
        let mut warnings = [&documents.warnings[..], &grid.warnings].concat();
        let words = (!base.is_partial).then(|| SweepWords::read_all(&report, &grid.sweeps, &mut warnings));
        let metric = |entry: &KeyValue| Ok((entry.clone(), parse_expression(&entry.node)?));
        let metrics = head.section("metrics").and_then(|metrics| all(metrics.iter().map(metric)));
        let mut study = Self {
            title: head.get("title").and_then(Node::as_text).unwrap_or(&documents.name).to_owned(),
            about: wording::about(&head, &documents.files),
            size: RunSize::read(&documents.files, &for_head, &mut errors),
            seed: head.get("seed").and_then(Node::as_int).unwrap_or(1) as u64,
            variants: variants.iter().map(|variant| variant.name.clone()).collect(),
            metrics: errors.keep(metrics).unwrap_or_default(),
            headline: report.get("metric").cloned(),
            chart: report.get("chart").cloned(),
            words: words.and_then(|words| errors.keep(words)).unwrap_or_default(),
            sweeps: grid.sweeps.clone(),
            cells: Vec::new(),
            warnings,
        };
        let mut spread = Spread {
            documents,
            cells: variants.len() * points.len(),
            grid,
            settings,
            names,
            parts: PathReach::default(),
            misses: Vec::new(),
            errors,
        };
        for (index, variant) in variants.iter().enumerate() {
            let mut varied = base.clone();
            for entry in overrides::in_order(&variant.overrides) {
                varied.apply(&entry, true, &mut spread.names, &mut spread.errors);
            }
            let faulty = points
                .iter()
                .filter(|point| !spread.add_cell(&mut study, (index, variant), varied.clone(), point));
            let most = FAULTY_CELLS.div_ceil(variants.len());
            if faulty.take(most).count() == most && points.len() > most {
                (spread.names.is_partial, spread.parts.is_partial) = (true, true);
            }
        }
        let Spread { names, parts, misses, mut errors, .. } = spread;
        errors.keep(all([names.finish(), parts.finish()]));
        if !errors.any() {
            errors.keep(study.refuse_mixed_series(documents));
            study.warn_of_misses(&misses);
            let mut seen = HashSet::new();
            let rules =
                study.cells.iter().flat_map(CellSetup::rules).filter(|rule| seen.insert(Arc::as_ptr(rule)));
            study.warnings.extend(rules.flat_map(|rule| rule.warnings()));
        }
        (study, errors)
    }

    /// How many sweep points there are, each with a cell for every variant.
    pub fn points(&self) -> usize {
        self.cells.len() / self.variants.len()
    }

    /// The step at the middle of each sweep, where the charts hold an axis too.
    pub fn middle_point(&self) -> Vec<usize> {
        self.sweeps.iter().map(|sweep| sweep.steps.len().saturating_sub(1) / 2).collect()
    }

    pub fn precision(&self) -> Option<Precision> {
        if let Some(RunSize::Precision(precision)) = self.size { Some(precision) } else { None }
    }

    /// The cause in a headline such as `mean_deaths_by_poison`, unless that is a measure of the user's own.
    pub fn counted_cause(&self) -> Option<String> {
        let name = names::fold(self.headline.as_ref()?.as_text()?);
        let is_own = self.metrics.iter().any(|(entry, _)| entry.id == name);
        name.strip_prefix("mean-deaths-by-").filter(|_| !is_own).map(str::to_owned)
    }

    fn refuse_mixed_series(&self, documents: &Documents) -> Result<()> {
        let kind = |cell: &CellSetup| (cell.series.is_some(), cell.site().is_some());
        let Some(odd) = self.cells.iter().find(|cell| kind(cell) != kind(&self.cells[0])) else {
            return Ok(());
        };
        let name = &self.variants[odd.variant];
        if odd.site().or(self.cells[0].site()).is_some() {
            let message = format!("the variant `{name}` cannot be compared: it alone has, or lacks, rooms");
            return Err(Error::at(&documents.place, message));
        }
        let message = format!("the variant `{name}` cannot be compared: it alone is, or is not, a series");
        Err(Error::at(&documents.place, message).help("for a single fight, give `series.outings = 1`"))
    }

    /// Each miss is a path, whether it is swept and not `--set`, and a cell in which it reaches nothing.
    fn warn_of_misses(&mut self, misses: &[(Path, bool, usize)]) {
        let points = self.points();
        let mut by_variant = BTreeMap::<_, Vec<_>>::new();
        for miss @ (path, _, cell) in misses {
            by_variant.entry((cell / points, &path.text)).or_default().push(miss);
        }
        for ((variant, _), misses) in by_variant {
            let (path, is_swept, first) = misses[0];
            let place = match misses.len() {
                all if all >= points => format!("the variant `{}`", self.variants[variant]),
                1 => self.cell_name(&self.cells[*first]),
                some => format!("{some} cells, such as {}", self.cell_name(&self.cells[*first])),
            };
            let by = if *is_swept { "this sweep" } else { "--set" };
            let warning = Error::at(&path.place, format!("{by} reaches nothing in {place}"));
            let help = "the fight there is the same at every step, and no finding compares it with one that is \
                        swept; a path with `*` reaches an entry whatever its name";
            self.warnings.push(if *is_swept { warning.help(help) } else { warning });
        }
    }

    /// All that loading warns of, and `more`, each once.
    pub fn warnings_with(&self, more: &[Error]) -> Vec<Diagnostic> {
        let everyone = || self.cells.iter().flat_map(CellSetup::combatants);
        let lacking = everyone().filter(|who| !who.unsimulated.is_empty()).map(|who| {
            let lacks = who.unsimulated.join("; ");
            Error::at(&who.place, format!("{} fights without what is not simulated: {lacks}", who.name))
        });
        let given = self.warnings.iter().chain(everyone().flat_map(|who| &who.warnings)).chain(more).cloned();
        let mut seen = HashSet::new();
        given.chain(lacking).filter(|it| seen.insert(it.identity())).map(|it| it.warning()).collect()
    }

    /// Each game that a cell plays, once.
    pub fn games(&self) -> Vec<&Game> {
        let mut seen = HashSet::new();
        self.cells.iter().map(|cell| &*cell.game).filter(|game| seen.insert(&game.name)).collect()
    }

    /// Every word that a tag test may use. Rules that all games share test for the default game's.
    pub fn vocabulary(&self) -> Result<BTreeSet<String>> {
        let games = self.games().into_iter().chain([&*super::shipped::shipped()?.game]);
        Ok(games.flat_map(|game| &game.vocabulary).cloned().collect())
    }

    /// Each swept path, with its value in a cell.
    pub fn swept<'a>(&'a self, cell: &'a CellSetup) -> impl Iterator<Item = (&'a Path, &'a Node)> {
        self.sweeps
            .iter()
            .zip(&cell.point)
            .flat_map(|(sweep, step)| sweep.paths.iter().zip(&sweep.steps[*step]))
    }

    /// A cell as a person would name it: `HD as DR at party.*.hd = 3`.
    pub fn cell_name(&self, cell: &CellSetup) -> String {
        let variant = &self.variants[cell.variant];
        self.point_name(cell).map_or(variant.clone(), |point| format!("{variant} at {point}"))
    }

    /// Its sweep point alone, if there is a sweep.
    pub fn point_name(&self, cell: &CellSetup) -> Option<String> {
        let missed =
            |path| cell.unswept.iter().flat_map(|it| &self.sweeps[*it].paths).any(|it| ptr::eq(it, path));
        let name = |(path, value): (&Path, _)| {
            format!(
                "{} = {value}{}",
                path.text,
                if missed(ptr::from_ref(path)) { " (not there)" } else { "" }
            )
        };
        let point: Vec<String> = self.swept(cell).map(name).collect();
        (!point.is_empty()).then(|| point.join(", "))
    }
}

/// Makes the cells, and keeps track of what each path reached in them.
struct Spread<'a> {
    documents: &'a Documents,
    /// How many there will be.
    cells: usize,
    grid: SweepGrid,
    settings: Vec<&'a Override>,
    /// The steps that name an entry of a side.
    names: PathReach,
    /// The steps within an entry or a rule.
    parts: PathReach,
    misses: Vec<(Path, bool, usize)>,
    errors: Errors,
}

impl Spread<'_> {
    /// Says whether the cell is sound.
    fn add_cell(
        &mut self,
        study: &mut Study,
        variant: (usize, &Variant),
        mut given: CellSettings,
        point: &[usize],
    ) -> bool {
        let (mut names, mut parts, mut errors) =
            (PathReach::default(), PathReach::default(), Errors::default());
        let swept: Vec<_> = self.grid.at(point).collect();
        let set = self.settings.iter().map(|(path, value)| ((path, value), false));
        let later: Vec<_> = swept.iter().map(|line| (*line, true)).chain(set).collect();
        for ((path, value), _) in &later {
            given.apply(&path.to(value), !path.is_parameter(), &mut names, &mut errors);
        }
        let cell = CellSetup::read(&given, self.documents, variant.0, point, &mut parts, &mut errors);
        let cell = errors.keep(cell);
        names.is_partial = given.is_partial || cell.as_ref().is_none_or(|cell| cell.lacks_a_name(&given));
        parts.is_partial |= names.is_partial;
        if let Some(mut cell) = cell {
            let (missed, index) = (|path: &Path| names.missed(path) || parts.missed(path), study.cells.len());
            cell.unswept =
                (0..point.len()).filter(|axis| study.sweeps[*axis].paths.iter().all(missed)).collect();
            self.misses
                .extend(cell.unswept.iter().map(|axis| (study.sweeps[*axis].paths[0].clone(), true, index)));
            for ((path, value), is_swept) in later {
                if !missed(path) {
                    study.warnings.extend(variant.1.loses(path, value, is_swept));
                } else if swept.iter().all(|(swept, _)| swept.ids() != path.ids()) {
                    self.misses.push((path.clone(), false, index));
                }
            }
            errors.keep(cell.refuse_too_many(self.cells, &study.sweeps, &self.documents.place));
            if !errors.any() && !self.errors.any() {
                cell.share(study);
            }
            study.cells.push(cell);
        }
        self.names.add(names);
        self.parts.add(parts);
        self.errors.keep(errors.finish()).is_some()
    }
}
