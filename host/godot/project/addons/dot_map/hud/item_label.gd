extends Label
## One field of all the HUD items of one kind. It is hidden while there are none.

const Reading := preload("reading.gd")

@export var kind: String
@export var field: String = "text"
## It takes the colour of the first item.
@export var is_colored: bool = false


func show_reading(reading: Reading) -> void:
	text = reading.lines(kind, field)
	if kind == "prompt":
		text = ("%s\n%s" % [reading.own.get("prompt", ""), text]).strip_edges()
	visible = not text.is_empty()
	if visible and is_colored:
		self_modulate = reading.items(kind)[0].color
