//! The end of a checkpoint: tables of 64-bit words, low byte first, and then a checksum of them.

use std::io::{self, Read, Write};

use xxhash_rust::xxh3::Xxh3;

use crate::decompose::Tables;

/// The words that are converted at a time.
const BLOCK: usize = 1 << 13;

pub(super) fn write(tables: &Tables, out: &mut impl Write) -> io::Result<()> {
    let mut hash = Xxh3::new();
    let mut bytes = Vec::new();
    for block in tables.iter().flat_map(|table| table.chunks(BLOCK)) {
        bytes.clear();
        bytes.extend(block.iter().map(|word| word.to_le_bytes()));
        hash.update(bytes.as_flattened());
        out.write_all(bytes.as_flattened())?;
    }
    if tables.is_empty() { Ok(()) } else { out.write_all(&hash.digest().to_le_bytes()) }
}

/// `None` if the checksum is wrong, or something follows it. Without tables the file is text, and may end in blanks.
pub(super) fn read(lengths: &[usize], input: &mut impl Read) -> io::Result<Option<Tables<'static>>> {
    let mut hash = Xxh3::new();
    let mut bytes = vec![[0; 8]; BLOCK];
    let mut tables = Tables::new();
    for &length in lengths {
        let mut table = Vec::with_capacity(length);
        while table.len() < length {
            let block = &mut bytes[..BLOCK.min(length - table.len())];
            input.read_exact(block.as_flattened_mut())?;
            hash.update(block.as_flattened());
            table.extend(block.iter().map(|&word| u64::from_le_bytes(word)));
        }
        tables.push(table.into());
    }
    let mut end = Vec::new();
    input.take(BLOCK as u64).read_to_end(&mut end)?;
    let is_whole =
        if lengths.is_empty() { end.trim_ascii().is_empty() } else { end == hash.digest().to_le_bytes() };
    Ok(is_whole.then_some(tables))
}
