//! Runs the command in a scratch folder.
#![allow(dead_code)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

pub struct Folder(tempfile::TempDir);

impl Folder {
    /// A folder with these files, each a name and its text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn copy_of(source: &Path) -> Self {
        let folder = Self::with(&[]);
        copy_tree(source, folder.0.path());
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pavane"));
        command.current_dir(&self.0).args(arguments.split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// A shell script in which `pavane` is the command.
    pub fn script(&self, script: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_pavane")).parent().unwrap();
        let mut shell = Command::new("sh");
        shell.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
        shell.current_dir(&self.0).args(["-c", script]).stdout(Stdio::piped()).stderr(Stdio::piped());
        shell
    }

    /// The exit code, standard output and standard error.
    pub fn run(&self, arguments: &str) -> (i32, String, String) {
        ending(self.command(arguments).output().unwrap())
    }

    /// The output of a run that must succeed.
    pub fn output(&self, arguments: &str) -> String {
        let (code, out, errors) = self.run(arguments);
        assert_eq!(code, 0, "{arguments}: {out}{errors}");
        out
    }

    pub fn json(&self, arguments: &str) -> serde_json::Value {
        let (_, out, errors) = self.run(&format!("{arguments} --json"));
        serde_json::from_str(&out).unwrap_or_else(|_| panic!("{arguments}: {out}{errors}"))
    }

    pub fn refuses(&self, arguments: &str, cause: &str) {
        let (code, out, errors) = self.run(arguments);
        assert!((code, &*out) == (2, "") && errors.contains(cause), "{arguments}: {code}: {out}{errors}");
    }
}

/// The exit code, standard output and standard error.
pub fn ending(output: std::process::Output) -> (i32, String, String) {
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// A shell starts a background job with SIGINT ignored. Children inherit that, but not a handler.
pub fn heed_ctrl_c() {
    signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, Arc::new(true.into()))
        .unwrap();
}

pub fn signal(child: &Child, name: &str) {
    Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap();
}

fn copy_tree(source: &Path, target: &Path) {
    for entry in source.read_dir().unwrap().map(Result::unwrap) {
        let copy = target.join(entry.file_name());
        if entry.path().is_dir() {
            fs::create_dir(&copy).unwrap();
            copy_tree(&entry.path(), &copy);
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
}
