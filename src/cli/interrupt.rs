//! Ctrl-C: the first asks the run to stop and save, and a second ends it at once.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// What a shell gives a command that Ctrl-C ended.
pub(super) const STATUS: u8 = 130;

static STOP: AtomicBool = AtomicBool::new(false);

/// From now on, Ctrl-C sets the flag that this gives.
pub(super) fn watch() -> &'static AtomicBool {
    // Without a handler Ctrl-C is a kill, which leaves the old results whole.
    let _ = ctrlc::set_handler(|| {
        if STOP.swap(true, Relaxed) {
            std::process::exit(STATUS.into());
        }
    });
    &STOP
}

pub(super) fn happened() -> bool {
    STOP.load(Relaxed)
}
