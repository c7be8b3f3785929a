//! A question's side of a job: asking for work, and telling how far it has got.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;

use super::{Stretch, stopped};
use crate::estimate::Results;
use crate::input::Result;
use crate::run::{Prepared, Trials};
use crate::tally::{Tallies, refuse_long_curves};

/// Whoever does a job's stretches.
#[derive(Clone)]
pub(crate) struct Crew {
    pub workers: usize,
    board: Arc<Mutex<Board>>,
    /// Its trials are those of the scenario that the job was given.
    is_own: bool,
    /// They make the results so far.
    is_shown: bool,
}

#[derive(Default)]
struct Board {
    waiting: VecDeque<Stretch>,
    dismissed: bool,
    progress: (u64, u64),
    /// The scenario that the job is about, and the sum of its latest trials.
    run: Option<(Arc<Prepared>, Arc<Mutex<Tallies>>)>,
}

/// Work that has been asked for. It goes ahead whether or not it is awaited yet.
pub(crate) struct Pending<T>(Receiver<Result<T>>, Crew);

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Crew {
    pub(super) fn new(workers: usize) -> Self {
        Self { workers: workers.max(1), board: Arc::default(), is_own: true, is_shown: true }
    }

    /// The same crew, for the trials of some other scenario, which are no part of the results so far.
    pub fn aside(&self) -> Self {
        Self { is_own: false, ..self.unseen() }
    }

    /// The same crew, for trials that are to be thrown away.
    pub fn unseen(&self) -> Self {
        Self { is_shown: false, ..self.clone() }
    }

    pub(super) fn next_stretch(&self) -> Option<Stretch> {
        let mut board = lock(&self.board);
        board.waiting.pop_front().filter(|_| !board.dismissed)
    }

    pub(super) fn dismiss(&self) {
        lock(&self.board).dismissed = true;
    }

    pub(super) fn progress(&self) -> (u64, u64) {
        lock(&self.board).progress
    }

    pub(super) fn so_far(&self) -> Option<Results> {
        let (prepared, sum) = lock(&self.board).run.clone()?;
        let sum = lock(&sum);
        (sum.trials > 0).then(|| prepared.results(&sum))
    }

    /// Says how many steps are left.
    pub fn expect(&self, steps: u64) {
        let (done, total) = &mut lock(&self.board).progress;
        *total = *done + steps;
    }

    pub fn advance(&self, steps: u64) {
        let (done, total) = &mut lock(&self.board).progress;
        *done = (*done + steps).min(*total);
    }

    /// `work` is given the flag that stops it. All that takes long is asked for, since a driver waits on a question.
    pub fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&AtomicBool) -> Result<T> + Send + 'static,
    ) -> Pending<T> {
        self.post(work, |_| None)
    }

    fn post<T: Send + 'static>(
        &self,
        work: impl FnOnce(&AtomicBool) -> Result<T> + Send + 'static,
        trials: impl FnOnce(Sender<Result<T>>) -> Option<(Trials, Sender<Result<Tallies>>)>,
    ) -> Pending<T> {
        let (reply, result) = channel();
        let trials = trials(reply.clone());
        let work = Box::new(move |stop: &AtomicBool| match work(stop) {
            Err(_) if stop.load(Relaxed) => {}
            result => drop(reply.send(result)),
        });
        lock(&self.board).waiting.push_back(Stretch { work, trials });
        Pending(result, self.clone())
    }

    /// Adds `trials` to `earlier`, or the first of them, perhaps none, if the job is stopped. Stretches are added in
    /// order, so that the first fault is the same one however they are shared out.
    pub async fn tally(
        &self,
        prepared: &Arc<Prepared>,
        earlier: Tallies,
        Trials { range, points }: Trials,
    ) -> Result<Tallies> {
        let sum = Arc::new(Mutex::new(earlier));
        if self.is_shown {
            lock(&self.board).run = Some((prepared.clone(), sum.clone()));
        }
        let share = (range.end - range.start).div_ceil(self.workers as u64);
        let (mut next, mut out) = (range.start, VecDeque::new());
        loop {
            while next < range.end && out.len() < 3 * self.workers {
                let end = range.end.min(next + prepared.pace(&lock(&sum), points.as_deref()).min(share));
                let stretch = Trials { range: next..end, points: points.clone() };
                let (prepared, own) = (prepared.clone(), self.is_own.then(|| stretch.clone()));
                next = end;
                out.push_back(
                    self.post(move |stop| prepared.fight(stretch, stop), |reply| Some((own?, reply))),
                );
            }
            let Some(first) = out.pop_front() else { break };
            let Some(tallies) = first.unless_stopped().await.transpose()? else { break };
            *lock(&sum) += &tallies;
            refuse_long_curves(lock(&sum).curve_steps())?;
            self.advance(tallies.trials);
        }
        Ok(lock(&sum).clone())
    }
}

impl<T> Pending<T> {
    async fn unless_stopped(self) -> Option<Result<T>> {
        std::future::poll_fn(move |_| match self.0.try_recv() {
            Err(TryRecvError::Empty) if !lock(&self.1.board).dismissed => Poll::Pending,
            result => Poll::Ready(result.ok()),
        })
        .await
    }

    pub async fn result(self) -> Result<T> {
        self.unless_stopped().await.unwrap_or_else(|| Err(stopped()))
    }
}
