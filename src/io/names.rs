//! The ids that files give to nodes, and their numbering from 0.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

use super::source::{Source, check_decoded, excerpt};
use crate::Result;

/// A name: a whole number below [`FIRST_TEXT`] stands for itself, and any other text has a code.
pub(super) type Key = u32;
/// The lowest code of a text. It is above the limit on nodes.
pub(super) const FIRST_TEXT: Key = 1 << 28;

/// The whole number that `field` spells, as `12` or as a float such as `12.0` or `1.2e+01`.
///
/// Leading zeros make a name: `007` and `7` are different ids.
#[inline]
pub(super) fn whole_number(field: &str) -> Option<u64> {
    let mut value = 0_u64;
    for &byte in field.as_bytes() {
        if !byte.is_ascii_digit() {
            return whole_float(field);
        }
        value = value.wrapping_mul(10).wrapping_add(u64::from(byte - b'0'));
    }
    let plain = field.len() == 1 || ((2..20).contains(&field.len()) && !field.starts_with('0'));
    plain.then_some(value)
}

fn whole_float(field: &str) -> Option<u64> {
    let (integer, _) = field.split_once(['.', 'e', 'E'])?;
    let numeric = integer.bytes().all(|byte| byte.is_ascii_digit()) && field.contains(['.', '+']);
    let padded = integer.len() > 1 && integer.starts_with('0');
    let value: f64 = (numeric && !padded).then(|| field.parse().ok())??;
    (value.fract() == 0.0 && value < 2_f64.powi(53)).then_some(value as u64)
}

/// The codes of the texts seen so far.
#[derive(Clone, Debug, Default)]
pub(super) struct Dictionary(IndexSet<Box<str>, foldhash::fast::RandomState>);

impl Dictionary {
    /// The key of `field`, a slice of `source` in which quotes may still be doubled.
    #[inline]
    pub fn read(&mut self, field: &str, source: &Source) -> Result<Key> {
        match whole_number(field) {
            Some(number) if number < u64::from(FIRST_TEXT) => Ok(number as Key),
            _ if field.contains('"') => self.key(&field.replace("\"\"", "\"")),
            _ => self.key(field),
        }
        .map_err(|reason| source.error(field, reason))
    }

    /// The key of `name`, or why it can be no name.
    pub fn key(&mut self, name: &str) -> Result<Key, String> {
        let name = match whole_number(name) {
            Some(number) if number < u64::from(FIRST_TEXT) => return Ok(number as Key),
            Some(number) => Cow::Owned(number.to_string()),
            None => Cow::Borrowed(name),
        };
        if let Some(index) = self.0.get_index_of(&*name) {
            return Ok(FIRST_TEXT + index as Key);
        }
        if name.is_empty() {
            return Err("an id is missing".into());
        }
        check_decoded(&name)?;
        if name.contains(['\r', '\n']) {
            return Err(format!("the name {} runs over several lines", excerpt(&name)));
        }
        Ok(FIRST_TEXT + self.0.insert_full(name.into()).0 as Key)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|text| &**text)
    }

    pub fn name(&self, key: Key) -> Name<'_> {
        match key.checked_sub(FIRST_TEXT) {
            None => Name::Number(key),
            Some(index) => Name::Text(&self.0[index as usize]),
        }
    }
}

/// A note on two of these distinct `names` that differ only in case, spaces, a final full stop, or the
/// form of an accent, a quote or a dash.
pub(super) fn look_alikes<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    /// Longer lists are not typed by hand.
    const MOST: usize = 20_000;
    let typed = |letter| match letter {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '‐' | '–' | '—' => '-',
        _ => letter,
    };
    let mut seen = HashMap::new();
    names.take(MOST).find_map(|name| {
        let letters = name.trim_end_matches('.').nfkd().map(typed).filter(|c| !c.is_whitespace());
        let earlier =
            seen.insert(letters.flat_map(char::to_lowercase).collect::<String>(), name)?;
        Some(format!("{} and {} are taken to be different names", excerpt(earlier), excerpt(name)))
    })
}

/// The id of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name<'a> {
    /// A whole number that could be a row of an array.
    Number(u32),
    /// Anything else.
    Text(&'a str),
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// The ids that the input gave to the nodes 0, 1, ...
#[derive(Clone, Debug)]
pub struct Names {
    pub(super) keys: Vec<Key>,
    pub(super) dictionary: Dictionary,
}

impl Names {
    /// The id of `node`.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn get(&self, node: usize) -> Name<'_> {
        self.dictionary.name(self.keys[node])
    }
}

/// A set of keys, as one bit for each.
#[derive(Default)]
pub(super) struct KeySet {
    /// The bits of the numbers, and of the codes of texts.
    bits: [Vec<u64>; 2],
}

/// Which list of a [`KeySet`] holds `key`, in which word, and under which mask.
fn locate(key: Key) -> (usize, usize, u64) {
    let (list, place) = key.checked_sub(FIRST_TEXT).map_or((0, key), |code| (1, code));
    (list, place as usize / 64, 1 << (place % 64))
}

impl Extend<Key> for KeySet {
    fn extend<I: IntoIterator<Item = Key>>(&mut self, keys: I) {
        for (list, word, mask) in keys.into_iter().map(locate) {
            if word >= self.bits[list].len() {
                self.bits[list].resize(word + 1, 0);
            }
            self.bits[list][word] |= mask;
        }
    }
}

impl FromIterator<Key> for KeySet {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Self {
        let mut set = Self::default();
        set.extend(keys);
        set
    }
}

impl KeySet {
    pub fn contains(&self, key: Key) -> bool {
        let (list, word, mask) = locate(key);
        self.bits[list].get(word).is_some_and(|word| word & mask != 0)
    }

    pub fn len(&self) -> usize {
        self.bits.iter().flatten().map(|word| word.count_ones() as usize).sum()
    }

    /// One more than the largest key, if all of them are numbers.
    pub fn bound(&self) -> Option<usize> {
        let [numbers, texts] = &self.bits;
        let unused = numbers.last().map_or(0, |word| word.leading_zeros() as usize);
        texts.is_empty().then(|| 64 * numbers.len() - unused)
    }

    /// Numbers the keys: numbers in increasing order, then texts by length and then by character,
    /// which puts `n9` before `n10`. The order of the lines of a file has no effect on it.
    pub fn number(self, dictionary: &Dictionary) -> Numbering {
        let mut keys = Vec::with_capacity(self.len());
        let mut before = Vec::with_capacity(self.bits[0].len());
        for (index, &word) in (0..).zip(&self.bits[0]) {
            before.push(keys.len() as u32);
            let bits = (0..64 - word.leading_zeros()).filter(|bit| word >> bit & 1 == 1);
            keys.extend(bits.map(|bit| 64 * index + bit));
        }
        let mut texts: Vec<_> = (FIRST_TEXT..).zip(&dictionary.0).collect();
        texts.retain(|&(key, _)| self.contains(key));
        texts.sort_unstable_by_key(|&(_, text)| (text.len(), text));
        let mut of_text = vec![0; dictionary.0.len()];
        for (key, _) in texts {
            of_text[(key - FIRST_TEXT) as usize] = keys.len() as u32;
            keys.push(key);
        }
        let [numbers, _] = self.bits;
        Numbering { keys, numbers, before, of_text }
    }
}

/// The correspondence between the keys of a set and the nodes 0, 1, ...
pub(super) struct Numbering {
    /// The key of each node.
    pub keys: Vec<Key>,
    numbers: Vec<u64>,
    /// How many bits are set before each word of `numbers`.
    before: Vec<u32>,
    of_text: Vec<u32>,
}

impl Numbering {
    /// The node of a key that is in the set.
    pub fn node(&self, key: Key) -> u32 {
        match locate(key) {
            (0, word, mask) => self.before[word] + (self.numbers[word] & (mask - 1)).count_ones(),
            _ => self.of_text[(key - FIRST_TEXT) as usize],
        }
    }
}
