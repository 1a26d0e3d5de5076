extends "check.gd"
## Writes a trace as `dotbsp run` does.
## Arguments: MANIFEST OUT SEED TICKS [fire|emit:TICK:TARGET:NAME]...


func run():
	var map = add_map(arguments[0], {"seed": int(arguments[2]), "tick_rate": 1.0 / 0.015})
	var player = map.add_spectator()
	var stimuli = Array(arguments.slice(4)).map(func(text): return text.split(":"))
	map.start_trace()
	for tick in int(arguments[3]):
		for stimulus in stimuli.filter(func(it): return int(it[1]) == tick):
			if stimulus[0] == "fire":
				map.fire(stimulus[2], stimulus[3], "", player)
			else:
				expect(map.emit_output(stimulus[2], stimulus[3], player), stimulus)
		map.advance(1)
	var file = FileAccess.open(arguments[1], FileAccess.WRITE)
	for line in map.take_trace():
		file.store_line(JSON.stringify(line))
