extends RefCounted
## How the addon's scenes find their map.


## The nearest `DotMapWorld` above a node.
static func map_of(node: Node) -> DotMapWorld:
	var ancestor: Node = node.get_parent()
	while ancestor and ancestor is not DotMapWorld:
		ancestor = ancestor.get_parent()
	assert(ancestor != null, "%s must be below a DotMapWorld" % node.name)
	return ancestor as DotMapWorld
