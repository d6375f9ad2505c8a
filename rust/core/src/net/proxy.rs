//! Turns what an authority has sent into what a proxy shows.

use glam::Vec3;

use super::item::{Item, PostUpdate, RouteProgress, StateUpdate, Subject};
use crate::agent::{Agent, ProxyUpdate};
use crate::base::{ObjectId, Pose};
use crate::locomotion::patrol::PatrolProgress;

/// Shows an item. `subject` is the object that it names, or for meters the peer's own player.
///
/// While the proxy `is_catching_up`, no events say how it got here, and it makes its own.
pub fn show_item(proxy: &mut Agent, item: Item, subject: Option<ObjectId>, is_catching_up: bool) {
    let update = match item {
        Item::Meters(levels) => ProxyUpdate::Meters(levels.map(|level| f32::from(level) / 255.0), subject),
        Item::LastKnown(place) => ProxyUpdate::LastKnown(place.map(Vec3::from)),
        Item::State(StateUpdate { state, nested, stage, .. }) => {
            ProxyUpdate::State { state, nested, stage, target: subject, is_catching_up }
        }
        Item::Activity(activity) => ProxyUpdate::Activity(activity.into()),
        Item::Event(event, Subject::Target) => ProxyUpdate::Event(event.into_event(proxy.target())),
        Item::Event(event, _) => ProxyUpdate::Event(event.into_event(subject)),
        Item::Progress(RouteProgress { next, last, is_backward, is_finished }) => {
            ProxyUpdate::Patrol(PatrolProgress::at(next as usize, last.map(|it| it as usize), is_backward, is_finished))
        }
        // The rest are for its body and its nodes.
        _ => return,
    };
    proxy.show(update);
}

/// Takes the authority's post, to keep if this peer takes over. `seed` starts the proxy's random stream.
pub fn show_post(proxy: &mut Agent, post: &PostUpdate, seed: u64) {
    let spawn =
        post.spawn.map(|(place, turn)| Pose { position: place.into(), heading: Item::heading(turn), settled: true });
    proxy.show(ProxyUpdate::Post { spawn, home: post.home.map(|home| home.map(Vec3::from)), seed });
}
