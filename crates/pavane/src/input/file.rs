//! Turns files and standard input into text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Take};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::{MAX_TEXT, ReadError, into_text, is_stdin};
use crate::{Limits, Settings};

/// The text that each byte of a gzip file may give beside the memory limit. Problems pack to about a fifth.
const EXPANSION: u64 = 16;

/// Fails if `what`, made from a file of `size` bytes, outgrows both that file and the memory limit.
pub(crate) fn check_growth(
    what: &str,
    size: u64,
    grown: u64,
    memory: impl FnOnce() -> u64,
) -> io::Result<()> {
    let excess = grown.saturating_sub(size.saturating_mul(EXPANSION));
    match (excess > 0).then(memory) {
        Some(memory) if excess > memory => {
            let cause = format!("{what} passes the memory limit of {} MiB", memory >> 20);
            Err(io::Error::new(io::ErrorKind::OutOfMemory, cause))
        }
        _ => Ok(()),
    }
}

/// Unpacks gzip, and fails once the text outgrows both the file and the memory limit.
struct Unpacker<R> {
    /// What the `Take` has left tells how much was read.
    decoder: MultiGzDecoder<Take<R>>,
    unpacked: u64,
    memory: u64,
}

impl<R: BufRead> Read for Unpacker<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(bytes)?;
        self.unpacked += count as u64;
        let packed = u64::MAX - self.decoder.get_ref().limit();
        check_growth("the unzipped text", packed, self.unpacked, || self.memory)?;
        Ok(count)
    }
}

/// Opens a file, or standard input for `-`, as a stream of UTF-8.
///
/// Gzip is unpacked, UTF-16 with a byte-order mark is converted, and the mark is dropped.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>, ReadError> {
    open_within(path, || u64::MAX).map_err(|error| ReadError::from(error).in_file(path))
}

fn open_within(path: &Path, memory: impl FnOnce() -> u64) -> io::Result<Box<dyn Read + Send>> {
    let source: Box<dyn Read + Send> =
        if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = BufReader::new(source);
    let bytes: Box<dyn Read + Send> = match bytes.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(Unpacker {
            decoder: MultiGzDecoder::new(bytes.take(u64::MAX)),
            unpacked: 0,
            memory: memory(),
        }),
        _ => Box::new(bytes),
    };
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)))
}

/// Reads the whole of what [`open`] gives, up to [`MAX_TEXT`].
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, ReadError> {
    read_bytes_within(path, &Settings::default())
}

/// Like [`read_bytes`], with another memory limit than the default for a gzip file that grows far beyond its size.
/// The source of the error is then of the kind [`io::ErrorKind::OutOfMemory`].
pub fn read_bytes_within(path: &Path, settings: &Settings) -> Result<Vec<u8>, ReadError> {
    let fail = |error: ReadError| error.in_file(path);
    let too_long = || fail(ReadError::new("the input passes the limit of 1 GiB of text"));
    let size = std::fs::metadata(path).map_or(0, |file| file.len());
    if size > MAX_TEXT as u64 {
        return Err(too_long());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    let memory = || Limits::start(settings).memory() as u64;
    let mut stream = open_within(path, memory).map_err(|error| fail(error.into()))?;
    let mut take = |limit, bytes: &mut _| {
        stream.by_ref().take(limit).read_to_end(bytes).map_err(|error| fail(error.into()))
    };
    if take(MAX_TEXT as u64, &mut bytes)? == MAX_TEXT && take(1, &mut Vec::new())? > 0 {
        return Err(too_long());
    }
    Ok(bytes)
}

/// Like [`read_bytes`], for a file that must be text.
pub fn read_text(path: &Path) -> Result<String, ReadError> {
    read_text_within(path, &Settings::default())
}

/// Like [`read_bytes_within`], for a file that must be text.
pub fn read_text_within(path: &Path, settings: &Settings) -> Result<String, ReadError> {
    into_text(read_bytes_within(path, settings)?).map_err(|error| error.in_file(path))
}
