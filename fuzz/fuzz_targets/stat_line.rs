#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| hitdice::fuzz::stat_line(text));
