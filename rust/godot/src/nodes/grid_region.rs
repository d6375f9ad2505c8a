use godot::classes::AStarGrid2D;
use godot::prelude::*;

use super::lifecycle;
use crate::bridge::{WorldObjectData, WorldObjectNode};
use crate::engine;
use crate::engine::{GridSettings, Notification2D, vec3};
use crate::support::{check, report};

/// Gives agents navigation in a game that has only an `AStarGrid2D`, or only a tile map's collision.
///
/// Add it under the node that has the grid or the tiles. It uses the first `AStarGrid2D` among its parent's script
/// variables, or else the collision of every `TileMapLayer` at or under its parent, and follows their changes.
#[derive(GodotClass)]
#[class(init, tool, base = Node2D)]
pub struct WaryGridRegion2D {
    /// The grid to use, if it is not a variable of the parent. Solid points are walls, and weights are travel costs.
    #[var(set)]
    grid: Option<Gd<AStarGrid2D>>,
    /// Where agents may walk, in this node's pixels. With no size, it is all of the grid, or the rectangle of the used tiles.
    #[export]
    #[var(set)]
    area: Rect2,
    /// The physics layers on which tiles are walls. It does not apply to a grid.
    #[export(flags_2d_physics)]
    #[var(set)]
    #[init(val = 1)]
    collision_mask: u32,
    /// The navigation layers of its ground.
    #[export(flags_2d_navigation)]
    #[var(set)]
    #[init(val = 1)]
    navigation_layers: u32,
    #[init(val = base.to_init_gd().instance_id())]
    id: InstanceId,
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for WaryGridRegion2D {
    fn on_notification(&mut self, what: Notification2D) {
        if lifecycle::notify_world_object_2d(self.id, what) {
            self.publish();
        } else if what == Notification2D::EXIT_TREE {
            engine::set_grid_region(self.id, None);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let problem = engine::grid_region_problem(&self.to_gd().upcast()).filter(|_| self.grid.is_none());
        report::sentences(problem.into_iter().collect())
    }
}

#[godot_api]
impl WaryGridRegion2D {
    #[func]
    fn set_grid(&mut self, grid: Option<Gd<AStarGrid2D>>) {
        self.grid = grid;
        self.publish();
    }

    #[func]
    fn set_area(&mut self, area: Rect2) {
        if [area.position, area.end()]
            .into_iter()
            .all(|it| check::point(self.id, "a corner of area", vec3(it)).is_some())
        {
            self.area = area;
            self.publish();
        }
    }

    #[func]
    fn set_collision_mask(&mut self, mask: u32) {
        self.collision_mask = mask;
        self.publish();
    }

    #[func]
    fn set_navigation_layers(&mut self, layers: u32) {
        self.navigation_layers = layers;
        self.publish();
    }

    fn publish(&self) {
        let settings = GridSettings {
            grid: engine::id_of(self.grid.clone()),
            area: Some(self.area.abs()).filter(|area| area.has_area()),
            collision_mask: self.collision_mask,
            navigation_layers: self.navigation_layers,
        };
        engine::set_grid_region(self.id, self.base().is_inside_tree().then_some(settings));
    }
}

/// It keeps its world in being, so that `find_path_2d()` works with no agents.
#[godot_dyn]
impl WorldObjectNode for WaryGridRegion2D {
    fn world_object(&mut self) -> WorldObjectData {
        WorldObjectData::default()
    }
}
