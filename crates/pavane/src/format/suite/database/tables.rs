//! The tables of coverage.py's schema 7, which it has written since its version 5.0.

use foldhash::HashMap;
use rusqlite::{Connection, MAIN_DB, OpenFlags, Row};

use super::Database;
use crate::format::suite::hits::{Hits, Kind, Register};
use crate::input::ReadError;

const SCHEMA: i64 = 7;
const TABLES: [&str; 5] = ["coverage_schema", "file", "context", "line_bits", "arc"];

/// Keeps SQLite's errors out of the public conversions of [`ReadError`].
struct Fault(String);

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        Self(format!("this database cannot be read: {error}"))
    }
}

pub(super) fn read(database: Database) -> Result<Hits, ReadError> {
    let connection = match database {
        // An absolute path cannot be taken for a URI.
        Database::File(path) => Connection::open_with_flags(
            std::path::absolute(path)?,
            OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX,
        ),
        Database::Bytes(bytes) => Connection::open_in_memory().and_then(|mut connection| {
            connection.deserialize_read_exact(MAIN_DB, &bytes[..], bytes.len(), true).map(|()| connection)
        }),
    };
    let hits = connection.map_err(Fault::from).and_then(|connection| read_hits(&connection));
    hits.map_err(|fault| ReadError::new(fault.0))
}

fn for_each_row(
    connection: &Connection,
    query: &str,
    mut each: impl FnMut(&Row) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut statement = connection.prepare(query)?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        each(row)?;
    }
    Ok(())
}

fn check_schema(connection: &Connection) -> Result<(), Fault> {
    // A view in a table's place could yield rows for ever.
    let require = |table: &str| {
        let query = "select count(*) from sqlite_master where type = 'table' and name = ?";
        match connection.query_row(query, [table], |row| row.get::<_, i64>(0))? {
            0 => Err(Fault(format!("this database is not coverage.py's: it has no table `{table}`"))),
            _ => Ok(()),
        }
    };
    require(TABLES[0])?;
    let version: i64 = connection.query_row("select version from coverage_schema", [], |row| row.get(0))?;
    if version != SCHEMA {
        return Err(Fault(format!(
            "this has coverage.py's schema {version}, and only {SCHEMA} is read; \
             write a report with `coverage json --show-contexts`"
        )));
    }
    TABLES.into_iter().try_for_each(require)
}

/// The numbers that a table's rows have in a register, by their ids.
struct Ids {
    table: &'static str,
    numbers: HashMap<i64, u32>,
    /// The answer that was given last. Rows come in runs with the same ids.
    latest: Option<(i64, u32)>,
}

impl Ids {
    fn read(
        connection: &Connection,
        table: &'static str,
        column: &str,
        names: &mut Register,
    ) -> Result<Self, Fault> {
        let mut numbers = HashMap::default();
        for_each_row(connection, &format!("select id, {column} from {table} order by id"), |row| {
            numbers.insert(row.get(0)?, names.number(&row.get::<_, String>(1)?));
            Ok(())
        })?;
        Ok(Self { table, numbers, latest: None })
    }

    fn number(&mut self, id: i64) -> Result<u32, Fault> {
        if let Some((_, number)) = self.latest.filter(|latest| latest.0 == id) {
            return Ok(number);
        }
        let missing =
            || Fault(format!("this database is damaged: it has no {} with the id {id}", self.table));
        let number = *self.numbers.get(&id).ok_or_else(missing)?;
        self.latest = Some((id, number));
        Ok(number)
    }
}

/// A file holds lines or arcs, never both. Covering the arcs covers the lines at their ends.
fn read_hits(connection: &Connection) -> Result<Hits, Fault> {
    // One transaction, so that a test run that is still writing cannot change the tables between queries.
    connection.execute_batch("pragma trusted_schema = off; begin")?;
    check_schema(connection)?;
    let mut hits = Hits::default();
    let mut files = Ids::read(connection, "file", "path", &mut hits.files)?;
    let mut contexts = Ids::read(connection, "context", "context", &mut hits.recordings)?;
    let mut owners = |row: &Row| Ok::<_, Fault>((files.number(row.get(0)?)?, contexts.number(row.get(1)?)?));
    for_each_row(connection, "select file_id, context_id, numbits from line_bits", |row| {
        let (file, recording) = owners(row)?;
        // Bit k of byte j is line 8j + k.
        let bytes = row.get_ref(2)?.as_blob().map_err(rusqlite::Error::from)?;
        for (word, bytes) in (0..).zip(bytes.chunks(8)) {
            let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            if bits != 0 {
                let mask = hits.mask(file, Kind::Line, word, bits);
                hits.add(recording, mask);
            }
        }
        Ok(())
    })?;
    for_each_row(connection, "select file_id, context_id, fromno, tono from arc", |row| {
        let (file, recording) = owners(row)?;
        let from = i64::from(row.get::<_, i32>(2)?);
        let to = i64::from(row.get::<_, i32>(3)?);
        let mask = hits.line(file, Kind::Arc(to - from), from);
        hits.add(recording, mask);
        Ok(())
    })?;
    Ok(hits)
}
