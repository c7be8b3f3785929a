//! The sums from which means and their intervals follow.

use std::ops::AddAssign;

/// A number's sum over trials, and the sum of its squares.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Moments {
    pub sum: i128,
    pub squares: i128,
}

/// For a total over the members of an entry: its moments, and its sum of products with their number.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Ratio {
    pub total: Moments,
    pub products: i128,
}

/// WebAssembly has no wide product, and nearly all numbers are small.
#[inline(always)]
fn product(a: i64, b: i64) -> i128 {
    match (i32::try_from(a), i32::try_from(b)) {
        (Ok(_), Ok(_)) if cfg!(target_family = "wasm") => (a * b).into(),
        _ => i128::from(a) * i128::from(b),
    }
}

impl Moments {
    #[inline(always)]
    pub fn add(&mut self, value: i64) {
        self.sum += i128::from(value);
        self.squares += product(value, value);
    }

    pub fn of(values: impl ExactSizeIterator<Item = i64> + Clone) -> Self {
        // Small numbers add up in 64 bits, several at a time.
        let (mut sum, mut squares, mut bits) = (0_i64, 0_u64, 0);
        for (value, size) in values.clone().map(|value| (value, value.unsigned_abs())) {
            (sum, bits) = (sum.wrapping_add(value), bits | size);
            squares = squares.wrapping_add(u64::from(size as u32).pow(2));
        }
        if bits < 1 << 20 && values.len() < 1 << 24 {
            return Self { sum: sum.into(), squares: squares.into() };
        }
        let mut moments = Self::default();
        values.for_each(|value| moments.add(value));
        moments
    }
}

impl Ratio {
    #[inline(always)]
    pub fn add(&mut self, total: i64, members: i64) {
        self.total.add(total);
        self.products += product(total, members);
    }
}

impl AddAssign<&Moments> for Moments {
    fn add_assign(&mut self, other: &Self) {
        self.sum += other.sum;
        self.squares += other.squares;
    }
}

impl AddAssign<&Ratio> for Ratio {
    fn add_assign(&mut self, other: &Self) {
        self.total += &other.total;
        self.products += other.products;
    }
}

/// Adds one list to another, item by item, growing it as needed.
pub(super) fn add_all<T: Default + for<'a> AddAssign<&'a T>>(into: &mut Vec<T>, from: &[T]) {
    into.resize_with(into.len().max(from.len()), T::default);
    into.iter_mut().zip(from).for_each(|(into, from)| *into += from);
}

/// The item at `index`, growing the list as needed.
#[inline]
pub(super) fn grown<T: Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    if index >= list.len() {
        list.resize_with(index + 1, T::default);
    }
    &mut list[index]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_numbers_and_huge_ones_add_up_exactly() {
        assert_eq!(Moments::of([3, -4].into_iter()), Moments { sum: -1, squares: 25 });
        assert_eq!(
            Moments::of([-1 << 40, 2].into_iter()),
            Moments { sum: 2 - (1 << 40), squares: (1 << 80) + 4 }
        );
    }
}
