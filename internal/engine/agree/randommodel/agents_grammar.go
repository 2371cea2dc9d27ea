package randommodel

import (
	"slices"
	"strings"
)

// agentGrammar is the language of agents, edges, events and processes. What rows need:
//
//	sites   a grid or a graph     lattice  a grid          graph  a graph
//	plane   continuous space      torus    one that wraps  frame  coordinates
//	rays    a space that has them draws    random numbers  risky  what may fault
//	sync    a sync rule           free     writes to anything
//	whole   a scan of a kind      waits    a process
//
// An ant, bee, cell or edge is surely there. A block removes nothing at once and
// never waits, so they stay. A turn may do both, so it only keeps what may be
// gone: maybeAnt, oldAnts, maybeEdge.
var agentGrammar = mirrored(
	row("int", 2, "", "0", "1", "2", "5", "(-3)", "tick()", "world.count"),
	row("int", 5, "", "{@int}", "{@cell}.grass", "{@cell}.id"),
	row("int", 4, "", "{@ant}.food", "{@ant}.id", "{@ant}.cell.id", "len(ants)", "food({maybeAnt})", "food({@ant}.rival)"),
	row("int", 5, "", "({int} + {int})", "({int} * 31 - {int})", "({int} if {truth} else {int})", "grass({maybeCell})", "int(clamp({float}, -99.0, 99.0) * 8)",
		"sum([{int*} for $cell in {cells}])"),
	row("int", 4, "", "len({ants})", "sum([{int*} for $ant in {ants}])", "len([$ant for $ant in {ants} if {truth*}])",
		"sum([$int * $ant.id for $int, $ant in enumerate({ants})])", "sum([food($maybeAnt) for $maybeAnt in {@oldAnts}])"),
	row("int", 4, "lattice", "{@ant}.x", "{@ant}.y", "len({@ant}.neighbors())", "len([n for n in {@ant}.neighbors(2) if n.food % 2 == 0])",
		"sum([n.food for n in {@ant}.neighbors(of = bees)])", "sum([n.id for n in {@cell}.neighbors(of = ants)])"),
	row("int", 4, "graph", "len({edges})", "sum([{int*} for $edge in {edges}])", "{@edge}.toll", "{@edge}.to.id", "toll({maybeEdge})"),
	row("int", 1, "", "{resource}.queued", "{resource}.busy"),
	row("int", 2, "draws", "randint(0, 9)", "poisson(1.5)"),
	row("int", 1, "risky", "{maybeAnt}.food", "(7 // {int})", "{@ant}.mate.mate.food", "{ants}[0].id", "food(ants[{int} % 20])"),

	row("float", 2, "", "0.5", "1.25", "now()", "world.level", "{@float}"),
	row("float", 3, "", "({float} * 0.5 + {float})", "({int} % 16 / 4)", "{resource}.utilization", "{resource}.mean_wait"),
	row("float", 2, "", "{@ant}.mass", "sum([{float*} for $ant in {ants}])"),
	row("float", 2, "frame", "distance({someone}, {someone})", "offset({someone}, {someone}).y"),
	row("float", 2, "plane", "{@ant}.pos.x", "length(sum([offset({@ant}, n) for n in {@ant}.neighbors(1.5)]))"),
	row("float", 2, "graph", "{@edge}.weight", "sum([$edge.weight for $edge in {edges}])"),
	row("float", 2, "rays", "reach(raycast(board, {point}, heading({int}), 4.0, where = lambda c: c.grass % 3 == 0))",
		"reach(raycast(ants, {someone}, heading({int}), 3.0, radius = 0.4))", "reach(raycast(ants, {point}, heading({int}), 5.0))"),
	row("float", 2, "draws", "random()", "exponential(1.0)"),

	row("truth", 1, "", "True", "({@int} % 2 == 0)", "(world.count % 2 == 0)"),
	row("truth", 4, "", "({int} % 3 == 0)", "({int} % 3 != 1)", "({float} < {float})", "({truth} and {truth})", "({truth} or {truth})"),
	row("truth", 2, "", "({@ant}.id % 3 == 0)", "({maybeAnt} == None)", "({maybeAnt} != {maybeAnt})", "({@ant} in {ants})", "any([{truth*} for $ant in {ants}])"),
	row("truth", 2, "draws", "chance(0.3)", "chance(0.7)"),

	row("someone", 1, "", "board[0]"),
	row("someone", 4, "", "{@ant}"),
	row("someone", 3, "", "{@cell}", "{cell}"),
	row("cell", 3, "", "board[0]", "{@cell}", "board[{int} % len(board)]", "{@edge}.to"),
	row("cell", 2, "", "{@ant}.cell"),
	row("cell", 2, "draws", "pick(board)", "(pick({cells}) or {cell})", "(pick_empty(ants) or {cell})"),
	row("maybeCell", 1, "", "board[0]", "{cell}", "{@ant}.home"),
	row("maybeCell", 1, "draws", "pick_empty(ants)"),
	row("cells", 2, "", "board[0].neighbors()", "{cell}.neighbors()", "{someone}.neighbors({@radius}, of = board)"),
	row("cells", 1, "frame", "within(board, {point}, 1.5)"),
	row("point", 1, "frame", "spot(3)", "spot({int})", "{someone}"),
	row("place", 2, "sites", "board[0]", "{cell}", "{cell}", "{someone}"),
	row("place", 2, "plane", "spot(1)", "spot({int})", "{someone}"),
	row("place", 3, "torus", "({@ant}.pos + heading({int}) * {@radius})"),
	row("place", 1, "plane risky", "({@ant}.pos + heading({int}))"),
	row("place", 1, "sites risky", "{maybeCell}"),

	row("maybeAnt", 4, "", "ants[{@antCount} - 1]", "{@maybeAnt}", "{@maybeAnt}", "{@ant}", "{@ant}.mate", "{@bee}.rival", "{@cell}.last_ant", "world.first_ant"),
	row("maybeAnt", 2, "", "ants[{int} % {@antCount}]", "max({ants}, key = lambda $ant: {int*}, default = None)", "({maybeAnt} or {maybeAnt})"),
	row("maybeAnt", 2, "frame", "{someone}.nearest(ants, {@radius})"),
	row("maybeAnt", 1, "lattice", "ants.at({int} % 5, {int} % 4)"),
	row("maybeAnt", 1, "rays", "struck(raycast(ants, {someone}, heading({int}), 3.0, where = lambda a: a.food % 4 > 0, radius = 0.6))"),
	row("maybeAnt", 3, "draws", "pick(ants)", "pick({ants})"),
	row("ants", 5, "", "board[0].here(ants)", "{@ant}.neighbors()", "{@ant}.here(ants)", "{someone}.here(ants)", "{someone}.neighbors({@radius}, of = ants)"),
	row("ants", 1, "", "[$ant for $ant in {ants} if {truth*}]", "sorted({ants}, key = lambda $ant: {int*})"),
	row("ants", 2, "lattice", "{someone}.neighbors({@radius}, of = ants, shape = {@shape})"),
	row("ants", 2, "frame", "within(ants, {point}, {@radius})"),
	row("ants", 4, "whole", "ants"),
	row("edges", 1, "graph", "board[0].edges()", "{someone}.edges()", "{@cell}.edges()", "[$edge for $edge in {edges} if {truth*}]"),
	row("maybeEdge", 1, "graph", "board[0].edge_to(board[1])", "{@maybeEdge}", "{@edge}", "{cell}.edge_to({cell})", "min({edges}, key = lambda $edge: {float*}, default = None)"),
	row("maybeEdge", 1, "graph draws", "pick({edges})"),
	row("resource", 3, "", "gate", "pool", "board[0].stall", "{@cell}.stall"),
	row("resource", 1, "", "{@ant}.desk"),
	row("delay", 1, "", "0", "0.5", "1", "0.25", "{int} % 4 / 2"),
	row("delay", 1, "draws", "random()"),
	row("delay", 1, "risky", "1", "{int} % 9 - 1"),
	row("when", 1, "", "priority = 0", "after = {delay}", "after = {delay}, priority = {int} % 3 - 1", "at = now() + {delay}", "at = ceil(now()), priority = {int} % 2"),
	row("terms", 1, "waits", "priority = 1", "priority = {int} % 3", "timeout = {delay}", "priority = {int} % 3 - 2, preempt = True",
		"priority = {int} % 3, timeout = {delay}, preempt = {truth}"),
	row("emit", 1, "", "emit(note, 1)", "emit(note, {int}, {when})", "emit({@plainEvent}, {int}, {when})", "emit({@cellEvent}, {cell}, {int}, {when})"),
	row("emit", 2, "", "emit({@antEvent}, {@ant}, {maybeBee}, {when})", "$maybeAnt = {maybeAnt}\nif $maybeAnt != None:\n    emit({@antEvent}, $maybeAnt, {maybeBee}, {when})"),

	row("block", 6, "", "{write}", "{write}\n{block}"),
	row("block", 4, "", "{block}\n{block}", "if {truth}:\n    {block}", "if {truth}:\n    {block}\nelse:\n    {block}", "$int = {int}\n{block+}", "for $cell in {cells}:\n    {block*}"),
	row("block", 2, "", "for $ant in {ants}:\n    {block*}", "$ant = {maybeAnt}\nif $ant != None:\n    {block+}"),
	row("block", 3, "graph", "for $edge in {edges}:\n    {block*}"),

	row("write", 1, "", "$int = {int}"),
	row("write", 10, "", "{@ownAnt}.food = {int} % 1000", "{@ownAnt}.food += {int} % 7", "{@ownAnt}.mass = clamp({float}, -99.0, 99.0)", "{@ownAnt}.mate = {maybeAnt}",
		"{@ownAnt}.rival = {maybeBee}", "{@ownAnt}.home = {maybeCell}", "{@ownAnt}.move_to({place})", "{@ownAnt}.move_to({place})"),
	row("write", 4, "", "{@ownCell}.grass = {int} % 1000", "{@ownCell}.last_ant = {maybeAnt}"),
	row("write", 2, "", "if len(ants) < MOST and {truth}:\n    spawn(ants, at = {place}, food = {int} % 100, mate = {maybeAnt})", "if len(ants) < MOST:\n    spawn(ants)"),
	row("write", 2, "graph", "if len({@cell}.edges()) < 4:\n    link({@cell}, {cell}, {delay}, toll = {int})", "if {truth} and len(board[1].edges()) < 4:\n    link(board[1], {cell})"),
	row("write", 2, "sync", "if {truth}:\n    remove({@ant})"),
	row("write", 3, "sync", "{emit}"),
	row("write", 2, "sync graph", "if {truth}:\n    remove({@edge})"),
	row("write", 4, "free", "if world.fuel > 0:\n    world.fuel -= 1\n    {emit}"),
	row("write", 4, "free", "note({int})", "world.level = clamp({float}, -99.0, 99.0)", "{cell}.grass += 1"),
	row("write", 3, "free", "{@ant}.food += {int} % 5", "{@ant}.move_to({place})", "world.first_ant = {maybeAnt}", "{cell}.last_ant = {@ant}",
		"if len(ants) < MOST:\n    $ant = spawn(ants, at = {place})\n    $ant.rival = {maybeBee+}\n    note({int+})"),
	row("write", 3, "free graph", "{@edge}.toll += {int}", "{@edge}.weight = {delay}"),

	row("turn", 6, "", "{write}", "{block}"),
	row("turn", 5, "", "{turn}\n{turn}", "{turn}\n{write}", "if {truth}:\n    {turn}\nelse:\n    {turn}"),
	row("turn", 3, "", "$maybeAnt = {maybeAnt}\n{turn+}\nnote(food($maybeAnt))", "$oldAnts = {ants}\n{turn+}\nnote(sum([food(a) for a in $oldAnts]))",
		"for $maybeAnt in {ants}:\n    {turn*}\n    note(food($maybeAnt))"),
	row("turn", 3, "", "$maybeAnt = {maybeAnt}\nif $maybeAnt != None and $maybeAnt != {@selfAnt}:\n    remove($maybeAnt)\n{turn+}",
		"if {truth}:\n    remove({@mortal})\n    return"),
	row("turn", 3, "graph", "$maybeEdge = {maybeEdge}\n{turn+}\nif $maybeEdge != None:\n    remove($maybeEdge)\nnote(toll($maybeEdge))",
		"for $maybeEdge in {edges}:\n    {turn*}\n    note(toll($maybeEdge))"),
	row("turn", 12, "waits", "wait(1)", "wait({delay})\n{turn}", "{turn}\nwait({delay})", "note(use(gate, 1))", "note(use({resource}, {delay}))", "{@routine}({int})",
		"$int = 0\nwhile $int < 3:\n    $int += 1\n    wait({delay} + 0.25)\n    {turn*}", "for $cell in {cells}:\n    wait({delay})\n    {turn*}"),
	row("turn", 10, "waits", "acquire(pool)", "release({resource})", "$held = {resource}\nif acquire($held, {terms}):\n    $float = wait({delay})\n    {turn+}\n    release($held)\nelse:\n    {turn}",
		"if acquire(gate, {terms}):\n    world.level += wait(1.5)\n    {turn}\n    release(gate)"),
	row("turn", 2, "waits", "$maybeAnt = {maybeAnt}\nif $maybeAnt != None:\n    note(int(acquire($maybeAnt.desk, {terms})))\n    {turn+}"),
)

// mirrored adds, for each row that speaks of ants or bees, the row with the two swapped.
func mirrored(rows ...production) []production {
	swap := strings.NewReplacer("ant", "bee", "bee", "ant", "Ant", "Bee", "Bee", "Ant")
	all := slices.Clone(rows)
	for _, p := range rows {
		twin := row(swap.Replace(p.sort), p.weight, p.needs)
		for _, template := range p.templates {
			if swapped := swap.Replace(template); swapped != template || twin.sort != p.sort {
				twin.templates = append(twin.templates, swapped)
			}
		}
		if len(twin.templates) > 0 {
			all = append(all, twin)
		}
	}
	return all
}
