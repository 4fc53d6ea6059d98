//! Wall time, peak memory and file-system calls of whole processes.

use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use oclenv_testdata::{around, file_calls, part};

const MIN_RUNS: usize = 3;
const MAX_RUNS: usize = 101;
/// Once the minimum is reached, no round starts after this long.
const BUDGET: Duration = Duration::from_secs(4);

/// A command, and how to tell that it did the job.
pub struct Contender {
    pub command: Command,
    /// The exit statuses that mean the job was done.
    statuses: &'static [i32],
    /// Texts that its output must contain.
    prints: Vec<String>,
    /// What is run before each run, and is not timed.
    setup: Option<Command>,
    /// Whether the last line of its output is the nanoseconds that the job took.
    times_itself: bool,
}

pub struct Measurement {
    pub median: Duration,
    /// The largest resident set of the process or of one of its descendants.
    pub peak_bytes: u64,
    /// How many calls name a path or read a directory.
    pub file_calls: usize,
}

impl Measurement {
    pub fn time(&self) -> String {
        match self.median.as_secs_f64() {
            seconds @ 1.0.. => format!("{} s", rounded(seconds)),
            seconds => format!("{} ms", rounded(seconds * 1e3)),
        }
    }

    pub fn memory(&self) -> String {
        format!("{} MB", rounded(self.peak_bytes as f64 / 1e6))
    }
}

/// With no more digits than a timing can bear.
pub fn rounded(number: f64) -> String {
    format!("{number:.*}", usize::from(number < 9.95) + usize::from(number < 0.995))
}

/// Runs the contenders in turns, so that changing load on the machine falls on all alike.
pub fn interleave<const N: usize>(mut contenders: [Contender; N]) -> [Measurement; N] {
    let peaks = contenders.each_mut().map(Contender::verify_and_weigh);
    let calls = contenders.each_mut().map(Contender::count_calls);
    let mut times = [const { Vec::new() }; N];
    let start = Instant::now();
    for _ in (0..MAX_RUNS).take_while(|&round| round < MIN_RUNS || start.elapsed() < BUDGET) {
        for (contender, times) in contenders.iter_mut().zip(&mut times) {
            times.push(contender.time());
        }
    }
    std::array::from_fn(|index| {
        let times = &mut times[index];
        times.sort();
        Measurement { median: times[times.len() / 2], peak_bytes: peaks[index], file_calls: calls[index] }
    })
}

impl Contender {
    /// A command that must succeed.
    pub fn new(command: Command) -> Contender {
        Contender { command, statuses: &[0], prints: Vec::new(), setup: None, times_itself: false }
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Contender {
        self.command.args(args);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Contender {
        self.command.env(name, value);
        self
    }

    pub fn prints(mut self, text: &str) -> Contender {
        self.prints.push(text.into());
        self
    }

    pub fn ends_with(self, statuses: &'static [i32]) -> Contender {
        Contender { statuses, ..self }
    }

    pub fn after(self, setup: Contender) -> Contender {
        Contender { setup: Some(setup.command), ..self }
    }

    pub fn timing_itself(self) -> Contender {
        Contender { times_itself: true, ..self }
    }

    /// Runs it once, outside any measurement, and gives what it prints.
    pub fn output(mut self) -> String {
        let output = self.command.output().expect("the command starts");
        assert!(self.accepts(output.status.code()), "{:?}: {output:?}", self.command);
        String::from_utf8(output.stdout).expect("text")
    }

    /// An untimed run, which checks the output, warms the page cache and gives the peak memory.
    ///
    /// A process inherits the peak of the one that starts it, so the small GNU `time` starts it for us.
    fn verify_and_weigh(&mut self) -> u64 {
        self.set_up();
        let mut time = Command::new(part("gnu-time").join("usr/bin/time"));
        let output = around(time.args(["--quiet", "--format", "\n%M"]), &self.command).output().expect("time");

        let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        let program = self.command.get_program().display();
        assert!(self.accepts(output.status.code()), "{program} ended with {}:\n{stdout}{stderr}", output.status);
        for text in &self.prints {
            assert!(stdout.contains(text), "{program} did not print `{text}`:\n{stdout}{stderr}");
        }
        let kibibytes: u64 = stderr.lines().last().and_then(|line| line.parse().ok()).expect("a size from time");
        kibibytes * 1024
    }

    fn count_calls(&mut self) -> usize {
        self.set_up();
        file_calls(&self.command).len()
    }

    fn time(&mut self) -> Duration {
        self.set_up();
        let stdout = if self.times_itself { Stdio::piped() } else { Stdio::null() };
        self.command.stdin(Stdio::null()).stdout(stdout).stderr(Stdio::null());
        let start = Instant::now();
        let output = self.command.output().expect("a command that has run before");
        let elapsed = start.elapsed();
        assert!(self.accepts(output.status.code()), "{:?} ended with {}", self.command, output.status);
        let own = String::from_utf8_lossy(&output.stdout).lines().last().map(|line| line.parse().expect("a time"));
        own.map_or(elapsed, Duration::from_nanos)
    }

    fn set_up(&mut self) {
        if let Some(setup) = &mut self.setup {
            let output = setup.output().expect("the setup starts");
            assert!(output.status.success(), "{setup:?}: {output:?}");
        }
    }

    fn accepts(&self, code: Option<i32>) -> bool {
        code.is_some_and(|code| self.statuses.contains(&code))
    }
}
