//! A site's rooms by party level, or by whatever else is varied, with the deaths in each.

use super::heat::{self, HeatPanel, Tile};
use super::scale::{AxisUnit, Ruler, Scale};
use super::slice::Slice;
use super::{Chart, page, theme};
use crate::estimate::{CellResult, Metric, RoomResult, Whereabouts};
use crate::report::site::level_axis;
use crate::report::study::{StudyView, distinct};
use crate::report::{number, words};

pub(super) const NAME: &str = "rooms";
const UNKNOWN: &str = "?";
const MOST_ROOMS: usize = 60;
const MOST_COLUMNS: usize = 14;
const MOST_PANELS: usize = 4;

pub(super) fn charts(study: &StudyView) -> Vec<Chart> {
    let variants = study.fought();
    if !study.results.is_site() || variants.is_empty() {
        return Vec::new();
    }
    let mut slice = Slice::new(study, &study.dimensions, 1);
    slice.free = level_axis(study).map_or(slice.free.clone(), |axis| vec![axis]);
    let cell = |variant, point: Vec<usize>| study.at(variant, &point).map(|outcome| outcome.cell);
    let (x, panels): (_, Vec<(String, Vec<_>)>) = match slice.free.first().copied() {
        Some(axis) => {
            let (steps, shown) =
                (slice.steps(axis, MOST_COLUMNS), slice.first(variants, MOST_PANELS, "variants"));
            let cells = |variant| steps.iter().map(|step| cell(variant, slice.point(&[*step]))).collect();
            (
                Ruler::slots(&study.dimensions[axis], &steps),
                shown.into_iter().map(|it| (study.panel_title(it), cells(it))).collect(),
            )
        }
        None => {
            let shown = slice.first(variants, MOST_COLUMNS, "variants");
            let cells = shown.iter().map(|variant| cell(*variant, slice.point(&[]))).collect();
            (
                slots(shown.into_iter().map(|variant| study.name(variant)).collect()),
                vec![(String::new(), cells)],
            )
        }
    };

    let rows: Vec<_> =
        panels.iter().flat_map(|(_, cells)| cells).flatten().flat_map(|cell| &cell.site.rooms).collect();
    let mut names = shown(rows, &mut slice.notes);
    names.reverse();
    let tile = |name: &String, cell: &Option<&CellResult>| {
        let deaths = (*cell)?.site.rooms.iter().find(|room| room.name == *name)?.deaths_if_reached;
        Some(match deaths {
            Some(it) if it.is_bounded() => {
                Tile { value: it.value, figure: number::brief(Metric::Deaths, it) }
            }
            _ => Tile { value: 0.0, figure: UNKNOWN.to_owned() },
        })
    };
    let tiled = |(title, cells): &(String, Vec<_>)| {
        (
            title.clone(),
            names.iter().map(|name| cells.iter().map(|cell| tile(name, cell)).collect()).collect(),
        )
    };
    let panels: Vec<HeatPanel> = panels.iter().map(tiled).collect();

    let tiles = || panels.iter().flat_map(|(_, rows)| rows).flatten().flatten();
    let scale = Scale::new("deaths", AxisUnit::Plain, tiles().map(|tile| tile.value));
    let mut canvas = page::start(study, &slice.title("deaths in each room, for a party that reaches it"));
    let y = slots(names.iter().map(|name| words::clean(name)).collect());
    heat::draw(&mut canvas, &panels, [&x, &y], &scale, theme::SCORCH);
    slice.notes.push("Each figure is over all of a party's visits. The intervals are in rooms.csv.".into());
    if tiles().any(|tile| tile.figure == UNKNOWN) {
        slice.notes.push(format!("“{UNKNOWN}” is a room that too few parties reach to tell."));
    }
    vec![page::close(canvas, study.results, NAME, &slice.notes)]
}

/// The rooms' names in order, less the safest if they are too many.
fn shown<'a>(mut rows: Vec<&'a RoomResult>, notes: &mut Vec<String>) -> Vec<&'a String> {
    rows.retain(|room| room.whereabouts != Whereabouts::BetweenTrips);
    rows.sort_by_key(|room| room.whereabouts != Whereabouts::Room);
    let mut names = distinct(rows.iter().map(|room| &room.name));
    if names.len() > MOST_ROOMS {
        notes.push(format!("The {MOST_ROOMS} deadliest rows of {} are shown.", names.len()));
        rows.sort_by(|a, b| b.deaths.value.total_cmp(&a.deaths.value));
        let deadliest = distinct(rows.iter().map(|room| &room.name));
        names.retain(|name| deadliest[..MOST_ROOMS].contains(name));
    }
    names
}

fn slots(labels: Vec<String>) -> Ruler {
    let count = labels.len() as f64;
    let ticks = labels.into_iter().enumerate().map(|(at, label)| ((at as f64 + 0.5) / count, label));
    Ruler { label: String::new(), ticks: ticks.collect(), numeric: false }
}
