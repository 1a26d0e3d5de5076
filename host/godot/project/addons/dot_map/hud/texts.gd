extends Control
## The words that a map or a game puts at a place on the screen. Each channel shows its newest.

const Ancestry := preload("../ancestry.gd")
const Events := preload("../events.gd")


func _ready() -> void:
	Ancestry.map_of(self).event_raised.connect(_on_event)


func _on_event(event: Dictionary) -> void:
	if event.kind != Events.TEXT:
		return
	var data: Dictionary = event.data
	var channel: String = "Channel%s" % data.get(Events.TEXT_CHANNEL, 0)
	if has_node(channel):
		get_node(channel).free()
	var label: Label = Label.new()
	label.name = channel
	label.theme_type_variation = &"Text"
	label.text = str(data.text).replace("\\n", "\n")
	var color: Color = data.get(Events.TEXT_COLOR, data.get(Events.TEXT_COLOUR, Color.WHITE))
	label.self_modulate = Color(color, 1.0)
	add_child(label)
	label.reset_size()
	label.position.x = _place(_number(data, Events.TEXT_X, -1.0), size.x, label.size.x)
	label.position.y = _place(_number(data, Events.TEXT_Y, -1.0), size.y, label.size.y)

	var life: Tween = label.create_tween()
	label.modulate.a = 0.0
	life.tween_property(label, ^"modulate:a", 1.0, _seconds(data, Events.TEXT_FADEIN, 0.0))
	life.tween_interval(_seconds(data, Events.TEXT_HOLDTIME, 4.0))
	life.tween_property(label, ^"modulate:a", 0.0, _seconds(data, Events.TEXT_FADEOUT, 0.0))
	life.tween_callback(label.queue_free)


## `share` is of the screen: -1 centres, and any other below 0 counts from the far side.
func _place(share: float, screen: float, own: float) -> float:
	if share == -1.0:
		return (screen - own) / 2.0
	var start: float = screen * (1.0 + share) - own if share < 0.0 else screen * share
	return maxf(minf(start, screen - own), 0.0)


func _number(data: Dictionary, key: String, usual: float) -> float:
	var value: float = data.get(key, usual)
	return value if is_finite(value) else usual


func _seconds(data: Dictionary, key: String, usual: float) -> float:
	return maxf(_number(data, key, usual), 0.0)
