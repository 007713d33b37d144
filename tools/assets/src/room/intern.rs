//! Numbers for distinct values.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Distinct values, numbered in the order that they came.
pub struct Interner<T> {
    pub values: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Interner<T> {
    /// With `first` as number 0.
    pub fn new(first: T) -> Self {
        let mut interner = Self { values: Vec::new(), numbers: FxHashMap::default() };
        interner.number(first);
        interner
    }

    pub fn number(&mut self, value: T) -> u32 {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() as u32 - 1
        })
    }
}

impl<T> std::ops::Index<u32> for Interner<T> {
    type Output = T;

    fn index(&self, number: u32) -> &T {
        &self.values[number as usize]
    }
}
