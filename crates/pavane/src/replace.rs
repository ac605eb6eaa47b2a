//! Writes a file so that a failure or a crash leaves the old one whole.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// A file's new content, which takes its place on [`commit`](Self::commit) and is thrown away if dropped.
///
/// An existing file keeps its permissions, and a new one follows the umask. A symbolic link stays, and the
/// file that it points to is replaced. Devices and pipes are written directly.
#[derive(Debug)]
pub struct Replacement(Way);

#[derive(Debug)]
enum Way {
    Direct(File),
    Staged { draft: NamedTempFile, target: PathBuf, replaces: bool },
}

/// The one spelling of the file that writing to `path` would reach, whether or not it exists yet.
pub fn destination(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return Err(io::ErrorKind::IsADirectory.into());
        };
        let folder = folder.canonicalize()?;
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.join(name)),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// How the names of a file's drafts start. Its own name may be too long to be part of them.
fn draft_prefix(target: &Path) -> String {
    format!(".pavane-{:016x}-", xxh3_64(target.file_name().unwrap_or_default().as_encoded_bytes()))
}

/// Removes the drafts of `path` that killed processes have left. A draft in use is locked, and stays.
pub fn remove_abandoned_drafts(path: &Path) {
    let Ok(target) = destination(path) else { return };
    let prefix = draft_prefix(&target);
    for entry in folder_of(&target).read_dir().into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(&prefix)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(draft) = File::options().write(true).open(entry.path())
            // Where the file system has no locks, two runs on one file are likelier a retry than rivals.
            && !matches!(draft.try_lock(), Err(TryLockError::WouldBlock))
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

impl Replacement {
    /// Starts a new content for `path`. Fails if the file could not be written in place.
    pub fn new(path: &Path) -> io::Result<Self> {
        let old = match File::options().append(true).open(path) {
            Ok(file) if !file.metadata()?.is_file() || is_descriptor(path) => {
                return Ok(Self(Way::Direct(file)));
            }
            Ok(file) => Some(file.metadata()?),
            Err(error) if error.kind() == io::ErrorKind::NotFound && !ends_in_slash(path) => None,
            Err(error) => return Err(error),
        };
        let target = destination(path)?;
        let create = |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
        let draft =
            match tempfile::Builder::new().prefix(&draft_prefix(&target)).make_in(folder_of(&target), create)
            {
                // A file may be writable in a folder that is not.
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied && old.is_some() => {
                    NamedTempFile::new()
                }
                draft => draft,
            }?;
        _ = draft.as_file().try_lock();
        if let Some(old) = &old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away, and others only to their own groups.
                _ = fchown(draft.as_file(), None, Some(old.gid()));
                _ = fchown(draft.as_file(), Some(old.uid()), None);
            }
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self(Way::Staged { draft, target, replaces: old.is_some() }))
    }

    /// The temporary file, for a process that must remove it and exit without unwinding.
    pub fn draft_path(&self) -> Option<&Path> {
        match &self.0 {
            Way::Direct(_) => None,
            Way::Staged { draft, .. } => Some(draft.path()),
        }
    }

    /// Puts the new content in place.
    pub fn commit(self) -> io::Result<()> {
        let Way::Staged { draft, target, replaces } = self.0 else { return Ok(()) };
        if replaces {
            draft.as_file().sync_all()?;
        }
        match draft.persist(&target) {
            Ok(_) => Ok(()),
            // A file that is mounted on its own, or lies in a locked folder, can only be overwritten.
            Err(mut refused) if replaces => {
                refused.file.rewind()?;
                io::copy(&mut refused.file, &mut File::create(target)?).map(drop)
            }
            Err(refused) => Err(refused.error),
        }
    }

    /// Like [`commit`](Self::commit), and returns only once a power cut could not undo it.
    pub fn commit_to_disk(self) -> io::Result<()> {
        let Way::Staged { draft, target, .. } = &self.0 else { return Ok(()) };
        draft.as_file().sync_all()?;
        let folder = File::open(folder_of(target));
        self.commit()?;
        // Windows opens no folder, and some network file systems sync none.
        match folder.map_or(Ok(()), |folder| folder.sync_all()) {
            Err(error)
                if matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) =>
            {
                Ok(())
            }
            synced => synced,
        }
    }

    fn file(&mut self) -> &mut File {
        match &mut self.0 {
            Way::Direct(file) => file,
            Way::Staged { draft, .. } => draft.as_file_mut(),
        }
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file().flush()
    }
}

fn folder_of(destination: &Path) -> &Path {
    destination.parent().unwrap_or(destination)
}

fn ends_in_slash(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator)
}

/// Whether the path names a file that the caller holds open, and would lose sight of if it were replaced.
fn is_descriptor(path: &Path) -> bool {
    ["/dev/fd", "/proc/self/fd", "/dev/stdout", "/dev/stderr"].iter().any(|name| path.starts_with(name))
}
