//! Where dice come from, and the seeded source that runs use.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoroshiro128PlusPlus as Generator;

use crate::lang::{OddDice, Roll};
use crate::plan::Plan;
use crate::plan::symbols::stream;

/// A source is always asked for a whole roll, so that one that enumerates need not know single dice.
pub(crate) trait Dice {
    /// Starts every stream afresh for one part of a series, whatever the earlier parts used.
    fn begin(&mut self, _part: u64) {}
    /// `stream` is a rule's number, or one of `plan::symbols::stream`.
    fn roll(&mut self, stream: usize, roll: Roll) -> i32;
    /// The total of the faces that the dice stand for.
    fn roll_odd(&mut self, stream: usize, roll: Roll, odd: &OddDice) -> i32 {
        let roll = odd.places(roll);
        let mut places: Vec<_> =
            (0..roll.count).map(|_| self.roll(stream, Roll::plain(1, roll.sides))).collect();
        places.sort_unstable_by_key(|place| if roll.keep > 0 { -place } else { *place });
        places[..roll.kept() as usize].iter().map(|place| odd.faces[*place as usize - 1]).sum()
    }
    /// The same roll, for one creature after another. No dice at all give 0.
    fn roller(&mut self, stream: usize, roll: Roll) -> impl FnMut() -> i32 {
        move || if roll.count == 0 { 0 } else { self.roll(stream, roll) }
    }
    /// Called before each attack's target, d20 and damage.
    fn attack(&mut self) {}
    /// One of `choices`, counting from 0.
    fn target(&mut self, choices: usize) -> usize;
    /// An attack roll. All that matters is whether it reaches `needs`, but for the faces with a bit in `apart`.
    fn d20(&mut self, needs: i32, apart: u32) -> i32;
    /// A saving throw, of which all that matters is whether it reaches `needs`.
    fn save(&mut self, stream: usize, _needs: i32) -> i32 {
        self.roll(stream, Roll::plain(1, 20))
    }
    /// Each side's d6, of which all that matters is which is higher.
    #[inline(always)]
    fn initiative(&mut self) -> [i32; 2] {
        self.both_d6()
    }
    #[inline(always)]
    fn both_d6(&mut self) -> [i32; 2] {
        [self.roll(stream::INITIATIVE, Roll::plain(1, 6)), self.roll(stream::INITIATIVE, Roll::plain(1, 6))]
    }
    /// The side that is dealt with first when neither has the initiative. Each moment of a fight has its own toss,
    /// whichever others are made. Unless it `matters`, both ways lead to the same chances.
    fn toss(&mut self, moment: u64, matters: bool) -> usize;
    /// A plain roll. Its result is not used after a miss.
    fn damage(&mut self, roll: Roll, hit: bool) -> i32;
    /// Called before damage that is more than one plain roll is taken from `stream::DAMAGE`.
    fn large_damage(&mut self) {}
    /// It has nothing more to give, so what follows is not worth telling.
    fn is_spent(&self) -> bool {
        false
    }
}

/// Dice that depend on the seed and the trial's number alone.
pub(crate) struct Random {
    seed: u64,
    trial: u64,
    key: u64,
    /// Counts the keys used, to tell a stream that is left over from an earlier one.
    epoch: u64,
    attacks: Generator,
    word: u64,
    initiatives: SplitMix,
    /// The next round's word, drawn early since so much waits on it.
    initiative: u64,
    streams: Vec<Stream>,
}

struct Stream {
    /// From the rule's name, so that it is the same in every cell.
    salt: u64,
    epoch: u64,
    state: SplitMix,
}

/// SplitMix64 (Steele, Lea and Flood, 2014). Most streams give only a few words a fight, and it costs nothing to seed.
struct SplitMix(u64);

impl SplitMix {
    #[inline(always)]
    fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        mix(self.0)
    }
}

/// SplitMix64's finaliser.
#[inline(always)]
fn mix(word: u64) -> u64 {
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline(always)]
fn generator(key: u64) -> Generator {
    let (low, high) = (mix(key.wrapping_add(GOLDEN)), mix(key.wrapping_sub(GOLDEN)));
    Generator::from_seed((u128::from(high) << 64 | u128::from(low)).to_le_bytes())
}

/// Takes one of `choices` from the top of a word, and leaves the rest of the word for more.
#[inline(always)]
fn take(word: &mut u64, choices: u64) -> u64 {
    // WebAssembly has no wide product. There are never 2^32 choices, so two narrow ones give the same.
    if cfg!(target_family = "wasm") {
        let top = (*word >> 32) * choices + (((*word & 0xffff_ffff) * choices) >> 32);
        *word = word.wrapping_mul(choices);
        return top >> 32;
    }
    let product = u128::from(*word) * u128::from(choices);
    *word = product as u64;
    (product >> 64) as u64
}

/// A plain roll from one word. No dice at all must be written `0d1`.
#[inline(always)]
fn total(mut word: u64, roll: Roll) -> i32 {
    let sides = u64::from(roll.sides as u32);
    let mut total = roll.count + take(&mut word, sides) as i32;
    if roll.count > 1 {
        total += take(&mut word, sides) as i32;
        for _ in 2..roll.count {
            // Left to itself the compiler turns this short loop into long vector code.
            word = std::hint::black_box(word);
            total += take(&mut word, sides) as i32;
        }
    }
    total
}

impl Random {
    pub fn new(plan: &Plan, seed: u64) -> Self {
        let salt =
            |name: &str| name.bytes().fold(0, |salt, byte| mix(salt ^ u64::from(byte)).wrapping_add(GOLDEN));
        let streams = plan.symbols.rules.iter().map(|rule| Stream {
            salt: salt(&rule.name),
            epoch: 0,
            state: SplitMix(0),
        });
        Self {
            seed: mix(seed.wrapping_add(GOLDEN)),
            trial: 0,
            key: 0,
            epoch: 0,
            attacks: generator(0),
            word: 0,
            initiatives: SplitMix(0),
            initiative: 0,
            streams: streams.collect(),
        }
    }

    /// Trials count from 0.
    #[inline]
    pub fn start_trial(&mut self, trial: u64) {
        self.trial = self.seed ^ trial;
        self.rekey(self.trial);
    }

    #[inline]
    fn rekey(&mut self, key: u64) {
        (self.key, self.attacks) = (mix(key), generator(key));
        self.initiatives = SplitMix(!self.key);
        self.initiative = self.initiatives.next_u64();
        self.epoch += 1;
    }

    #[inline(always)]
    fn stream(&mut self, stream: usize) -> &mut SplitMix {
        let stream = &mut self.streams[stream];
        let fresh = std::mem::replace(&mut stream.epoch, self.epoch) != self.epoch;
        stream.state.0 = std::hint::select_unpredictable(fresh, self.key ^ stream.salt, stream.state.0);
        &mut stream.state
    }

    #[inline(never)]
    fn unusual(generator: &mut SplitMix, roll: Roll) -> i32 {
        if roll.is_plain() {
            return (0..roll.count)
                .map(|_| take(&mut generator.next_u64(), roll.sides as u64) as i32 + 1)
                .sum();
        }
        let mut die = || {
            let mut total = 0;
            loop {
                let face = take(&mut generator.next_u64(), roll.sides as u64) as i32 + 1;
                total += face;
                if !roll.explode || face < roll.sides {
                    return total;
                }
            }
        };
        if roll.keep == 0 {
            return (0..roll.count).map(|_| die()).sum();
        }
        let mut faces = [0; crate::limits::DICE as usize];
        let faces = &mut faces[..roll.count as usize];
        faces.fill_with(die);
        faces.sort_unstable_by_key(|face| if roll.keep > 0 { -face } else { *face });
        faces[..roll.kept() as usize].iter().sum()
    }
}

impl Dice for Random {
    fn begin(&mut self, part: u64) {
        self.rekey(mix(mix(self.trial) ^ mix(part.wrapping_add(GOLDEN))));
    }

    #[inline(always)]
    fn roll(&mut self, stream: usize, roll: Roll) -> i32 {
        self.roller(stream, roll)()
    }

    #[inline(always)]
    fn roller(&mut self, stream: usize, roll: Roll) -> impl FnMut() -> i32 {
        let stream = self.stream(stream);
        // Up to four dice of up to 256 sides use at most half of a word.
        let usual = roll.is_plain() && (1..=4).contains(&roll.count) && roll.sides <= 256;
        #[inline(always)]
        move || if usual { total(stream.next_u64(), roll) } else { Self::unusual(stream, roll) }
    }

    #[inline(always)]
    fn both_d6(&mut self) -> [i32; 2] {
        let next = self.initiatives.next_u64();
        let mut word = std::mem::replace(&mut self.initiative, next);
        let party = take(&mut word, 6) as i32 + 1;
        [party, take(&mut word, 6) as i32 + 1]
    }

    #[inline(always)]
    fn toss(&mut self, moment: u64, _matters: bool) -> usize {
        (mix(self.key.rotate_left(32).wrapping_add(moment)) >> 63) as usize
    }

    #[inline(always)]
    fn attack(&mut self) {
        self.word = self.attacks.next_u64();
    }

    /// From the word's low half, so that the d20 and the damage are the same however many foes stand.
    #[inline(always)]
    fn target(&mut self, choices: usize) -> usize {
        take(&mut self.word.rotate_left(32), choices as u64) as usize
    }

    #[inline(always)]
    fn d20(&mut self, _needs: i32, _apart: u32) -> i32 {
        take(&mut self.word, 20) as i32 + 1
    }

    #[inline(always)]
    fn damage(&mut self, roll: Roll, _hit: bool) -> i32 {
        total(self.word, roll)
    }

    fn large_damage(&mut self) {
        let stream = &mut self.streams[stream::DAMAGE];
        (stream.epoch, stream.state) = (self.epoch, SplitMix(self.word));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::{Documents, Study};

    fn dice() -> Random {
        let study = Study::new(&Documents::open("werewolf".as_ref()).unwrap()).unwrap();
        Random::new(&crate::assemble::Planner::new(&study).unwrap().plan(&study.cells[0]).unwrap().plan, 1)
    }

    /// Worked out apart from this code, from the published xoroshiro128++ and SplitMix64.
    #[test]
    fn seed_1_gives_these_dice_in_fight_500() {
        let mut dice = dice();
        dice.start_trial(499);
        let attacks = [(); 4].map(|()| {
            dice.attack();
            (dice.target(6), dice.d20(0, 0), dice.damage(Roll::plain(2, 6), true))
        });
        assert_eq!(attacks, [(1, 15, 4), (4, 12, 11), (4, 14, 10), (5, 1, 5)]);
        assert_eq!([(); 4].map(|()| dice.roll(stream::HIT_POINTS, Roll::plain(1, 100))), [40, 24, 6, 70]);
    }

    #[test]
    fn an_attack_s_target_roll_and_damage_are_even_and_independent() {
        let (mut dice, mut seen) = (dice(), [[[0; 8]; 20]; 6]);
        for trial in 0..96_000 {
            dice.start_trial(trial);
            dice.attack();
            let (target, roll) = (dice.target(6), dice.d20(0, 0));
            seen[target][roll as usize - 1][dice.damage(Roll::plain(1, 8), true) as usize - 1] += 1;
        }
        let chi_squared: f64 =
            seen.iter().flatten().flatten().map(|count| f64::from(count - 100).powi(2) / 100.0).sum();
        // With 959 degrees of freedom, the standard deviation is 44.
        assert!((chi_squared - 959.0).abs() < 4.0 * 44.0, "{chi_squared}");
    }
}
