//! Work that its host advances, watches and stops.
//!
//! A question is an `async fn` that asks a [`Crew`] for stretches of work and awaits them, so that a search reads
//! as straight-line code. A [`Job`] hands those stretches to a driver, and resumes the question as they come back.

mod crew;
mod drive;

use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::task::{Context, Poll, Waker};

use crate::estimate::Results;
use crate::input::{Error, Result};
use crate::run::Trials;
use crate::tally::Tallies;
pub(crate) use crew::Crew;
pub(crate) use drive::{answer, drive};

/// A question on its way to an answer of type `T`.
pub struct Job<T> {
    question: Pin<Box<dyn Future<Output = Result<T>> + Send>>,
    crew: Crew,
    answer: Option<Result<T>>,
}

/// One piece of a job. Stretches may be done on any thread and in any order. Dropping one stops the job there.
pub struct Stretch {
    work: Box<dyn FnOnce(&AtomicBool) + Send>,
    /// If it is the scenario's own trials: which, and where their tallies go.
    trials: Option<(Trials, Sender<Result<Tallies>>)>,
}

impl<T> Job<T> {
    /// `workers` is how many stretches the driver does at once. It has no bearing on the answer.
    pub(crate) fn new<F>(workers: usize, question: impl FnOnce(Crew) -> F) -> Self
    where
        F: Future<Output = Result<T>> + Send + 'static,
    {
        let crew = Crew::new(workers);
        Self { question: Box::pin(question(crew.clone())), crew, answer: None }
    }

    /// Takes in the stretches that are done, and hands out another. With none out, `None` means that the job is over.
    pub fn next_stretch(&mut self) -> Option<Stretch> {
        if self.answer.is_none()
            && let Poll::Ready(answer) = self.question.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        {
            self.answer = Some(answer);
            self.crew.dismiss();
        }
        self.crew.next_stretch()
    }

    /// Whether it has its answer, so that any stretches still out are not needed.
    pub fn is_answered(&self) -> bool {
        self.answer.is_some()
    }

    /// The steps done, and how many there are as far as is known.
    pub fn progress(&self) -> (u64, u64) {
        self.crew.progress()
    }

    /// The results of the first trials of a run, once there are any.
    pub fn so_far(&self) -> Option<Results> {
        self.crew.so_far()
    }

    /// The answer. A job that is not over stops here: a run gives its first trials, and other questions an error.
    pub fn finish(mut self) -> Result<T> {
        self.crew.dismiss();
        self.next_stretch();
        self.answer.unwrap_or_else(|| Err(stopped()))
    }
}

impl Stretch {
    /// Does the work, and gives its result to the job. Soon after `stop` is set it gives up, with no result.
    pub fn run(self, stop: &AtomicBool) {
        if !stop.load(Relaxed) {
            (self.work)(stop);
        }
    }

    /// The trials that it would fight, if a copy of the scenario elsewhere can fight them in its place.
    pub fn trials(&self) -> Option<Trials> {
        self.trials.as_ref().map(|(trials, _)| trials.clone())
    }

    /// Gives the job what came of those trials.
    pub fn give(self, tallies: Result<Tallies>) {
        self.trials.map(|(_, reply)| reply.send(tallies));
    }
}

pub(crate) fn stopped() -> Error {
    Error::failure("stopped before there was any result")
}
