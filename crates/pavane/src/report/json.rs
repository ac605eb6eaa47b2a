//! JSON as Pavane prints it: an object a line, with exact numbers, and lists that stream.

use std::fmt::Display;
use std::io::{self, Write};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::ser::Formatter;
use serde_json::value::RawValue;

/// A count or a cost as a JSON number with all its digits, which a float would round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exact<T>(pub T);

impl<T: Display> Serialize for Exact<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawValue::from_string(self.0.to_string()).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Exact<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Box::<RawValue>::deserialize(deserializer)?.get().parse().map(Self).map_err(de::Error::custom)
    }
}

/// Puts a space after each comma and colon.
struct Spaced;

impl Formatter for Spaced {
    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        if first { Ok(()) } else { out.write_all(b", ") }
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.begin_array_value(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    /// JSON itself escapes only some of the characters that a terminal acts on.
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        out.write_all(crate::input::shown(fragment).as_bytes())
    }
}

fn write(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, Spaced))?)
}

/// Writes a value as one line of JSON.
pub fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    write(out, value)?;
    writeln!(out)
}

/// An object whose first field is a list, which is written an entry a line as the entries come.
#[derive(Debug)]
pub struct List {
    key: &'static str,
    is_open: bool,
}

impl List {
    /// A list under `key`. Nothing is written yet.
    pub fn new(key: &'static str) -> Self {
        Self { key, is_open: false }
    }

    fn open(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.is_open = true;
        out.write_all(b"{")?;
        write(out, &self.key)?;
        out.write_all(b": [")
    }

    /// Writes an entry.
    pub fn push(&mut self, out: &mut impl Write, entry: &impl Serialize) -> io::Result<()> {
        if self.is_open { out.write_all(b",") } else { self.open(out) }?;
        writeln!(out)?;
        write(out, entry)
    }

    /// Closes the list, and ends the object with the fields of `rest`, which has at least one.
    pub fn end(mut self, out: &mut impl Write, rest: &impl Serialize) -> io::Result<()> {
        if !self.is_open {
            self.open(out)?;
        }
        let mut fields = Vec::new();
        write_line(&mut fields, rest)?;
        out.write_all(b"\n], ")?;
        out.write_all(fields.strip_prefix(b"{").ok_or(io::ErrorKind::InvalidInput)?)
    }
}
