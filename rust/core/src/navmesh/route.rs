//! Following a path.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Corner, Location, NavMesh, PathInfo, STOREY_SLACK, Scratch};

/// A corner is cut only from this near. From farther, a shortcut might cross dear ground.
const CUTTING_DISTANCE: f32 = 1.5;

/// A path, and how much of it is behind.
///
/// An agent with nobody in its way calls [`walk`](Self::walk) each tick. One that is moved in any
/// other way, by avoidance or physics, heads for [`ahead`](Self::ahead)`[0]` and calls
/// [`review`](Self::review) whenever it chooses a new velocity.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Route {
    corners: Vec<Corner>,
    next: usize,
}

/// Where an agent stands with its [`Route`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    /// There is more to walk.
    Walking,
    /// It is at the start of a link. Bring it to `end`, then call [`Route::leave_link`].
    AtLink {
        /// The link's [`id`](super::Link::id).
        id: u64,
        /// The point of the mesh at which the link comes out.
        end: Vec3,
    },
    /// There is no straight walk to the next corner any more: plan again.
    Lost,
    /// It is at the end of the path, or has none.
    Arrived,
}

impl Route {
    /// Replaces the path with one from [`NavMesh::find_path`].
    pub fn plan(&mut self, mesh: &NavMesh, scratch: &mut Scratch, from: Location, goal: Vec3, layers: u32) -> PathInfo {
        let info = mesh.find_path(scratch, from, goal, layers, &mut self.corners);
        self.next = usize::from(matches!(self.corners[..], [Corner { link: None, .. }, _, ..]));
        info
    }

    /// The corners still to be reached.
    pub fn ahead(&self) -> &[Corner] {
        self.corners.get(self.next..).unwrap_or_default()
    }

    /// Moves `at` up to `distance` along the path, in plan, stopping at a link or the end.
    pub fn walk(&mut self, mesh: &NavMesh, at: &mut Location, mut distance: f32, layers: u32) -> Progress {
        while let Some(corner) = self.ahead().first() {
            let offset = corner.position - at.point;
            let gap = offset.xz().length();
            if gap > distance {
                let before = at.point;
                let target = before + offset * (distance / gap);
                *at = step(mesh, *at, target.with_y(corner.position.y), layers);
                let blocked =
                    distance > mesh.tolerance && (at.point - before).xz().length_squared() < (0.1 * distance).powi(2);
                return if blocked { Progress::Lost } else { Progress::Walking };
            }
            *at = step(mesh, *at, corner.position, layers);
            let miss = corner.position - at.point;
            if miss.xz().length() > 2.0 * mesh.tolerance || miss.y.abs() > STOREY_SLACK {
                return Progress::Lost;
            }
            if let Some(link) = self.link() {
                return link;
            }
            distance -= gap;
            self.next += 1;
        }
        Progress::Arrived
    }

    /// Passes the corners that an agent off the line no longer needs, and checks that it can still
    /// walk to the next. A link or the end counts as reached from within `reach`.
    pub fn review(&mut self, mesh: &NavMesh, at: Location, reach: f32, layers: u32) -> Progress {
        let in_view = |corner: &Corner| mesh.walkable_line(at, corner.position, layers);
        let distance = |corner: &Corner| (corner.position - at.point).xz().length();
        while let [corner @ Corner { link: None, .. }, after, ..] = self.ahead()
            && distance(corner) <= CUTTING_DISTANCE
            && (distance(corner) <= mesh.tolerance || in_view(after))
        {
            self.next += 1;
        }
        match self.ahead() {
            [] => Progress::Arrived,
            [corner, ..] if !in_view(corner) => Progress::Lost,
            [corner, ..] if distance(corner) > reach => Progress::Walking,
            [_] => {
                self.next += 1;
                Progress::Arrived
            }
            _ => self.link().unwrap_or(Progress::Walking),
        }
    }

    /// Goes on from the end of the link that [`Progress::AtLink`] reported.
    pub fn leave_link(&mut self) {
        if self.link().is_some() {
            self.next += 1;
        }
    }

    fn link(&self) -> Option<Progress> {
        match *self.ahead() {
            [Corner { link: Some(id), .. }, end, ..] => Some(Progress::AtLink { id, end: end.position }),
            _ => None,
        }
    }
}

/// A step along a path. Where regions overlap, the agent may still be on one that ends when the
/// path has long changed to the other, so it changes too.
fn step(mesh: &NavMesh, from: Location, to: Vec3, layers: u32) -> Location {
    let slid = mesh.slide(from, to, layers);
    let miss = (slid.point - to).xz().length() - 0.05 * mesh.tolerance;
    if miss <= 0.0 {
        return slid;
    }
    let level = to.with_y(slid.point.y);
    mesh.surface_near(level, miss.min(4.0 * mesh.tolerance), layers).unwrap_or(slid)
}
