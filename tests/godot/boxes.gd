extends "check.gd"
## A ladder and a pool rise, and a client that is sent only their start has them where the server
## has.

const MANIFEST = "res://out/default/m/m.manifest.json"


func run():
	var authority = add_map(MANIFEST)
	var client = add_map(MANIFEST, {"is_authority": false})
	var first = client.ladder_boxes() + client.water_boxes()
	authority.add_peer(client.apply)
	authority.fire("lift", "Open")
	for _tick in 90:
		client.advance(1)
		authority.advance(1)
		expect(client.ladder_boxes() == authority.ladder_boxes(), client.ladder_boxes())
		expect(client.water_boxes() == authority.water_boxes(), client.water_boxes())
	var last = client.ladder_boxes() + client.water_boxes()
	expect(first.size() == 2, first)
	for at in first.size():
		var risen = client.scene_to_map(last[at].position - first[at].position)
		expect(risen.distance_to(Vector3(0, 0, 64)) < 0.01, risen)
