//! Bytes to values.

use super::NotUnderstood;
use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};

type Read<T> = Result<T, NotUnderstood>;

/// The bytes that are still to be read.
pub(super) struct Reader<'de>(pub &'de [u8]);

/// The items of a list, a map or a tuple, whose number is known.
struct Counted<'r, 'de> {
    reader: &'r mut Reader<'de>,
    left: usize,
}

/// The fields of a struct or a variant, which end with its bytes.
struct Fields<'de>(Reader<'de>);

impl<'de> Reader<'de> {
    #[inline]
    pub fn number(&mut self) -> Read<u32> {
        self.take().map(u32::from_le_bytes)
    }

    /// Reads a length, and then that many bytes.
    #[inline]
    pub fn sized(&mut self) -> Read<&'de [u8]> {
        let length = self.number()? as usize;
        self.0.split_off(..length).ok_or(NotUnderstood)
    }

    #[inline]
    fn take<const N: usize>(&mut self) -> Read<[u8; N]> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or(NotUnderstood)?;
        self.0 = rest;
        Ok(*bytes)
    }

    #[inline]
    fn counted(&mut self, left: usize) -> Counted<'_, 'de> {
        Counted { reader: self, left }
    }
}

macro_rules! numbers {
    ($($method:ident $visit:ident($kind:ty))*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
            visitor.$visit(<$kind>::from_le_bytes(self.take()?))
        }
    )*};
}

impl<'de> de::Deserializer<'de> for &mut Reader<'de> {
    type Error = NotUnderstood;

    numbers! {
        deserialize_i8 visit_i8(i8) deserialize_i16 visit_i16(i16)
        deserialize_i32 visit_i32(i32) deserialize_i64 visit_i64(i64)
        deserialize_u8 visit_u8(u8) deserialize_u16 visit_u16(u16)
        deserialize_u32 visit_u32(u32) deserialize_u64 visit_u64(u64)
        deserialize_f32 visit_f32(f32) deserialize_f64 visit_f64(f64)
    }

    serde::forward_to_deserialize_any!(identifier ignored_any);

    /// A message does not say what types it holds.
    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Read<V::Value> {
        Err(NotUnderstood)
    }

    #[inline]
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_bool(self.take()? != [0])
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_char(char::from_u32(self.number()?).ok_or(NotUnderstood)?)
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_borrowed_str(str::from_utf8(self.sized()?).map_err(|_| NotUnderstood)?)
    }

    #[inline]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_borrowed_bytes(self.sized()?)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_bytes(visitor)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        if self.take()? == [0] {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    #[inline]
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let count = self.number()? as usize;
        visitor.visit_seq(self.counted(count))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let count = self.number()? as usize;
        visitor.visit_map(self.counted(count))
    }

    #[inline]
    fn deserialize_tuple<V: Visitor<'de>>(self, count: usize, visitor: V) -> Read<V::Value> {
        visitor.visit_seq(self.counted(count))
    }

    #[inline]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        count: usize,
        visitor: V,
    ) -> Read<V::Value> {
        visitor.visit_seq(self.counted(count))
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Read<V::Value> {
        visitor.visit_seq(Fields(Reader(self.sized()?)))
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Read<V::Value> {
        visitor.visit_enum(self)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

impl<'de> de::SeqAccess<'de> for Counted<'_, 'de> {
    type Error = NotUnderstood;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        if self.left == 0 {
            return Ok(None);
        }
        self.left -= 1;
        seed.deserialize(&mut *self.reader).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

impl<'de> de::MapAccess<'de> for Counted<'_, 'de> {
    type Error = NotUnderstood;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        seed.deserialize(&mut *self.reader)
    }
}

impl<'de> de::SeqAccess<'de> for Fields<'de> {
    type Error = NotUnderstood;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let Self(reader) = self;
        if reader.0.is_empty() {
            return Ok(None);
        }
        seed.deserialize(reader).map(Some)
    }
}

impl<'de> de::EnumAccess<'de> for &mut Reader<'de> {
    type Error = NotUnderstood;
    type Variant = Reader<'de>;

    #[inline]
    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<(S::Value, Reader<'de>)> {
        let variant = seed.deserialize(self.number()?.into_deserializer())?;
        Ok((variant, Reader(self.sized()?)))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'de> {
    type Error = NotUnderstood;

    #[inline]
    fn unit_variant(self) -> Read<()> {
        Ok(())
    }

    #[inline]
    fn newtype_variant_seed<S: DeserializeSeed<'de>>(mut self, seed: S) -> Read<S::Value> {
        seed.deserialize(&mut self)
    }

    #[inline]
    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Read<V::Value> {
        visitor.visit_seq(Fields(self))
    }

    #[inline]
    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Read<V::Value> {
        visitor.visit_seq(Fields(self))
    }
}
