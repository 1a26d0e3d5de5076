extends VBoxContainer
## Lines that events bring, and that go after a while: the chat, the feed, or the hint.

enum Subject { CHAT, FEED, HINT }

const Ancestry := preload("../ancestry.gd")
const Events := preload("../events.gd")
const Reading := preload("reading.gd")
const Words := preload("words.gd")

@export var subject: Subject
@export var most_lines: int = 6
@export var seconds: float = 10.0
@export var text_alignment: HorizontalAlignment

@onready var _map: DotMapWorld = Ancestry.map_of(self)


func _ready() -> void:
	_map.event_raised.connect(_on_event)


func _on_event(event: Dictionary) -> void:
	var data: Dictionary = event.data
	match [subject, event.kind]:
		[Subject.CHAT, Events.CHAT]:
			_add("%s: %s" % [data.get(Events.CHAT_NAME, "map"), data.text], Color.WHITE)
		[Subject.HINT, Events.HINT]:
			_add(str(data.text) if data.get(Events.HINT_SHOWN, true) else "", Color.WHITE)
		[Subject.HINT, Events.REFUSED]:
			_add(Words.capitalised(str(data.why)), Color.WHITE)
		[Subject.FEED, Events.FEED]:
			var color: Color = data.get(Events.FEED_COLOUR, Color.WHITE)
			_add(str(data.text), color)
		[Subject.FEED, _] when event.kind in Words.SENTENCES and Reading.is_plain(_map.hud_items()):
			_add(Words.sentence(_map, event), Color.WHITE)


func _add(text: String, color: Color) -> void:
	var label: Label = Label.new()
	label.text = text
	label.self_modulate = color
	label.horizontal_alignment = text_alignment
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	add_child(label)
	label.create_tween().tween_callback(label.queue_free).set_delay(seconds)
	if get_child_count() > most_lines:
		get_child(0).free()
