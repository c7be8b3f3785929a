//! Fights a second on one thread, to compare one version with another.

mod support;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use hitdice::Scenario;
use support::{ARENA_WINS, SKIRMISH_WINS, baseline, check, known, win_rate};

const FIGHTS: u64 = 200_000;

fn fights(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("fights");
    group.throughput(Throughput::Elements(FIGHTS)).sampling_mode(SamplingMode::Flat).sample_size(10);
    group.bench_function("baseline", |bencher| {
        bencher.iter(|| check(baseline::win_rate(FIGHTS), SKIRMISH_WINS, FIGHTS))
    });
    let open = |path: String| Scenario::open(path).unwrap();
    let one_cell = "extends = 'dungeon-party'\nvariant = []\nsweep.'monsters.Gnoll.count' = [4]";
    for (name, scenario, wins) in [
        ("skirmish", open(known("skirmish")), Some(SKIRMISH_WINS)),
        ("arena-group-4v6", open(known("arena-group-4v6")), Some(ARENA_WINS)),
        ("skirmish-rules", open(known("skirmish-rules")), None),
        ("dungeon-party", Scenario::from_toml("dungeon-party", one_cell).unwrap(), None),
    ] {
        // With no figure from elsewhere, it is held to a run on other dice.
        let wins = wins.unwrap_or_else(|| win_rate(&scenario.clone().set("seed", 2).unwrap(), FIGHTS));
        group.bench_function(name, |bencher| {
            bencher.iter(|| check(win_rate(&scenario, FIGHTS), wins, FIGHTS))
        });
    }
    group.finish();
}

criterion_group!(benches, fights);
criterion_main!(benches);
