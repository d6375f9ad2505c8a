//! What each node means, as a recursive interpreter that is ticked in every tick and never sleeps.

use wary_core::behavior::tree::Outcome::{Aborted, Failure, Success};
use wary_core::behavior::tree::{Abort, Outcome, ScriptCall, Status};

use crate::rig::TICK;

/// The keys that a tree can name.
pub const KEYS: usize = 3;

#[derive(Clone, Copy, Debug)]
pub enum Question {
    IsTrue(usize),
    Equals(usize, i64),
    IsBelowKey(usize, usize),
    Script,
}

/// Times are in ticks.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Sequence,
    Selector,
    ReactiveSequence,
    ReactiveSelector,
    Parallel(usize),
    Background,
    If { question: Question, negate: bool, abort: Abort },
    Cooldown(u32),
    TimeLimit(u32),
    Delay(u32),
    Repeat(u32),
    Retry(u32),
    RunLimit(u32),
    Invert,
    Force(bool),
    RestartOnChange(usize),
    Decorator,
    Subtree { parameter: Option<i64>, binding: Option<usize> },
    Wait(u32),
    Stay,
    SetKey(usize, i64),
    Task,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    /// The interval of each.
    pub services: Vec<u32>,
    pub children: Vec<Self>,
}

/// Stands in for the game's scripts: each answer follows from the script's number and the tick.
#[derive(Default)]
pub struct Scripts {
    pub trace: Vec<(u32, String, ScriptCall)>,
    deadlines: std::collections::HashMap<u32, u32>,
}

impl Scripts {
    /// A name is a letter for the kind of script, and its number. Returns the answer, and a key to write.
    pub fn play(&mut self, name: &str, call: ScriptCall, now: u32) -> (Status, Option<(usize, i64)>) {
        let (kind, id) = (&name[..1], name[1..].parse::<u32>().unwrap());
        let roll = |time: u32, sides: u32| ((id * 7919 + time).wrapping_pow(3).wrapping_mul(0x9e37_79b9) >> 16) % sides;
        let sleeps = kind == "t" && id % 2 == 0;
        // How often a condition is asked, or a sleeping task is roused, is not promised.
        if !matches!((call, sleeps), (ScriptCall::Check, _) | (ScriptCall::Tick(_), true)) {
            self.trace.push((now, name.into(), call));
        }
        let status = match (kind, call) {
            (_, ScriptCall::Check) => Status::Done(Outcome::of(roll(now / 4, 2) == 0)),
            (_, ScriptCall::Enter) if roll(now, 11) == 0 => Status::FAILURE,
            (_, ScriptCall::Enter) => {
                self.deadlines.insert(id, now + roll(now, 7));
                Status::BUSY
            }
            ("t", ScriptCall::Tick(_)) if now >= self.deadlines[&id] => Status::Done(Outcome::of(roll(now, 3) > 0)),
            ("t", ScriptCall::Tick(_)) if sleeps => Status::Running(f64::from(self.deadlines[&id]) * TICK),
            (_, ScriptCall::Before) if roll(now, 13) == 0 => Status::SUCCESS,
            (_, ScriptCall::After(outcome)) if roll(now, 4) > 0 => Status::Done(outcome),
            _ => Status::BUSY,
        };
        (status, (kind == "s" && roll(now, 5) < 2).then(|| (roll(now, 3) as usize, roll(now + 1, 3).into())))
    }
}

pub struct World {
    pub now: u32,
    /// Each key's value, and how often it has changed.
    pub keys: Vec<(Option<i64>, u32)>,
    pub scripts: Scripts,
}

impl World {
    pub fn set(&mut self, key: usize, value: i64) {
        let (old, changes) = &mut self.keys[key];
        *changes += u32::from(old.replace(value) != Some(value));
    }

    /// None is running.
    fn call(&mut self, kind: char, id: u32, call: ScriptCall) -> Option<Outcome> {
        let (status, write) = self.scripts.play(&format!("{kind}{id}"), call, self.now);
        write.into_iter().for_each(|(key, value)| self.set(key, value));
        if let Status::Done(outcome) = status { Some(outcome) } else { None }
    }
}

/// A node with its state.
pub struct Live {
    pub kind: Kind,
    /// Its services have the numbers after this.
    pub id: u32,
    /// The interval of each, and when it last ran.
    pub services: Vec<(u32, u32)>,
    pub children: Vec<Self>,
    /// What the names of keys stand for here.
    keys: [usize; KEYS],
    is_running: bool,
    started_at: u32,
    ticked_at: u32,
    ended_at: Option<u32>,
    starts: u32,
    /// The running child, the runs of a loop, or a key's changes.
    count: usize,
    results: Vec<Option<Outcome>>,
    last_answer: bool,
}

impl Live {
    pub fn new(node: &Node, mut keys: [usize; KEYS], world: &mut World, ids: &mut u32) -> Self {
        if let Kind::Subtree { parameter, binding } = node.kind {
            keys[1] = keys[binding.unwrap_or(1)];
            if parameter.is_some() {
                keys[0] = world.keys.len();
                world.keys.push((None, 0));
            }
        }
        let id = *ids;
        *ids += 1 + node.services.len() as u32;
        Self {
            kind: node.kind,
            id,
            services: node.services.iter().map(|&interval| (interval, 0)).collect(),
            children: node.children.iter().map(|child| Self::new(child, keys, world, ids)).collect(),
            keys,
            is_running: false,
            started_at: 0,
            ticked_at: 0,
            ended_at: None,
            starts: 0,
            count: 0,
            results: Vec::new(),
            last_answer: false,
        }
    }

    /// None is running.
    pub fn tick(&mut self, world: &mut World) -> Option<Outcome> {
        let entering = !self.is_running;
        if entering {
            if !self.is_ready(world) {
                return Some(Failure);
            }
            (self.is_running, self.started_at, self.ticked_at) = (true, world.now, world.now);
            (self.starts, self.count, self.results) = (self.starts + 1, 0, vec![None; self.children.len()]);
        }
        for ((interval, last), id) in self.services.iter_mut().zip(self.id + 1..) {
            if entering || world.now >= *last + *interval {
                world.call('s', id, ScriptCall::Tick(if entering { 0.0 } else { f64::from(world.now - *last) * TICK }));
                *last = world.now;
            }
        }
        let result = self.run(world, entering);
        self.ticked_at = world.now;
        result.inspect(|&outcome| {
            self.end(world, outcome);
            // What fails at once starts no cooldown.
            self.ended_at.take_if(|_| entering && outcome == Failure);
        })
    }

    pub fn end(&mut self, world: &mut World, outcome: Outcome) {
        if std::mem::take(&mut self.is_running) {
            self.children.iter_mut().rev().for_each(|child| child.end(world, Aborted));
            self.ended_at = Some(world.now);
            match self.kind {
                Kind::Task => drop(world.call('t', self.id, ScriptCall::Exit(outcome))),
                Kind::Decorator => drop(world.call('d', self.id, ScriptCall::Exit(outcome))),
                _ => {}
            }
        }
    }

    fn is_ready(&self, world: &World) -> bool {
        match self.kind {
            Kind::Cooldown(ticks) => self.ended_at.is_none_or(|ended| world.now >= ended + ticks),
            Kind::RunLimit(max) => self.starts < max,
            _ => true,
        }
    }

    /// True for a node that is no condition.
    fn holds(&self, world: &mut World) -> bool {
        let Kind::If { question, negate, .. } = self.kind else { return true };
        let value = |key: usize| world.keys[self.keys[key]].0;
        negate
            != match question {
                Question::IsTrue(key) => value(key).is_some_and(|value| value != 0),
                Question::Equals(key, other) => value(key) == Some(other),
                Question::IsBelowKey(a, b) => value(a).zip(value(b)).is_some_and(|(a, b)| a < b),
                Question::Script => world.call('c', self.id, ScriptCall::Check) == Some(Success),
            }
    }

    fn child(&mut self, world: &mut World) -> Option<Outcome> {
        self.children.first_mut().map_or(Some(Success), |child| child.tick(world))
    }

    fn run(&mut self, world: &mut World, entering: bool) -> Option<Outcome> {
        let elapsed = world.now - self.started_at;
        match self.kind {
            Kind::Sequence => self.in_order(world, Success),
            Kind::Selector => {
                let claims: Vec<_> = self.children[..self.count].iter_mut().map(|child| child.claims(world)).collect();
                if let Some(claimant) = claims.iter().position(|&claims| claims) {
                    self.children[self.count].end(world, Aborted);
                    self.count = claimant;
                }
                self.in_order(world, Failure)
            }
            Kind::ReactiveSequence | Kind::ReactiveSelector => {
                self.count = 0;
                let result = self.in_order(world, Outcome::of(matches!(self.kind, Kind::ReactiveSequence)));
                self.children.iter_mut().skip(self.count + 1).for_each(|later| later.end(world, Aborted));
                result
            }
            Kind::Parallel(required) => {
                self.parallel(world, if required == 0 { self.children.len() } else { required })
            }
            Kind::Background => self.child(world).or_else(|| {
                self.children[1..].iter_mut().for_each(|child| _ = child.tick(world));
                None
            }),
            Kind::If { abort, .. } if (entering || matches!(abort, Abort::Own | Abort::Both)) && !self.holds(world) => {
                Some(Failure)
            }
            Kind::TimeLimit(ticks) if elapsed >= ticks => Some(Failure),
            Kind::Delay(ticks) | Kind::Wait(ticks) if elapsed < ticks => None,
            Kind::Task if entering && world.call('t', self.id, ScriptCall::Enter) == Some(Failure) => Some(Failure),
            Kind::Decorator if entering && world.call('d', self.id, ScriptCall::Enter) == Some(Failure) => {
                Some(Failure)
            }
            Kind::Task => world.call('t', self.id, ScriptCall::Tick(f64::from(world.now - self.ticked_at) * TICK)),
            Kind::Repeat(_) | Kind::Retry(_) | Kind::Decorator => self.repeat(world),
            Kind::Invert => self.child(world).map(|outcome| Outcome::of(outcome == Failure)),
            Kind::Force(succeeds) => self.child(world).map(|_| Outcome::of(succeeds)),
            Kind::RestartOnChange(key) => {
                let changes = world.keys[self.keys[key]].1 as usize;
                if std::mem::replace(&mut self.count, changes) != changes {
                    self.children[0].end(world, Aborted);
                }
                self.child(world)
            }
            Kind::Subtree { parameter: Some(value), .. } if entering => {
                world.set(self.keys[0], value);
                self.child(world)
            }
            Kind::SetKey(key, value) => {
                world.set(self.keys[key], value);
                Some(Success)
            }
            Kind::Stay => None,
            _ => self.child(world),
        }
    }

    fn in_order(&mut self, world: &mut World, onward: Outcome) -> Option<Outcome> {
        while let Some(child) = self.children.get_mut(self.count) {
            let result = child.tick(world);
            if result != Some(onward) {
                return result;
            }
            // Changes count from the moment that a branch fails.
            if matches!(self.kind, Kind::Selector) {
                child.claims(world);
            }
            self.count += 1;
        }
        Some(onward)
    }

    fn parallel(&mut self, world: &mut World, required: usize) -> Option<Outcome> {
        for index in 0..self.children.len() {
            self.results[index] = self.results[index].or_else(|| self.children[index].tick(world));
            let count = |outcome| self.results.iter().filter(|&&result| result == Some(outcome)).count();
            if count(Success) >= required || self.children.len() - count(Failure) < required {
                return Some(Outcome::of(count(Success) >= required));
            }
        }
        None
    }

    fn repeat(&mut self, world: &mut World) -> Option<Outcome> {
        let is_fresh = !self.children[0].is_running;
        if is_fresh
            && matches!(self.kind, Kind::Decorator)
            && let Some(end) = world.call('d', self.id, ScriptCall::Before)
        {
            return Some(end);
        }
        let outcome = self.child(world)?;
        self.count += 1;
        let end = match self.kind {
            Kind::Repeat(max) => (outcome == Failure || self.count == max as usize).then_some(outcome),
            Kind::Retry(max) => (outcome == Success || self.count == max as usize).then_some(outcome),
            _ => world.call('d', self.id, ScriptCall::After(outcome)),
        };
        // A child starts at most once in a tick.
        end.or_else(|| if is_fresh { None } else { self.repeat(world) })
    }

    /// Whether an observer at the head of this branch has turned true, and nothing there bars the way.
    fn claims(&mut self, world: &mut World) -> bool {
        let (mut has_turned_true, mut is_open) = (false, true);
        self.visit_head(&mut |node| {
            let holds = node.holds(world);
            if let Kind::If { abort: Abort::LowerPriority | Abort::Both, .. } = node.kind {
                has_turned_true |= !std::mem::replace(&mut node.last_answer, holds) && holds;
            }
            is_open &= holds && node.is_ready(world);
        });
        has_turned_true && is_open
    }

    /// Returns whether the head goes on to the next child of a sequence.
    fn visit_head(&mut self, visit: &mut dyn FnMut(&mut Self)) -> bool {
        visit(self);
        match (self.kind, &mut self.children[..]) {
            (Kind::If { .. } | Kind::SetKey(..), []) => true,
            (Kind::Sequence | Kind::ReactiveSequence | Kind::Subtree { .. }, children) => {
                children.iter_mut().all(|child| child.visit_head(visit))
            }
            (Kind::Selector | Kind::ReactiveSelector | Kind::Parallel(_) | Kind::Delay(_), _) | (_, []) => false,
            (_, [first, ..]) => {
                first.visit_head(visit);
                false
            }
        }
    }
}
