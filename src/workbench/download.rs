//! A study and its results as files for the command line, and such files read back.

use std::io::{Cursor, Read, Write};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::bytes::NamedBytes;
use super::edit::{self, ReadAs};
use super::link::{MOST_BYTES, too_large};
use super::study::{StudyFile, StudyFiles};
use super::tree::{PathStep, Tree};
use crate::input::{Error, Files, Result, Source};
use crate::load::{CELL_KEYS, RULE_KEYS, RunSize, STUDY_KEYS};
use crate::report::OutputFile;

/// In one zip.
const MOST_FILES: usize = 1_000;

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub(super) enum Wanted {
    Report,
    Sheets,
    SheetsForExcel,
    Study,
}

#[derive(Serialize, TS)]
pub(super) struct Arrived {
    files: StudyFiles,
    /// There was no scenario among them, so they have joined the open study.
    joined: bool,
}

/// With a `size`, the scenario states it, so that the command line gives the same figures.
pub(super) fn study(files: &StudyFiles, size: Option<RunSize>) -> Result<NamedBytes> {
    let mut files = files.clone();
    if let Some(size) = size {
        let mut tree = Tree::of(&files.scenario)?;
        for (key, value) in size.keys() {
            edit::set(&mut tree, &[PathStep::key(key)], ReadAs::Value.value(&value))?;
        }
        files.scenario.text = tree.text();
    }
    if files.beside.is_empty() {
        return Ok(NamedBytes::new(&files.scenario.name, files.scenario.text.as_bytes()));
    }
    let all = files.all().map(|file| OutputFile { name: file.name.clone(), bytes: file.text.clone().into() });
    zipped(files.stem(), &all.collect::<Vec<_>>())
}

pub(super) fn zipped(stem: &str, files: &[OutputFile]) -> Result<NamedBytes> {
    let write = || -> zip::result::ZipResult<_> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for file in files {
            archive.start_file(&file.name, SimpleFileOptions::default())?;
            archive.write_all(&file.bytes)?;
        }
        archive.finish()
    };
    let archive = write().map_err(|cause| Error::failure(format!("cannot make {stem}.zip: {cause}")))?;
    Ok(NamedBytes::new(format!("{stem}.zip"), archive.get_ref()))
}

/// Takes a scenario with its rules and sheets, loose or in a zip. Without a scenario, they join `open`.
pub(super) fn read(given: Vec<NamedBytes>, open: StudyFiles) -> Result<Arrived> {
    let mut files = Vec::new();
    for file in given {
        match file.name.to_lowercase().ends_with(".zip") {
            true => files.extend(unzipped(&file)?),
            false => files.push(as_text(&file.name, file.bytes()?)?),
        }
    }
    if files.iter().map(|file| file.text.len()).sum::<usize>() > MOST_BYTES {
        return Err(too_large());
    }
    for file in files.iter_mut().filter(|file| !file.name.contains('/') && is_rule(file)) {
        file.name.insert_str(0, "rules/");
    }
    let Some(main) = scenario_among(&files)? else {
        let mut joined = open;
        joined.beside.retain(|old| files.iter().all(|new| new.name != old.name));
        joined.beside.append(&mut files);
        return Ok(Arrived { files: joined.vetted()?, joined: true });
    };
    Ok(Arrived { files: StudyFiles { scenario: files.remove(main), beside: files }.vetted()?, joined: false })
}

fn as_text(name: &str, bytes: Vec<u8>) -> Result<StudyFile> {
    if name.to_lowercase().ends_with(".xlsx") {
        return Err(Error::input(format!("{name} is a workbook, and a study here holds only text"))
            .help("add its creatures with \"Paste or drop your own\", or save it as CSV"));
    }
    let source = Source::read(&Files::from([(name.into(), bytes)]), name.as_ref())?;
    Ok(StudyFile { name: name.to_owned(), text: source.text.clone() })
}

fn unzipped(file: &NamedBytes) -> Result<Vec<StudyFile>> {
    let damaged =
        |cause: &dyn ToString| Error::input(format!("cannot unpack {}: {}", file.name, cause.to_string()));
    let mut archive = ZipArchive::new(Cursor::new(file.bytes()?)).map_err(|cause| damaged(&cause))?;
    let (mut files, mut room) = (Vec::new(), MOST_BYTES);
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|cause| damaged(&cause))?;
        let name = entry.name().map_err(|cause| damaged(&cause))?.replace('\\', "/");
        // macOS adds hidden files of its own.
        if entry.is_dir() || name.split('/').any(|part| part.starts_with('.') && part != "..") {
            continue;
        }
        let mut bytes = Vec::new();
        entry.take(room as u64 + 1).read_to_end(&mut bytes).map_err(|cause| damaged(&cause))?;
        room = room.checked_sub(bytes.len()).filter(|_| files.len() < MOST_FILES).ok_or_else(too_large)?;
        files.push(as_text(&name, bytes)?);
    }
    // A folder that was zipped whole has its name before every file's.
    let folder =
        files.first().and_then(|it| it.name.split_inclusive('/').next()).unwrap_or_default().to_owned();
    if folder.ends_with('/') && folder != "rules/" && files.iter().all(|it| it.name.starts_with(&folder)) {
        files.iter_mut().for_each(|it| it.name.replace_range(..folder.len(), ""));
    }
    Ok(files)
}

fn is_rule(file: &StudyFile) -> bool {
    file.name.ends_with(".toml")
        && file.table().is_ok_and(|table| {
            let is_of_study = |it| STUDY_KEYS.find(it).or(CELL_KEYS.find(it)).is_some();
            !table.entries.is_empty()
                && table.entries.iter().all(|it| RULE_KEYS.find(it).is_some() || !is_of_study(it))
        })
}

/// The one that no other extends.
fn scenario_among(files: &[StudyFile]) -> Result<Option<usize>> {
    let is_scenario =
        |file: &StudyFile| !file.name.contains('/') && file.name.to_lowercase().contains(".toml");
    let tables = files.iter().filter(|file| is_scenario(file)).filter_map(|file| file.table().ok());
    let parents: Vec<_> = tables
        .flat_map(|it| it.each("extends").iter().map(ToString::to_string).collect::<Vec<_>>())
        .collect();
    let is_parent =
        |name: &str| parents.iter().any(|it| it.trim_end_matches(".toml") == name.trim_end_matches(".toml"));
    let heads: Vec<_> =
        (0..files.len()).filter(|it| is_scenario(&files[*it]) && !is_parent(&files[*it].name)).collect();
    match heads[..] {
        [first, second, ..] => {
            Err(Error::input(format!("{} and {} are both scenarios", files[first].name, files[second].name))
                .help("open one at a time"))
        }
        _ => Ok(heads.first().copied()),
    }
}
