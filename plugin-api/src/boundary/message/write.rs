//! Values to bytes.

use super::{Buffer, NotUnderstood};
use serde::ser::{self, Serialize};

type Written = Result<(), NotUnderstood>;

pub(super) struct Writer<'a>(pub &'a mut Buffer);

/// A value with parts, while they are being written.
pub(super) struct Parts<'w, 'a> {
    writer: &'w mut Writer<'a>,
    /// Where its length goes once it is known, if it has one.
    length_at: Option<usize>,
}

impl<'a> Writer<'a> {
    #[inline]
    pub fn begin_tagged(&mut self, tag: u32) -> Parts<'_, 'a> {
        self.put(tag.to_le_bytes());
        self.begin_sized()
    }

    #[inline]
    fn begin_sized(&mut self) -> Parts<'_, 'a> {
        let length_at = Some(self.0.len());
        self.put([0; 4]);
        Parts {
            writer: self,
            length_at,
        }
    }

    #[inline]
    fn begin_bare(&mut self) -> Parts<'_, 'a> {
        Parts {
            writer: self,
            length_at: None,
        }
    }

    #[inline]
    fn put<const N: usize>(&mut self, bytes: [u8; N]) {
        self.0.extend(bytes);
    }

    #[inline]
    fn put_count(&mut self, count: Option<usize>) -> Written {
        let count = u32::try_from(count.ok_or(NotUnderstood)?).map_err(|_| NotUnderstood)?;
        self.put(count.to_le_bytes());
        Ok(())
    }
}

impl Parts<'_, '_> {
    #[inline]
    pub fn field(&mut self, value: &(impl Serialize + ?Sized)) -> Written {
        value.serialize(&mut *self.writer)
    }

    #[inline]
    pub fn finish(self) -> Written {
        if let Some(at) = self.length_at {
            let buffer = &mut self.writer.0;
            let length = u32::try_from(buffer.len() - at - 4).map_err(|_| NotUnderstood)?;
            buffer[at..at + 4].copy_from_slice(&length.to_le_bytes());
        }
        Ok(())
    }
}

macro_rules! numbers {
    ($($method:ident($kind:ty))*) => {$(
        #[inline]
        fn $method(self, number: $kind) -> Written {
            self.put(number.to_le_bytes());
            Ok(())
        }
    )*};
}

impl<'w, 'a> ser::Serializer for &'w mut Writer<'a> {
    type Ok = ();
    type Error = NotUnderstood;
    type SerializeSeq = Parts<'w, 'a>;
    type SerializeTuple = Parts<'w, 'a>;
    type SerializeTupleStruct = Parts<'w, 'a>;
    type SerializeTupleVariant = Parts<'w, 'a>;
    type SerializeMap = Parts<'w, 'a>;
    type SerializeStruct = Parts<'w, 'a>;
    type SerializeStructVariant = Parts<'w, 'a>;

    numbers! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_f32(f32) serialize_f64(f64)
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Written {
        self.serialize_u8(value.into())
    }

    fn serialize_char(self, value: char) -> Written {
        self.serialize_u32(value.into())
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Written {
        self.serialize_bytes(text.as_bytes())
    }

    #[inline]
    fn serialize_bytes(self, bytes: &[u8]) -> Written {
        self.put_count(Some(bytes.len()))?;
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    #[inline]
    fn serialize_none(self) -> Written {
        self.serialize_u8(0)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        self.put([1]);
        value.serialize(self)
    }

    #[inline]
    fn serialize_unit(self) -> Written {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> Written {
        Ok(())
    }

    #[inline]
    fn serialize_unit_variant(self, _: &str, tag: u32, _: &str) -> Written {
        self.begin_tagged(tag).finish()
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Written {
        value.serialize(self)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        tag: u32,
        _: &str,
        value: &T,
    ) -> Written {
        let mut parts = self.begin_tagged(tag);
        parts.field(value)?;
        parts.finish()
    }

    #[inline]
    fn serialize_seq(self, count: Option<usize>) -> Result<Parts<'w, 'a>, NotUnderstood> {
        self.put_count(count)?;
        Ok(self.begin_bare())
    }

    fn serialize_map(self, count: Option<usize>) -> Result<Parts<'w, 'a>, NotUnderstood> {
        self.serialize_seq(count)
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Parts<'w, 'a>, NotUnderstood> {
        Ok(self.begin_bare())
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Parts<'w, 'a>, NotUnderstood> {
        Ok(self.begin_bare())
    }

    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Parts<'w, 'a>, NotUnderstood> {
        Ok(self.begin_sized())
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        _: &str,
        tag: u32,
        _: &str,
        _: usize,
    ) -> Result<Parts<'w, 'a>, NotUnderstood> {
        Ok(self.begin_tagged(tag))
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        _: &str,
        tag: u32,
        _: &str,
        _: usize,
    ) -> Result<Parts<'w, 'a>, NotUnderstood> {
        Ok(self.begin_tagged(tag))
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// `serde` has a trait for each kind of value with parts. All write their parts in turn.
macro_rules! in_turn {
    ($($name:ident { $($method:ident($($key:ty)?))* })*) => {$(
        impl ser::$name for Parts<'_, '_> {
            type Ok = ();
            type Error = NotUnderstood;

            $(
                #[inline]
                fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Written {
                    self.field(value)
                }
            )*

            #[inline]
            fn end(self) -> Written {
                self.finish()
            }
        }
    )*};
}

in_turn! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(&'static str) }
    SerializeStructVariant { serialize_field(&'static str) }
}
