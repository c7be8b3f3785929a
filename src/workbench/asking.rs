//! One worker's part in an answer. The lead holds the job, and hands fight its stretches from copies of the study.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::bytes::NamedBytes;
use super::download::{self, Wanted};
use super::opening::{self, Opened};
use super::questions::{Inquiry, Reply};
use super::study::StudyFiles;
use crate::command::command;
use crate::diff::SavedRun;
use crate::estimate::Results;
use crate::input::{Error, Files, Result};
use crate::job::{Job, Stretch};
use crate::load::{Precision, RunSize};
use crate::report::{self, answer, view::AnswerView};
use crate::run::{Prepared, Trials};

#[derive(Default)]
pub(super) struct Asking {
    open: Option<(StudyFiles, Arc<Prepared>)>,
    job: Option<Job<Reply>>,
    /// Stretches that hands have, by their orders.
    out: BTreeMap<Orders, Stretch>,
    /// The precision of a run whose study states no size.
    chosen: Arc<OnceLock<Precision>>,
    reply: Option<Reply>,
    /// The results last shown, which pins and downloads are of.
    shown: Option<Results>,
    /// The size of run that gives them, unless the study as it is written does.
    size: Option<RunSize>,
}

/// Trials for a hand to fight. They are JSON that only the core reads, since JavaScript's numbers cannot hold them all.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub(super) struct Orders {
    trials: String,
}

#[derive(Serialize, Deserialize, TS)]
pub(super) struct Fought {
    orders: Orders,
    /// As JSON that only the core reads. `None` if a rule went wrong, which the lead then finds for itself.
    tallies: Option<String>,
}

#[derive(Serialize, TS)]
pub(super) struct Headway {
    orders: Vec<Orders>,
    done: u64,
    total: u64,
    is_over: bool,
}

fn garbled(cause: impl std::fmt::Display) -> Error {
    Error::failure(format!("a message between workers is unreadable: {cause}"))
}

impl Asking {
    pub fn open(&mut self, files: StudyFiles) -> Result<Opened> {
        *self = Self::default();
        let prepared = Arc::new(Prepared::new(&files.documents()?)?);
        let opened = opening::describe(&files, &prepared);
        self.open = Some((files, prepared));
        Ok(opened)
    }

    fn opened(&self) -> Result<&(StudyFiles, Arc<Prepared>)> {
        self.open.as_ref().ok_or_else(|| Error::failure("no study is open"))
    }

    pub fn ask(&mut self, question: Inquiry, hands: usize) -> Result<()> {
        let open = self.open.take();
        let prepared = open.as_ref().map(|(_, prepared)| prepared.clone());
        *self = Self { open, ..Self::default() };
        self.job = Some(Job::new(hands, |crew| question.answer(crew, prepared, self.chosen.clone())));
        Ok(())
    }

    pub fn fight(&self, orders: Orders) -> Result<Fought> {
        let trials: Trials = serde_json::from_str(&orders.trials).map_err(garbled)?;
        let tallies = self.opened()?.1.fight(trials, &false.into()).ok();
        Ok(Fought {
            orders,
            tallies: tallies.map(|it| serde_json::to_string(&it)).transpose().map_err(garbled)?,
        })
    }

    /// Takes in a hand's work, and gives out more. Of the work that no hand can do, it does one piece itself.
    pub fn advance(&mut self, fought: Option<Fought>) -> Result<Headway> {
        if let Some(Fought { orders, tallies }) = fought
            && let Some(stretch) = self.out.remove(&orders)
        {
            match tallies {
                Some(tallies) => stretch.give(serde_json::from_str(&tallies).map_err(garbled)),
                None => stretch.run(&false.into()),
            }
        }
        let (mut orders, mut has_worked) = (Vec::new(), false);
        while let Some(stretch) = self.job.as_mut().filter(|_| !has_worked).and_then(Job::next_stretch) {
            match stretch.trials() {
                Some(trials) => {
                    let next = Orders { trials: serde_json::to_string(&trials).map_err(garbled)? };
                    orders.push(next.clone());
                    self.out.insert(next, stretch);
                }
                None => {
                    stretch.run(&false.into());
                    has_worked = true;
                }
            }
        }
        let (done, total) = self.job.as_ref().map_or((1, 1), Job::progress);
        if self.job.as_ref().is_some_and(Job::is_answered) {
            self.stop()?;
        }
        Ok(Headway { orders, done, total, is_over: self.job.is_none() })
    }

    /// A run that is stopped gives the results of its first trials.
    pub fn stop(&mut self) -> Result<()> {
        self.out.clear();
        if let Some(job) = self.job.take() {
            self.reply = Some(job.finish()?);
        }
        Ok(())
    }

    /// The answer, or that of the trials so far if there are more of them than were last shown.
    pub fn view(&mut self, narrow: bool, pinned: Option<&str>) -> Result<Option<AnswerView>> {
        match &self.reply {
            Some(Reply::Answer(answer)) => return Ok(Some(AnswerView::of_answer(answer))),
            Some(Reply::Telling { title, text }) => return Ok(Some(AnswerView::of_telling(title, text))),
            Some(Reply::Odds(odds)) => return AnswerView::of_odds(odds).map(Some).map_err(Error::failure),
            _ => {}
        }
        if let Some(Reply::Results(results)) = self.reply.take() {
            self.show(*results)?;
        } else if let Some(job) = &self.job {
            match job.so_far() {
                Some(results) if self.shown.as_ref().is_none_or(|it| it.trials < results.trials) => {
                    self.show(results)?
                }
                _ => return Ok(None),
            }
        }
        let Some(results) = &self.shown else { return Ok(None) };
        let told = self.opened()?.1.outline.warnings.len();
        let mut view = AnswerView::of_results(results, narrow, told).map_err(Error::failure)?;
        if let Some(pinned) = pinned {
            let (old, new) = (saved(pinned)?, saved(&self.pin()?)?);
            view.compare(&crate::diff::diff(&old, &new)?, [&old, &new]);
        }
        Ok(Some(view))
    }

    /// However a run ended, or if it has not, its results are the whole of a run of some size.
    fn show(&mut self, mut results: Results) -> Result<()> {
        let prepared = self.opened()?.1.clone();
        let (study, is_over) = (&prepared.study, self.job.is_none());
        let is_as_written = results.planned.take().is_none() && is_over && study.size.is_some();
        let precision = study.precision().or(self.chosen.get().copied());
        self.size = (!is_as_written && !results.exact).then(|| RunSize::of(&results, precision));
        if is_as_written && !results.exact {
            answer::precision::remark(precision, &mut results);
        }
        results.background =
            self.shown.take().map_or_else(|| prepared.background(None, &[], false), |it| it.background);
        let flags = Vec::from_iter(results.exact.then(|| "--exact".to_owned()));
        results.background.command = command("run", &prepared.documents, self.size, &flags);
        if is_over && !results.exact {
            prepared.suggest_head_count(&mut results, &false.into());
        }
        self.shown = Some(results);
        Ok(())
    }

    fn shown(&self) -> Result<&Results> {
        self.shown.as_ref().ok_or_else(|| Error::input("there are no results yet"))
    }

    /// Their `results.json`.
    pub fn pin(&self) -> Result<String> {
        let file = report::results_json(self.shown()?).map_err(Error::failure)?;
        Ok(String::from_utf8_lossy(&file.bytes).into_owned())
    }

    pub fn download(&self, what: Wanted) -> Result<NamedBytes> {
        let stem = self.opened().map_or("dice", |(files, _)| files.stem());
        let data = || match &self.reply {
            Some(Reply::Answer(answer)) => Ok(answer.files.clone()),
            Some(Reply::Odds(odds)) => odds.files().map_err(Error::failure),
            _ => report::data(self.shown()?).map_err(Error::failure),
        };
        match what {
            Wanted::Study => download::study(&self.opened()?.0, self.shown().map(|_| self.size)?),
            Wanted::Sheets => download::zipped(&format!("{stem}-results"), &data()?),
            Wanted::SheetsForExcel => download::zipped(
                &format!("{stem}-results"),
                &report::for_excel(data()?).map_err(Error::failure)?,
            ),
            Wanted::Report => {
                let mut results = self.shown()?.clone();
                results.background.samples = self.opened()?.1.samples();
                let page = report::page(&results).map_err(Error::failure)?;
                Ok(NamedBytes::new(format!("{stem}-report.html"), &page.bytes))
            }
        }
    }
}

fn saved(json: &str) -> Result<SavedRun> {
    SavedRun::open(&Files::from([("pinned".into(), json.into())]), Path::new("pinned"))
}
