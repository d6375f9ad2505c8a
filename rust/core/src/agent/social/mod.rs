//! An agent's dealings with other people: whom it minds, what crimes it knows of, fright, escorts and following.
//!
//! Most agents have none, and no [`Social`]. One that has any sends `Request::Social` now and then, and
//! `coordination::social` works out from this state what it needs.

mod attitude;
pub(crate) mod civilian;
pub(crate) mod escort;
pub(crate) mod follower;
pub(crate) mod station;
pub(crate) mod witnessing;

use std::sync::{Arc, LazyLock};

pub use attitude::Attitude;
pub(crate) use attitude::attitude;
use civilian::{Civilian, Fright};
use escort::{Escort, EscortUpdate};
use follower::{Follower, LeaderUpdate};
use glam::Vec3;
use station::Station;
use witnessing::{Briefing, SeenCrime};

use super::Agent;
use super::outbox::Request;
use super::tasks::stay::Stay;
use crate::base::{Name, ObjectId, Shift, is_due};
use crate::behavior::chart::State;
use crate::behavior::tree::{Branch, Label, Tree};
use crate::knowledge::{KnownCrime, KnownCrimes};
use crate::locomotion::{MoveId, Way};

/// The seconds between two requests of a follower, of an escort, and of one who only has news or panic to spread.
const FOLLOW_INTERVAL: f64 = 0.1;
const ESCORT_INTERVAL: f64 = 0.2;
const TALK_INTERVAL: f64 = 0.4;

/// What an agent knows of crimes, and what it does about other people.
#[derive(Clone, Debug, Default)]
pub struct Social {
    crimes: KnownCrimes,
    /// A target that the game has set, and whose disguise it has yet to note.
    to_identify: Option<ObjectId>,
    is_stripped: bool,
    civilian: Civilian,
    escort: Option<Escort>,
    follower: Option<Follower>,
    station_move: MoveId,
    /// Where the path of its move ends, if that is short of the goal.
    dead_end: Option<Vec3>,
    /// When it tries again to get to its station, if it has no way there.
    retry_at: Option<f64>,
    next_review: f64,
}

impl Social {
    /// That of an agent which has none of its own.
    pub(super) fn none() -> &'static Self {
        static NONE: LazyLock<Social> = LazyLock::new(Social::default);
        &NONE
    }

    /// The crimes that it knows of, the oldest first.
    pub fn known_crimes(&self) -> &[KnownCrime] {
        self.crimes.all()
    }

    /// Whom it follows.
    pub fn leader(&self) -> Option<ObjectId> {
        self.follower.as_ref().map(Follower::leader)
    }

    /// The trespasser that it is dealing with, and the way out that it is showing.
    pub fn escorted(&self) -> Option<(ObjectId, &[Vec3])> {
        self.escort.as_ref().map(|escort| (escort.target(), escort.route()))
    }

    /// The guard that it is running to tell.
    pub fn reporting_to(&self) -> Option<ObjectId> {
        self.civilian.guard().map(|(guard, _)| guard)
    }

    pub(crate) fn crimes(&self) -> &KnownCrimes {
        &self.crimes
    }

    pub(crate) fn is_stripped(&self) -> bool {
        self.is_stripped
    }

    pub(crate) fn dead_end(&self) -> Option<Vec3> {
        self.dead_end
    }

    pub(crate) fn civilian(&self) -> &Civilian {
        &self.civilian
    }

    pub(crate) fn escort(&self) -> Option<&Escort> {
        self.escort.as_ref()
    }

    pub(crate) fn follower(&self) -> Option<&Follower> {
        self.follower.as_ref()
    }

    /// The trespasser that it leads, or the guard that it runs to.
    pub(crate) fn reserved_person(&self) -> Option<ObjectId> {
        self.escort.as_ref().filter(|escort| escort.is_leading()).map(Escort::target).or(self.reporting_to())
    }

    /// All that outlasts a reset.
    pub(super) fn renewed(&self) -> Option<Box<Self>> {
        Some(Box::new(Self { follower: Some(self.follower.as_ref()?.renewed()), ..Self::default() }))
    }

    pub(super) fn shift(&mut self, shift: &Shift) {
        self.crimes.shift(shift);
        shift.apply(&mut self.dead_end);
        self.civilian.shift(shift);
        if let Some(escort) = &mut self.escort {
            escort.shift(shift);
        }
        if let Some(follower) = &mut self.follower {
            follower.shift(shift);
        }
    }

    pub(super) fn take_changed(&mut self) -> bool {
        self.civilian.take_changed()
    }
}

/// Something that an agent learns of other people.
#[derive(Debug)]
pub(crate) enum SocialMessage {
    SawCrime(Box<SeenCrime>),
    /// A target has changed from the first disguise to the second, in this agent's sight or out of it.
    DisguiseChanged {
        target: ObjectId,
        disguises: Box<[Name; 2]>,
        is_seen: bool,
    },
    Briefing(Box<Briefing>),
    /// It has told a guard its news.
    Reported,
    /// It has seen another panic, or heard an alarm.
    Frightened(Fright),
    /// The guard to run to, and where that is.
    Guard(Option<(ObjectId, Vec3)>),
    /// It has no way to that guard.
    GuardOutOfReach,
    Refuge(Option<Vec3>),
    Escort(Box<EscortUpdate>),
    /// None if its leader is gone.
    Leader(Option<LeaderUpdate>),
    Station(Station),
}

pub(super) fn handle(agent: &mut Agent, message: SocialMessage) {
    match message {
        SocialMessage::SawCrime(seen) => witnessing::see_crime(agent, &seen),
        SocialMessage::DisguiseChanged { target, disguises, is_seen } => {
            witnessing::note_change_of_disguise(agent, target, &disguises, is_seen)
        }
        SocialMessage::Briefing(briefing) => witnessing::take_briefing(agent, *briefing),
        SocialMessage::Reported => civilian::finish_report(agent),
        SocialMessage::Frightened(fright) => civilian::catch_fright(agent, fright),
        SocialMessage::Guard(guard) => edit(agent).civilian.set_guard(guard),
        SocialMessage::GuardOutOfReach => civilian::avoid_guard(agent),
        SocialMessage::Refuge(refuge) => edit(agent).civilian.set_refuge(refuge),
        SocialMessage::Escort(update) => escort::take_update(agent, *update),
        SocialMessage::Leader(update) => follower::take_update(agent, update),
        SocialMessage::Station(station) => station::take(agent, station),
    }
}

fn edit(agent: &mut Agent) -> &mut Social {
    agent.social.get_or_insert_default()
}

/// Takes note of a new path.
pub(super) fn note_way(agent: &mut Agent, way: Way) {
    if let Some(social) = &mut agent.social {
        social.dead_end = if let Way::EndsAt(end) = way { Some(end) } else { None };
    }
}

/// Has its next thought send a request.
fn hurry(agent: &mut Agent) {
    edit(agent).next_review = 0.0;
}

/// The seconds between its requests, if it needs anything.
fn review_interval(agent: &Agent, social: &Social) -> Option<f64> {
    let has_news =
        if agent.profile().is_civilian { social.civilian.news().is_some() } else { !social.crimes.all().is_empty() };
    let is_able = agent.state() != State::Disabled;
    match () {
        () if social.follower.is_some() => Some(FOLLOW_INTERVAL),
        () if social.escort.is_some() || social.civilian.is_asking() => Some(ESCORT_INTERVAL),
        () => (is_able && (has_news || social.civilian.is_panicking())).then_some(TALK_INTERVAL),
    }
}

/// When it next sends a request.
pub(super) fn next_review(agent: &Agent) -> f64 {
    let social = agent.social.as_deref().filter(|social| review_interval(agent, social).is_some());
    social.map_or(f64::MAX, |social| social.next_review)
}

/// Forgets old crimes, and sends a request if one is due.
pub(super) fn review(agent: &mut Agent) {
    let Some(social) = agent.social.as_deref().filter(|social| is_due(social.next_review, agent.now)) else { return };
    let interval = review_interval(agent, social);
    edit(agent).next_review = agent.now + interval.unwrap_or(TALK_INTERVAL);
    witnessing::fade(agent);
    if interval.is_some() {
        agent.outbox.request(Request::Social);
    }
}

/// What stands in the state's slot while the agent escorts or follows, so that it does so under any tree.
pub(super) fn tree(agent: &Agent) -> Option<&'static Arc<Tree<Agent>>> {
    fn labelled(path: &str) -> Arc<Tree<Agent>> {
        Branch::task(Stay).with_label(Label { path: path.into(), ..Label::default() }).flatten(Vec::new())
    }
    static ESCORT: LazyLock<Arc<Tree<Agent>>> = LazyLock::new(|| labelled("root:Escort"));
    static FOLLOW: LazyLock<Arc<Tree<Agent>>> = LazyLock::new(|| labelled("root:Follow"));
    let social = agent.social.as_deref()?;
    match () {
        () if social.escort.is_some() => Some(&ESCORT),
        () => follower::is_keeping_up(agent).then(|| &*FOLLOW),
    }
}

/// Ends whatever does not suit a new state. The state has not changed yet.
pub(super) fn prepare_for_state(agent: &mut Agent, old: State, new: State) {
    if agent.profile().is_civilian {
        civilian::prepare_for_state(agent, old, new);
    }
    let Some(social) = agent.social.as_deref_mut() else { return };
    social.escort.take_if(|_| !escort::suits(new));
    social.next_review = 0.0;
    if old == State::Disabled && new != State::Disabled {
        witnessing::miss_own_clothes(agent);
    }
}

/// Takes the agent's outfit, if it has one and is down. Returns that.
pub(super) fn strip(agent: &mut Agent) -> Option<Name> {
    let outfit = agent.profile().outfit.clone();
    if outfit.is_empty() || !agent.is_down() || std::mem::replace(&mut edit(agent).is_stripped, true) {
        return None;
    }
    agent.outbox.request(Request::UpdateBody);
    Some(outfit)
}

crate::save::persist! {
    Social as Social { crimes, to_identify, is_stripped, civilian, escort, follower, station_move, dead_end, retry_at, next_review }
}
