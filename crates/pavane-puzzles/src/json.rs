//! Answers as JSON, written as they come.

use std::io::{self, Write};

use pavane::BigUint;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use serde_json::value::RawValue;

/// One line, with a space after each colon and between an object's fields.
struct Spaced;

impl Formatter for Spaced {
    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        out.write_all(if first { b"" } else { b", " })
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}

/// Writes a value and ends the line.
pub fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut Serializer::with_formatter(&mut *out, Spaced))?;
    out.write_all(b"\n")
}

/// A count of any size, as a JSON number.
pub fn number(count: &BigUint) -> Box<RawValue> {
    RawValue::from_string(count.to_string()).expect("digits are a number")
}

/// An object whose first field is a list too long to hold in memory.
pub struct Listing {
    is_empty: bool,
}

impl Listing {
    /// Writes up to the start of the list.
    pub fn open(out: &mut impl Write, key: &str) -> io::Result<Self> {
        Spaced.begin_object(out)?;
        serde_json::to_writer(&mut *out, key)?;
        Spaced.begin_object_value(out)?;
        Spaced.begin_array(out)?;
        Ok(Self { is_empty: true })
    }

    /// Writes one more value of the list. Each after the first starts a line.
    pub fn push(&mut self, out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
        if !std::mem::take(&mut self.is_empty) {
            Spaced.begin_array_value(out, false)?;
            out.write_all(b"\n")?;
        }
        Ok(serde_json::to_writer(out, value)?)
    }

    /// Ends the list, and the object with the fields of `rest`, which must be an object that has some.
    pub fn close(self, out: &mut impl Write, rest: &impl Serialize) -> io::Result<()> {
        let mut object = Vec::new();
        write_line(&mut object, rest)?;
        Spaced.end_array(out)?;
        Spaced.begin_object_key(out, false)?;
        out.write_all(&object[1..])
    }
}
