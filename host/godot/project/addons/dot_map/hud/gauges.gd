extends BoxContainer
## A gauge for each clock and counter, for the player's health, or for each of their weapons.

enum Subject { GAME, HEALTH, WEAPONS }

const Gauge := preload("gauge.gd")
const Reading := preload("reading.gd")
const Words := preload("words.gd")
const URGENT_SECONDS: float = 10.0
const LOW_HEALTH: int = 25

@export var subject: Subject
@export var gauge_scene: PackedScene

var _shown: int = 0


func show_reading(reading: Reading) -> void:
	_shown = 0
	if subject == Subject.GAME:
		_show_game(reading)
	elif subject == Subject.HEALTH and reading.is_alive():
		var health: int = reading.state.health
		_add("Health", str(health), health <= LOW_HEALTH)
	elif subject == Subject.WEAPONS and reading.is_alive():
		_show_weapons(reading.own)
	for spare: Control in get_children().slice(_shown):
		spare.hide()


func _show_game(reading: Reading) -> void:
	for clock: Dictionary in reading.items("clock"):
		var seconds: float = clock.seconds
		if clock.runs == "down":
			_add(str(clock.label), Words.time(ceilf(seconds), 0), seconds <= URGENT_SECONDS)
		else:
			_add(str(clock.label), Words.time(seconds, 1 if clock.runs == "up" else 2), false)
	for counter: Dictionary in reading.items("counter"):
		var total: String = "" if counter.total == null else " of %d" % counter.total
		_add(str(counter.label), str(counter.value) + total, false)


func _show_weapons(own: Dictionary) -> void:
	var weapons: Array = own.weapons
	for place: int in weapons.size():
		var weapon: Dictionary = weapons[place]
		var key: String = "%d · " % (place + 1) if weapons.size() > 1 else ""
		var title: String = Words.capitalised(str(weapon.title))
		if place != own.held:
			_add(key + title, "", false)
		elif weapon.loaded == null:
			_add(key + "In hand", title, false)
		else:
			var reserve: String = "" if weapon.reserve == null else " + %d" % weapon.reserve
			var shots: String = "Reloading" if own.reloading else str(weapon.loaded) + reserve
			_add(key + title, shots, weapon.loaded < 1)


func _add(caption: String, figure: String, is_urgent: bool) -> void:
	if _shown == get_child_count():
		add_child(gauge_scene.instantiate())
	var gauge: Gauge = get_child(_shown)
	gauge.show()
	gauge.show_value(caption, figure, is_urgent)
	_shown += 1
