//! The handlers that one thing has for each event.

use super::code::Handler;
use crate::lang::Event;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Programs {
    handlers: Box<[Handler]>,
    /// Where each event's begin, and where the last one's end.
    starts: [u32; Event::ALL.len() + 1],
    /// A bit for each event that has one that is no condition's.
    unconditional: u64,
}

impl Programs {
    pub fn new(mut program: impl FnMut(Event) -> Vec<Handler>) -> Self {
        let (mut handlers, mut starts, mut unconditional) = (Vec::new(), [0; Event::ALL.len() + 1], 0);
        for (event, end) in Event::ALL.iter().zip(&mut starts[1..]) {
            let mut program = program(*event);
            unconditional |= u64::from(program.iter().any(|it| it.source.is_none())) << *event as u32;
            handlers.append(&mut program);
            *end = handlers.len() as u32;
        }
        Self { handlers: handlers.into(), starts, unconditional }
    }

    /// Whether anything may come of an event, for one who has the conditions with these bits.
    #[inline(always)]
    pub fn heeds(&self, event: Event, conditions: i32) -> bool {
        self.unconditional >> event as u32 & 1 != 0 || (conditions != 0 && !self.on(event).is_empty())
    }

    /// Drops the handlers of which nothing is left.
    pub fn drop_idle(&mut self) {
        let is_busy = |handler: &&Handler| !handler.body.is_empty() || handler.has_changed;
        if !self.handlers.iter().all(|handler| is_busy(&handler)) {
            *self = Self::new(|event| self.on(event).iter().filter(is_busy).cloned().collect());
        }
    }

    #[inline(always)]
    pub fn on(&self, event: Event) -> &[Handler] {
        let (start, end) = (self.starts[event as usize], self.starts[event as usize + 1]);
        if start == end { &[] } else { &self.handlers[start as usize..end as usize] }
    }

    pub fn all(&self) -> &[Handler] {
        &self.handlers
    }

    pub fn all_mut(&mut self) -> &mut [Handler] {
        &mut self.handlers
    }

    /// The events that have any.
    pub fn events(&self) -> impl Iterator<Item = Event> {
        Event::ALL.iter().copied().filter(|event| !self.on(*event).is_empty())
    }
}

impl Default for Programs {
    fn default() -> Self {
        Self::new(|_| Vec::new())
    }
}
