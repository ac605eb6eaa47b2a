//! The one place that opens outputs, so that no command can destroy a file.
//!
//! A command names what it reads, then asks for each output before it starts its work:
//!
//! ```text
//! let mut files = Files::reading([&self.file]);
//! let mut out = files.create(self.output.as_deref(), &[Kind::Text, Kind::Svg])?;
//! writeln!(out, "{}", shown(name))?;
//! out.finish()?;
//! ```

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
pub use pavane::input::shown;
use pavane::replace::{Replacement, destination, remove_abandoned_drafts};
use same_file::Handle;

use crate::stopping::{Scrap, Watched};

/// Writes a line to standard error, with control characters spelled out. Unlike `eprintln!`, it does not
/// panic on a closed pipe.
pub fn note(message: impl Display) {
    _ = Watched(io::stderr()).write_all(format!("{}\n", shown(&message.to_string())).as_bytes());
}

/// Ends a search that prints as it goes once writing has failed, or it `has_enough`.
pub fn flow(written: &io::Result<()>, has_enough: bool) -> ControlFlow<()> {
    if written.is_err() || has_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// Whether a path stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// In lower case, and empty if there is none.
pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether an input is a pipe or a device.
pub fn is_stream(path: &Path) -> bool {
    Identity::of_input(path).is_none()
}

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Json,
    Svg,
    Html,
}

/// Extensions that promise something which no command writes.
const FOREIGN: &str = "pdf ps eps png jpg jpeg gif bmp tif tiff webp avif heic heif jxl ico pbm pgm ppm pnm emf wmf \
    svgz doc docx odt rtf xls xlsx ods pptx xml yaml yml toml parquet npy npz stl gz bz2 xz zst zip tar tgz 7z";

impl Kind {
    /// The one of `kinds` that the extension asks for, or the first if it asks for nothing known.
    fn of(path: &Path, kinds: &[Self]) -> anyhow::Result<Self> {
        let extension = extension_of(path);
        let asked = match extension.as_str() {
            "txt" | "text" | "csv" | "tsv" => Some(Self::Text),
            "json" | "jsonl" | "ndjson" => Some(Self::Json),
            "svg" => Some(Self::Svg),
            "html" | "htm" => Some(Self::Html),
            _ if FOREIGN.split(' ').any(|foreign| foreign == extension) => None,
            _ => Some(kinds[0]),
        };
        asked.filter(|asked| kinds.contains(asked)).with_context(|| {
            let names: Vec<_> = kinds.iter().map(|kind| kind.name()).collect();
            format!("cannot write {} as .{extension}: this writes {}", path.display(), names.join(" or "))
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Text => "text (.txt)",
            Self::Json => "JSON (.json)",
            Self::Svg => "a picture (.svg)",
            Self::Html => "a web page (.html)",
        }
    }
}

/// What tells one file from another, however its path is spelled.
#[derive(PartialEq)]
enum Identity {
    Existing(Handle),
    Planned(PathBuf),
}

impl Identity {
    /// `None` for a device or a pipe: it has no content to lose, and opening it may block.
    fn of(path: &Path) -> Option<Self> {
        match path.metadata() {
            Ok(file) if file.is_file() => Handle::from_path(path).ok().map(Self::Existing),
            Ok(_) => None,
            Err(_) => destination(path).ok().map(Self::Planned),
        }
    }

    fn of_input(path: &Path) -> Option<Self> {
        if is_dash(path) { Self::of_stream(Handle::stdin()) } else { Self::of(path) }
    }

    /// Whether a folder holds it, or will, under any name.
    fn lies_in(&self, folder: &Path) -> bool {
        match self {
            Self::Planned(path) => path.parent() == folder.canonicalize().ok().as_deref(),
            Self::Existing(_) => {
                let mut entries = folder.read_dir().into_iter().flatten().flatten();
                entries.any(|entry| Self::of(&entry.path()).as_ref() == Some(self))
            }
        }
    }

    fn of_stream(stream: io::Result<Handle>) -> Option<Self> {
        stream
            .ok()
            .filter(|stream| stream.as_file().metadata().is_ok_and(|file| file.is_file()))
            .map(Self::Existing)
    }
}

/// The files that one command uses, each with its role.
#[derive(Default)]
pub struct Files {
    known: Vec<(Identity, &'static str)>,
    /// Inputs whose files are all read. There may be too many of those to keep open.
    folders: Vec<PathBuf>,
}

impl Files {
    /// Starts with the command's inputs; `-` is whatever file standard input comes from.
    pub fn reading(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut files = Self::default();
        for input in inputs {
            let path = input.as_ref();
            files.known.extend(Identity::of_input(path).map(|identity| (identity, "the input")));
            files.folders.extend((!is_dash(path) && path.is_dir()).then(|| path.into()));
        }
        files
    }

    /// Sets aside a file that the library writes, such as "the checkpoint".
    pub fn reserve(&mut self, path: &Path, role: &'static str) -> anyhow::Result<()> {
        self.claim(Identity::of(path), path.display(), role)
    }

    fn claim(
        &mut self,
        identity: Option<Identity>,
        name: impl Display,
        role: &'static str,
    ) -> anyhow::Result<()> {
        let Some(identity) = identity else { return Ok(()) };
        if let Some((_, other)) = self.known.iter().find(|(known, _)| *known == identity) {
            let other = if *other == role { "another output" } else { other };
            bail!("{name} is {other}: write {role} to another file");
        }
        if let Some(folder) = self.folders.iter().find(|folder| identity.lies_in(folder)) {
            bail!("{name} is in the input, {}: write {role} to another folder", folder.display());
        }
        self.known.push((identity, role));
        Ok(())
    }

    /// Opens standard output for text or JSON.
    pub fn stdout(&mut self) -> anyhow::Result<Output> {
        self.create(None, &[Kind::Text])
    }

    /// Opens an output that can hold any of `kinds`. Without a path, or for `-`, it is standard output.
    pub fn create(&mut self, path: Option<&Path>, kinds: &[Kind]) -> anyhow::Result<Output> {
        let Some(path) = path.filter(|path| !is_dash(path)) else {
            self.claim(Identity::of_stream(Handle::stdout()), "standard output", "the output")?;
            return Ok(Output::new(Sink::Stdout(Watched(io::stdout())), kinds[0]));
        };
        self.create_file(path, kinds, "the output")
    }

    pub fn create_proof(&mut self, path: &Path) -> anyhow::Result<Output> {
        self.create_file(path, &[Kind::Text], "the proof")
    }

    fn create_file(&mut self, path: &Path, kinds: &[Kind], role: &'static str) -> anyhow::Result<Output> {
        let kind = Kind::of(path, kinds)?;
        self.reserve(path, role)?;
        remove_abandoned_drafts(path);
        Output::to_file(path, kind)
    }
}

enum Sink {
    Stdout(Watched<io::Stdout>),
    File { file: Replacement, path: PathBuf, draft: Option<Scrap> },
}

fn cannot_write(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout(out) => out.write(bytes).and_then(|count| out.flush().map(|()| count)),
            Self::File { file, path, draft } => {
                let written = if draft.is_some() { file.write(bytes) } else { Watched(file).write(bytes) };
                written.map_err(|error| cannot_write(path, error))
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A buffered output. A file appears only on [`finish`](Self::finish); until then the old one stays.
pub struct Output {
    buffer: BufWriter<Sink>,
    /// What it should hold, by its extension.
    pub kind: Kind,
}

impl Output {
    fn new(sink: Sink, kind: Kind) -> Self {
        Self { buffer: BufWriter::with_capacity(1 << 16, sink), kind }
    }

    /// Opens a file that is known to be no other file of the command.
    pub fn to_file(path: &Path, kind: Kind) -> anyhow::Result<Self> {
        let file = Replacement::new(path).with_context(|| format!("cannot write {}", path.display()))?;
        let draft = file.draft_path().map(Scrap::new);
        Ok(Self::new(Sink::File { file, path: path.into(), draft }, kind))
    }

    pub fn is_stdout(&self) -> bool {
        matches!(self.buffer.get_ref(), Sink::Stdout(_))
    }

    pub fn finish(self) -> io::Result<()> {
        match self.buffer.into_inner()? {
            Sink::Stdout(_) => Ok(()),
            Sink::File { file, path, draft: _draft } => {
                file.commit().map_err(|error| cannot_write(&path, error))
            }
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.buffer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.buffer.flush()
    }
}
