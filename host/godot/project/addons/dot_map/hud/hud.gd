class_name DotMapHud
extends CanvasLayer
## Shows what a game tells the viewer. Put it below a `DotMapWorld`. Its look is in `theme.tres`,
## and any part can be moved, replaced or deleted. A map's text is only ever put into a `Label`.

const Actions := preload("../player/actions.gd")
const Ancestry := preload("../ancestry.gd")
const Events := preload("../events.gd")
const Reading := preload("reading.gd")
## Each node of this group has `show_reading(reading)` called in each frame.
const PARTS: StringName = &"dot_map_hud_part"

@onready var _map: DotMapWorld = Ancestry.map_of(self)
@onready var _panels: Control = $Root/Panels


func _ready() -> void:
	Actions.add_missing()
	_map.event_raised.connect(_on_event)
	_map.round_started.connect(_panels.show)


func _process(_delta: float) -> void:
	var reading: Reading = Reading.new(_map)
	for part: Node in get_tree().get_nodes_in_group(PARTS):
		if is_ancestor_of(part):
			part.call(&"show_reading", reading)


func _on_event(event: Dictionary) -> void:
	if event.kind == Events.HUD:
		_panels.visible = event.data[Events.HUD_SHOWN]
