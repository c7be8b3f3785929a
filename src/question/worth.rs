//! `hitdice worth`: how far the baseline party's stats must shift to match each variant.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::probe::{Gauge, Probe, extend};
use super::{FIGHTS, Trace, argument, side, stated_fights};
use crate::estimate::{Estimate, Metric};
use crate::input::{Error, KeyValue, Result, Source, parse_document};
use crate::job::Crew;
use crate::limits;
use crate::load::Documents;
use crate::run::{Prepared, ROOM};

/// It comes late, so that it adds to whatever other rules make of these stats.
const RULE: &str = r#"
[define.worth-shift]
about = "Shifts the stats of every member of the party."
stage = "late"
knows = ["summoned"]
params = { armor_class = 0, accuracy = 0, hit_points = 0 }
on_create = """
if self is party and self is not summoned {
    self.aac += armor_class
    self.attack_bonus += accuracy
}
"""
on_hit_points = "if self is party and self is not summoned { hp += hit_points }"
"#;

pub(crate) struct Shift {
    /// Its parameter of the rule, and its name in `worth.csv`.
    key: &'static str,
    pub column: &'static str,
    pub words: &'static str,
    /// The furthest that it is shifted either way.
    pub reach: i64,
}

pub(crate) const SHIFTS: [Shift; 3] = [
    Shift { key: "armor_class", column: "ac", words: "AC", reach: 10 },
    Shift { key: "accuracy", column: "to_hit", words: "to hit", reach: 10 },
    Shift { key: "hit_points", column: "hp", words: "hit points", reach: 30 },
];

pub(crate) struct Worths {
    pub prepared: Arc<Prepared>,
    pub metric: Metric,
    pub fights: u64,
    /// For each cell after the baseline's: its change in the metric, and what that is in each of `SHIFTS`.
    pub cells: Vec<(Estimate, Vec<Equivalent>)>,
}

/// `metric` is what the variant and the shifted baseline must agree on: by default the headline.
pub(crate) async fn worth(crew: Crew, documents: Documents, metric: Option<String>) -> Result<Worths> {
    let load = crew.ask(move |stop| {
        let plain = Prepared::within(&documents, 0, stop)?;
        let named = |name: String| plain.outline.metric_at(&argument("--metric", &name));
        let metric = metric.map_or(Ok(plain.outline.headline), named)?;
        Ok((metric, Arc::new(with_shifts(&documents, &plain, stop)?), Arc::new(plain)))
    });
    let (metric, shifted, prepared) = load.result().await?;
    let study = &prepared.study;
    let fights = stated_fights(crew.clone(), prepared.clone()).await?.unwrap_or(FIGHTS);
    let points = study.points();
    let gauge = |cell| Gauge { prepared: shifted.clone(), metric, cell };
    let mut cells = Vec::new();
    crew.expect((study.cells.len() - points) as u64);
    for index in points..study.cells.len() {
        let rival = gauge(index).into_rival(&crew, fights).await?;
        let probe = |variant: usize| Probe::new(gauge(variant * points + index % points), Some(&rival));
        let mut unshifted = [probe(0)];
        extend(&crew, &mut unshifted, &[0], fights).await?;
        let (mut variants, mut equivalents) = (study.variants.len().., Vec::new());
        for unit in &SHIFTS {
            let probes = variants.by_ref().take(2 * unit.reach as usize + 1).map(probe).collect();
            equivalents
                .push(Equivalent::read(&Trace::new(&crew, -unit.reach, probes, 0.0, fights).await?, metric));
        }
        let Estimate { value, low, high } = unshifted[0].estimate();
        cells.push((Estimate { value: -value, low: -high, high: -low }, equivalents));
        crew.advance(1);
    }
    Ok(Worths { prepared, metric, fights, cells })
}

/// The scenario with a further variant for each shift of its baseline.
fn with_shifts(documents: &Documents, plain: &Prepared, stop: &AtomicBool) -> Result<Prepared> {
    let study = &plain.study;
    if study.variants.len() < 2 {
        return Err(Error::at(
            &documents.place,
            "this scenario has no variant to weigh against its baseline",
        )
        .help("add a [[variant]] for the game as it is, and then one for each change"));
    }
    if study.cells.iter().any(|cell| cell.combat.drill) {
        return Err(Error::at(&documents.place, "nobody is hurt in a drill, so no stat is worth anything")
            .help("add --set combat.drill=false"));
    }
    if let Some(list) = documents.setting(&argument("--set", "variant"))? {
        return Err(list.error("`worth` takes its variants only from the file"));
    }
    let mut documents = documents.clone();
    let mut variants = documents.take_variants()?;
    for unit in &SHIFTS {
        for shift in -unit.reach..=unit.reach {
            let (key, words) = (unit.key, unit.words);
            let text = format!("name = '(worth: {shift:+} {words})'\nrules.worth-shift.{key} = {shift}");
            let mut variant = variants[0].clone();
            variant.entries.retain(|entry: &KeyValue| entry.id != "name");
            variant.entries.extend(parse_document(&Source::new("worth", &text))?.entries);
            variants.push(variant);
        }
    }
    let (points, most) = (study.points(), limits::CELLS / variants.len());
    if points > most {
        let message = format!("the sweeps make {points} points, and `worth` can weigh at most {most}");
        return Err(Error::at(&documents.place, message).help("pin a sweep with --set PATH=VALUE"));
    }
    documents.lay_variants(variants);
    documents.lay("(built in) worth", RULE)?;
    Prepared::within(&documents, ROOM, stop)
}

/// The shift that matches a variant.
pub(crate) enum Equivalent {
    Points(Estimate),
    Several,
    /// No shift from one to the other can be told from it. `None` is the end of the shift's reach.
    Between(Option<i64>, Option<i64>),
    /// Out of reach: upward (1), downward (-1), or it is not known which way (0).
    Beyond(i32),
}

impl Equivalent {
    /// `trace` is the shifted baseline's metric less the variant's.
    fn read(trace: &Trace, metric: Metric) -> Self {
        let (low, high) = trace.range().into_inner();
        match (&trace.crossings()[..], trace.doubtful().map(|near| near.into_inner())) {
            ([only], _) => Self::Points(only.at),
            ([_, _, ..], _) => Self::Several,
            (_, Some((from, to))) => Self::Between((from != low).then_some(from), (to != high).then_some(to)),
            _ => Self::Beyond(-slope(trace, metric) * side(trace.figures[0], 0.0)),
        }
    }
}

/// Whether the metric rises (1) or falls (-1) as the party improves, or 0 if that is not known.
fn slope(trace: &Trace, metric: Metric) -> i32 {
    let (first, last) = (trace.figures[0], trace.figures[trace.figures.len() - 1]);
    match metric {
        Metric::Win => 1,
        Metric::Loss | Metric::Tpk | Metric::AnyDeath | Metric::Deaths => -1,
        _ => i32::from(last.low > first.high) - i32::from(last.high < first.low),
    }
}
