//! A sheet's rows as creatures.

use super::creature::{self, Setting, text_or_int};
use super::figures::number;
use super::grid::{self, Row};
use super::header::{self, Column, Header};
use super::label::{Field, Label};
use super::{Batch, Imported, System, mangled, phrases, text};
use crate::input::{Entry, Error, Node, Place, Result, Table, Value, names};
use crate::limits;

/// The rows of separated text, if any separator gives it a header that names `least` columns.
pub(super) fn separated(name: &str, text: &str, least: usize) -> Option<Result<Vec<Row>>> {
    let score = |separator: &u8| {
        let rows: Vec<Row> =
            grid::separated(name, text, *separator).take(500).map_while(Result::ok).collect();
        header::best(&rows).map_or(0, |(_, score)| score)
    };
    let (score, separator) =
        grid::SEPARATORS.iter().rev().map(|it| (score(it), *it)).max_by_key(|(score, _)| *score)?;
    (score >= least).then(|| grid::separated(name, text, separator).take(limits::SHEET_ROWS + 1).collect())
}

pub(super) fn no_header(name: &str) -> Error {
    Error::input(format!("{name} has no header row"))
        .help("one row must name the columns, such as Name, HD, AC, Attacks and Damage")
}

/// Reads the sheet that is asked for, or else the first that has a header.
pub(super) fn workbook(
    name: &str,
    bytes: &[u8],
    wanted: Option<&Node>,
    system: Option<System>,
) -> Result<Batch> {
    let mut sheets = grid::workbook(name, bytes)?;
    if let Some(wanted) = wanted {
        let (typed, all) = (wanted.to_string(), sheets.iter().map(|(title, _)| title.as_str()));
        let index = names::spelled(&typed, all.clone())
            .ok_or_else(|| wanted.error(format!("{name} has no sheet `{typed}`")).suggest(&typed, all))?;
        sheets = vec![sheets.swap_remove(index)];
    }
    sheets.retain(|(_, rows)| header::best(rows).is_some());
    let ((title, rows), others) = sheets.split_first().ok_or_else(|| no_header(name))?;
    let mut batch = read(name, rows, system)?;
    if !others.is_empty() {
        let others = names::quoted(others.iter().map(|(title, _)| title));
        let message = format!("only the sheet `{title}` of {name} is read, and not {others}");
        batch.warnings.push(Error::input(message).help("choose one with `sheet = \"...\"` or --sheet"));
    }
    Ok(batch)
}

pub(super) fn read(name: &str, rows: &[Row], system: Option<System>) -> Result<Batch> {
    if rows.len() > limits::SHEET_ROWS {
        return Err(Error::input(format!("{name} has more than the limit of {} rows", limits::SHEET_ROWS)));
    }
    let header = Header::read(rows, header::best(rows).ok_or_else(|| no_header(name))?.0)?;
    let body = || rows[header.row + 1..].iter().filter(|row| !header.is_echoed_by(row));
    let armor = header.columns.iter().position(|(column, _)| *column == Column::Field(Label::Armor));
    let bare = |row: &Row| {
        let text = text::plain(mangled::unguarded(&row.get(armor?)?.text));
        number(&text).filter(|_| !text.contains(['[', '/'])).map(|(armor_class, _)| armor_class)
    };
    let descends = body().filter_map(bare).any(|it| it < 10) && body().filter_map(bare).all(|it| it <= 10);
    let system = if header.is_arena { Some(System::Arena) } else { system };
    let mut batch = Batch::default();
    for row in body() {
        let place = row[0].place.source.place(row[0].place.start..row[row.len() - 1].place.end);
        let filled: Vec<usize> = (0..row.len()).filter(|index| !row[*index].text.is_empty()).collect();
        let stands_alone = |index: usize| {
            matches!(header.columns.get(index), Some((Column::Key("kind" | "class" | "stats"), _)))
        };
        let is_total = filled.first().is_some_and(|first| {
            text::pattern!(r"^(?i)((grand |sub)?totals?|sum|average):?$").is_match(&row[*first].text)
        });
        if is_total || matches!(filled[..], [only] if !stands_alone(only)) {
            batch.warnings.push(Error::at(&place, "this row holds no creature, and is passed over"));
        } else {
            batch.creatures.push(read_row(
                row,
                &header,
                Setting { system, descends, given: &|_| false },
                &place,
            ));
        }
    }
    Ok(batch)
}

fn read_row(row: &Row, header: &Header, mut setting: Setting<'_>, place: &Place) -> Result<Imported> {
    if let Some(extra) = row.iter().skip(header.columns.len()).find(|cell| !cell.text.is_empty()) {
        return Err(Error::at(&extra.place, "this row has more cells than the header")
            .help("a cell that holds the separator, such as a comma, must be in double quotes"));
    }
    let (mut fields, mut keys, mut warnings) = (Vec::new(), Table::default(), Vec::new());
    for (cell, (column, heading)) in row.iter().zip(&header.columns) {
        if cell.text.len() > limits::STAT_LINE_BYTES {
            return Err(Error::at(
                &cell.place,
                format!("this cell is longer than the limit of {} bytes", limits::STAT_LINE_BYTES),
            ));
        }
        let printed = mangled::unguarded(&cell.text);
        let plain = text::plain(printed);
        let text = mangled::unguarded(&plain);
        let node = |value| Node::new(value, &cell.place);
        let (key, value) = match *column {
            // "None" takes away a class's kit, where an empty cell leaves it.
            Column::Key(key @ ("armor" | "shield")) | Column::List(key @ "weapon")
                if !text.is_empty() && text::is_blank(text) =>
            {
                (key, Value::Bool(false))
            }
            _ if text::is_blank(text)
                && *column != Column::Field(Label::Name)
                && !matches!(column, Column::Field(label) if label.keys() == ["attacks"]) =>
            {
                continue;
            }
            Column::Field(label) => {
                let text = if label == Label::Name {
                    printed.split_whitespace().collect::<Vec<_>>().join(" ")
                } else {
                    text.to_owned()
                };
                let heading = if heading.is_empty() { "unnamed column" } else { heading };
                let mut field = Field { label, heading: heading.to_owned(), text, place: cell.place.clone() };
                warnings.extend(mangled::restore(&mut field)?);
                fields.extend(Some(field).filter(|field| !field.text.is_empty()));
                continue;
            }
            Column::Key("system") => {
                setting.system = Some(System::read(&node(Value::Text(text.to_owned())))?);
                continue;
            }
            Column::Key("type") => {
                let tag = [("U", "undead"), ("M", "person")].into_iter().find(|(code, _)| *code == text);
                tag.into_iter().for_each(|(_, tag)| phrases::add_tag(&mut keys, tag, &cell.place));
                continue;
            }
            Column::Key(key @ "shield") => match text.to_lowercase().as_str() {
                "yes" | "y" | "x" | "1" | "true" => (key, Value::Bool(true)),
                "no" | "n" | "0" | "false" => (key, Value::Bool(false)),
                _ => (key, Value::Text(text.to_owned())),
            },
            Column::Key(key @ ("stats" | "source")) => (key, Value::Text(printed.to_owned())),
            Column::Key(key) => (key, text_or_int(text)),
            Column::List(key) => {
                let item = |item: &str| node(Value::Text(item.to_owned()));
                (key, Value::List(text::pieces(text, &[",", ";"]).into_iter().map(item).collect()))
            }
            Column::Ability(name) => {
                ("abilities", Node::with_key(name, &cell.place, node(text_or_int(text))).value)
            }
        };
        phrases::join(&mut keys, &Table { entries: vec![Entry::new(key, &cell.place, node(value))] });
    }
    arm(&mut fields, &mut keys);
    let stats = keys.remove("stats");
    let given = |key: &str| keys.get(key).is_some() || (key == "stats" && stats.is_some());
    let mut imported = creature::read(&fields, Setting { given: &given, ..setting }, place)?;
    phrases::join(&mut imported.table, &keys);
    imported.warnings.extend(warnings);
    let Some(stats) = stats else { return Ok(imported) };
    let mut base = super::stat_line(&stats.node, setting.system, &|key| imported.table.get(key).is_some())?;
    for pair in [["ac", "aac"], ["thac0", "attack_bonus"], ["attacks"; 2], ["harmed_by"; 2]] {
        if pair.iter().any(|key| imported.table.get(key).is_some()) {
            base.table.entries.retain(|entry| !pair.contains(&entry.key.as_str()));
        }
    }
    phrases::join(&mut base.table, &imported.table);
    base.warnings.extend(imported.warnings);
    Ok(base)
}

/// Sees that one blow is not counted twice, as a weapon and as an attack.
fn arm(fields: &mut Vec<Field>, keys: &mut Table) {
    let printed = |label| fields.iter().find(|field| field.label == label && !text::is_blank(&field.text));
    let is_named = printed(Label::Attacks).is_some_and(|field| field.text.contains(char::is_alphabetic));
    let weapon = keys.get("weapon").and_then(Node::as_list).and_then(|list| list.first()).cloned();
    let has_dice =
        weapon.as_ref().is_some_and(|weapon| text::pattern!(r"(?i)\b\d*d\d").is_match(&weapon.to_string()));
    match weapon {
        Some(weapon) if !is_named && (has_dice || printed(Label::Damage).is_some()) => {
            let all = keys
                .remove("weapon")
                .map(|all| all.node.one_or_many().iter().map(Node::to_string).collect::<Vec<_>>());
            fields
                .iter_mut()
                .filter(|field| field.label == Label::Attacks)
                .for_each(|field| field.label = Label::AttackCount);
            let text = all.unwrap_or_default().join(" or ");
            fields.push(Field {
                label: Label::Attacks,
                heading: "Weapon".to_owned(),
                text,
                place: weapon.place,
            });
        }
        _ => {}
    }
    let attacks = fields.iter().find(|field| {
        field.label == Label::Damage
            || field.label == Label::Attacks && field.text.contains(char::is_alphabetic)
    });
    if let (Some(field), Some(_), None) =
        (attacks.filter(|field| !text::is_blank(&field.text)), keys.get("class"), keys.get("weapon"))
    {
        keys.insert(Entry::new("weapon", &field.place, Node::new(Value::Bool(false), &field.place)));
    }
}
