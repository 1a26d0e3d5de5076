//! Seeded damage to bytes, text and JSON.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde_json::Value;

const NUMBERS: [f64; 12] = [
    0.0,
    1.0,
    -1.0,
    2.0,
    255.0,
    65535.0,
    2147483647.0,
    -2147483648.0,
    4294967295.0,
    1e-30,
    1e9,
    3e38,
];
const MARKS: [&str; 16] = [
    "{", "}", "\"", "[", "]", "(", ")", ",", "\n", "//", "\0", "\u{1b}", "*", "!self", "nan", "é",
];

pub struct Dice(Pcg64Mcg);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.next_u64() as usize % limit.max(1)
    }

    pub fn pick<'a, T>(&mut self, among: &'a [T]) -> &'a T {
        &among[self.below(among.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// A few bytes or words are overwritten in place, so that offsets still lead somewhere.
    pub fn scratch(&mut self, bytes: &mut [u8]) {
        for _ in 0..=self.below(4) {
            let (at, number) = (self.below(bytes.len()), *self.pick(&NUMBERS));
            let (at, new) = match self.below(6) {
                0 => (at, vec![self.below(256) as u8]),
                1 => (
                    at,
                    Vec::from_iter(bytes.get(at).map(|it| it ^ 1 << self.below(8))),
                ),
                2 => (at & !1, (number as i64 as u16).to_le_bytes().into()),
                3 => (at & !3, (number as i64 as u32).to_le_bytes().into()),
                4 => (at & !3, (number as f32).to_le_bytes().into()),
                _ => (
                    at & !3,
                    self.pick(&[f32::NAN, f32::INFINITY]).to_le_bytes().into(),
                ),
            };
            bytes[at..]
                .iter_mut()
                .zip(new)
                .for_each(|(old, new)| *old = new);
        }
    }

    /// Pieces are cut, repeated, moved and put in, and numbers in text are replaced.
    pub fn rework(&mut self, bytes: &mut Vec<u8>) {
        for _ in 0..=self.below(4) {
            let from = self.below(bytes.len());
            let span = from..bytes.len().min(from + self.below(48));
            let (piece, to) = (bytes[span.clone()].to_vec(), self.below(bytes.len()));
            let times = *self.pick(&[1, 1, 1, 2, 300, 20_000]);
            let (span, new) = match self.below(12) {
                0 => (from..bytes.len(), Vec::new()),
                1 => (span, Vec::new()),
                2 => (to..to, piece.repeat(times)),
                3 => (to..to, self.pick(&MARKS).repeat(times).into()),
                4 => {
                    self.scratch(bytes);
                    continue;
                }
                _ => {
                    let rest = &bytes[from..];
                    let start = from + rest.iter().take_while(|it| !it.is_ascii_digit()).count();
                    let digits = bytes[start..].iter().take_while(|it| it.is_ascii_digit());
                    let number = self.pick(&NUMBERS).to_string();
                    (start..start + digits.count(), number.into())
                }
            };
            bytes.splice(span, new);
        }
    }

    /// One value, somewhere inside, is changed and mostly keeps its type.
    pub fn bend(&mut self, value: &mut Value) {
        let (number, roll) = (*self.pick(&NUMBERS), self.below(1 << 30));
        match value {
            Value::Array(items) if !items.is_empty() => {
                match (self.below(12), roll % items.len()) {
                    (0, at) => items.truncate(at),
                    (1, at) => items.push(items[at].clone()),
                    (_, at) => self.bend(&mut items[at]),
                }
            }
            Value::Object(fields) if !fields.is_empty() => {
                let at = roll % fields.len();
                self.bend(fields.values_mut().nth(at).unwrap());
            }
            Value::String(text) => {
                let mut bytes = std::mem::take(text).into_bytes();
                self.rework(&mut bytes);
                *text = String::from_utf8_lossy(&bytes).into();
            }
            Value::Bool(on) => *on = !*on,
            Value::Number(old) if old.is_f64() => *value = (number * [1.0, 1e9][roll % 2]).into(),
            _ => *value = (number as i64).into(),
        }
    }
}
