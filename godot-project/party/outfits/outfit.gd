class_name Outfit
extends Resource
## How a [Figure] is dressed. Wary knows nothing of this: to it, a disguise is only a name.

## For the body and the sleeves.
@export var coat: Material
## For the legs.
@export var trousers: Material
## A hat, a tray and so on. Any of its meshes that has no material takes the coat's.
@export var accessories: PackedScene
