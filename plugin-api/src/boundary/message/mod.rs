//! The encoding of level 2's messages, as a `serde` format.
//!
//! | Type | Bytes |
//! |---|---|
//! | a number or a `bool` | its own width, little-endian |
//! | text | a length, then UTF-8 |
//! | a list or a map | a count, then the items |
//! | an `Option` | 0, or 1 and the value |
//! | a tuple, an array or a tuple struct | the parts |
//! | a struct | a length, then the fields |
//! | an enum | the variant's place as a tag, a length, then the fields |
//!
//! Tags, lengths and counts are `u32`. A reader passes over the fields that it does not know, and
//! fills in those that are missing if they have `#[serde(default)]`. So a struct can grow at its
//! end. A variant that it does not know makes the whole message [`NotUnderstood`].

mod read;
mod write;

use serde::{Deserialize, Serialize};
use std::fmt;

/// Most messages are short, and need no allocation.
pub type Buffer = smallvec::SmallVec<[u8; 128]>;

/// A message comes from a later level, or is damaged. Either way the answer is "not handled".
#[derive(Debug, PartialEq, Eq)]
pub struct NotUnderstood;

/// Appends a message.
#[inline]
pub fn write(buffer: &mut Buffer, message: &(impl Serialize + ?Sized)) {
    message
        .serialize(&mut write::Writer(buffer))
        .expect("messages are plain data");
}

/// Appends a message with the tag of a service. It has the form of an enum's variant.
#[inline]
pub fn write_tagged(buffer: &mut Buffer, tag: u32, arguments: &impl Serialize) {
    let mut writer = write::Writer(buffer);
    let mut body = writer.begin_tagged(tag);
    body.field(arguments).expect("messages are plain data");
    body.finish().expect("a message is shorter than 4 GiB");
}

/// A message, for a caller that is in no hurry.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    let mut buffer = Buffer::new();
    write(&mut buffer, message);
    buffer.into_vec()
}

#[inline]
pub fn decode<'a, T: Deserialize<'a>>(message: &'a [u8]) -> Result<T, NotUnderstood> {
    T::deserialize(&mut read::Reader(message))
}

/// The inverse of [`write_tagged`]: the tag, and the bytes of the arguments.
#[inline]
pub fn split_tagged(message: &[u8]) -> Result<(u32, &[u8]), NotUnderstood> {
    let mut reader = read::Reader(message);
    Ok((reader.number()?, reader.sized()?))
}

impl fmt::Display for NotUnderstood {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the message is not understood")
    }
}

impl std::error::Error for NotUnderstood {}

impl serde::ser::Error for NotUnderstood {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

impl serde::de::Error for NotUnderstood {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeMap;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Short {
        name: String,
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Long {
        name: String,
        #[serde(default)]
        weight: f32,
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Early {
        Nothing,
        Pair(u8, Option<i64>),
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Late {
        Nothing,
        Pair(u8, Option<i64>),
        Named { by_name: BTreeMap<char, bool> },
    }

    fn long(name: &str, weight: f32) -> Long {
        let name = name.to_owned();
        Long { name, weight }
    }

    #[test]
    fn a_variant_is_a_tag_a_length_and_its_fields() {
        let bytes = [1, 0, 0, 0, 2, 0, 0, 0, 7, 0];
        assert_eq!(encode(&Early::Pair(7, None)), bytes);
        assert_eq!(split_tagged(&bytes), Ok((1, &[7, 0][..])));
    }

    #[test]
    fn a_struct_can_grow_at_its_end_even_inside_a_list() {
        let sent = encode(&(vec![long("a", 1.5), long("b", 2.5)], 9_u16));
        let (short, after): (Vec<Short>, u16) = decode(&sent).unwrap();
        assert_eq!((short[1].name.as_str(), after), ("b", 9));
        assert_eq!(
            decode(&encode(&short)),
            Ok(vec![long("a", 0.0), long("b", 0.0)])
        );
    }

    #[test]
    fn only_an_unknown_variant_is_not_understood() {
        let known = encode(&Late::Pair(1, Some(-2)));
        assert_eq!(decode(&known), Ok(Early::Pair(1, Some(-2))));
        let named = Late::Named {
            by_name: BTreeMap::from([('é', true)]),
        };
        let unknown = encode(&named);
        assert_eq!(decode::<Early>(&unknown), Err(NotUnderstood));
        assert_eq!(decode(&unknown), Ok(named));
    }

    #[test]
    fn a_message_that_is_cut_off_is_not_understood() {
        let whole = encode(&vec![long("name", 1.0)]);
        for length in 0..whole.len() {
            assert_eq!(decode::<Vec<Long>>(&whole[..length]), Err(NotUnderstood));
        }
    }
}
