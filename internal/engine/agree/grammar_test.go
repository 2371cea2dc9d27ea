package agree

// grammar is the language, as far as random models use it. What rows need:
//
//	orrery  more than Starlark has, or integers that wrap
//	scalar  what keeps a rule out of vector lanes
//	risky   what may fault
//	draws   random numbers
//	whole   a scan of a whole kind
//	free    writes to others, and to the state
//	void    a function with no result
//	ants    a kind of agents
//
// Unless a row is risky, it keeps floats finite and values within their fields.
var grammar = []production{
	row("int", 2, "", "0", "1", "2", "3", "7", "(-1)", "(-5)", "100", "255"),
	row("int", 1, "orrery", "127", "128", "256", "32767", "65536", "2147483647", "(-2147483648)", "4294967296",
		"9007199254740993", "9223372036854775807", "(-9223372036854775807 - 1)"),
	row("int", 5, "", "{@int}", "{@intVar}"),
	row("int", 8, "", "{@cell}.{@intField}", "{@ant}.food"),
	row("int", 8, "", "({int} + {int})", "({int} - {int})", "({int} * {int} % 1009)", "(-{int})", "(~{int})", "abs({int})",
		"({int} & {int})", "({int} | {int})", "({int} ^ {int})", "min({int}, {int})", "max({int}, {int}, {int})",
		"({int} if {truth} else {int})", "int({truth})", "clamp({int}, -9, 300)"),
	row("int", 3, "", "({int} // {@divisor})", "({int} % {@divisor})", "({int} >> {@shift})", "({int} << 3)"),
	row("int", 2, "scalar", "({int} // ({int} | 1))", "({int} % ({int} | 1))", "({int} >> ({int} & 127))", "({int} or {int})", "({int} and {int})",
		"int(clamp({float}, -1e3, 1e3))", "int(floor(clamp({float}, -1e3, 1e3)))", "int(ceil(clamp({float}, -1e3, 1e3)))",
		"int(round(clamp({float}, -1e3, 1e3)))", "TABLE[{int} % 10 - 5]", "{pair}[0]", "{@intFunc}({int}, {float})"),
	row("int", 2, "orrery", "({int} * {int})", "({int} << {@shift})", "({truth} + {truth})", "({int} * {truth})", "tick()"),
	row("int", 3, "orrery", "len([$cell for $cell in {cells} if {truth*}])", "sum([{int*} for $cell in {cells}])", "sum([{truth*} for $cell in {cells}])",
		"max([{int*} for $cell in {cells}], default = {int})"),
	row("int", 3, "scalar", "len({ints})", "sum({ints})", "min({ints}, default = {int})", "len({floats})",
		"max({ints}, key = lambda $int: {float*}, default = {int})", "min({ints}, key = lambda $int: {int*}, default = 0)"),
	row("int", 2, "scalar orrery", "({int} << ({int} & 127))", "{cell}.id", "{cell}.x", "{cell}.y", "{cell}.{@intField}", "{cell}.{@array}[{int} % 6 - 3]",
		"sum({cell}.{@array})", "world.count", "len({cells})"),
	row("int", 2, "draws", "randint(-3, 3)", "randint(0, {int} & 1023)", "poisson(2.5)", "poisson(40)", "sum(sample(TABLE, 2))", "pick(TABLE)"),
	row("int", 2, "ants scalar", "len(ants)", "len({ants})", "sum([{int*} for $ant in {ants}])", "{@ant}.id", "{@ant}.x"),
	row("int", 1, "risky", "({int} // {int})", "({int} % {int})", "({int} >> ({int} % 64 - 1))", "TABLE[{int} % 7]"),
	row("int", 1, "risky scalar", "{ints}[{int} % 3 - 1]", "max({ints})"),
	row("int", 1, "risky orrery", "int({float})", "({int} << {int})", "{maybe}.id"),

	row("float", 2, "", "0.0", "(-0.0)", "1.0", "0.5", "(-2.5)", "0.1", "3.5", "1e-3", "100.0"),
	row("float", 1, "orrery", "pi", "5e-324", "1e-40", "16777217.0", "now()"),
	row("float", 5, "", "{@float}", "{@floatVar}"),
	row("float", 8, "", "{@cell}.{@floatField}"),
	row("float", 9, "", "({float} + {float})", "({float} - {float})", "({float} * {float})", "({float} * {float} + {float})", "(-{float})",
		"({float} / {@divisor})", "({float} / (abs({float}) + 0.5))", "({int} / 4)", "float({int})", "({int} * {float})", "abs({float})",
		"min({float}, {float})", "max({float}, {float})", "({float} if {truth} else {float})", "sqrt(abs({float}))", "clamp({float}, -1.0, 1.0)"),
	row("float", 2, "scalar", "({float} % {@divisor})", "({float} // 0.25)", "sum({floats})", "max({floats}, default = {float})",
		"min({floats}, key = lambda $float: {int*}, default = 0.5)", "{pair}[1]", "{@floatFunc}({int}, {float})"),
	row("float", 3, "orrery", "sum([{float*} for $cell in {cells}])", "min(inf, {float})", "max(-inf, {float})", "({float} * {truth})",
		"min([{float*} for $cell in {cells}], default = 1.0)"),
	row("float", 3, "scalar orrery", "sin({float})", "cos({float})", "exp(min({float}, 9.0))", "exp(-inf)", "log(abs({float}) + 1e-9)", "atan2({float}, {float})",
		"pow(abs({float}), 0.75)", "pow(clamp({float}, -4.0, 4.0), 3)", "mean([{float}, {float}, {float}])", "world.level",
		"{vec}.x", "{vec}.y", "length({vec})", "dot({vec}, {vec})", "distance({cell}, {cell})", "cross(vec({float}, 1, 2), vec(3, {float}, 1)).z"),
	row("float", 2, "draws", "random()", "uniform(-2, 5)", "normal({float}, 2.0)", "exponential(3.0)"),
	row("float", 1, "risky", "({float} / {float})", "({int} / {int})"),
	row("float", 1, "risky orrery", "inf", "(-inf)", "1e308", "sqrt({float})", "log({float})", "pow({float}, {float})", "({float} % {float})", "mean({floats})"),

	row("truth", 1, "", "True", "False"),
	row("truth", 4, "", "{@truth}", "{@cell}.{@truthField}"),
	row("truth", 8, "", "({int} {@compare} {int})", "({float} {@compare} {float})", "({int} % 64 {@compare} {float})", "(not {truth})",
		"({truth} and {truth})", "({truth} or {truth})", "({truth} == {truth})", "({truth} if {truth} else {truth})", "({int} in (0, 2, 3))", "({int} not in TABLE)"),
	row("truth", 2, "orrery", "({@cell}.{@choice} == {@option})", "({@cell}.{@choice} != {@cell}.{@choice})", "({float} < inf)",
		"any([{truth*} for $cell in {cells}])", "all([{truth*} for $cell in {cells}])"),
	row("truth", 2, "scalar", "({int} in {ints})", "any([{truth*} for $int in {ints}])", "all([{truth*} for $float in {floats}])", "(not {int})", "(not {ints})",
		"({pair} {@compare} {pair})"),
	row("truth", 1, "scalar orrery", "({maybe} == None)", "({maybe} != {cell})", "({cell} in {cells})", "({@cell}.{@choice} in (\"a\", \"c\"))", "world.flag"),
	row("truth", 2, "draws", "chance(0.5)", "chance({float})"),

	// A bit is a truth value that a bit circuit can find.
	row("bit", 2, "", "me.{@truthField}"),
	row("bit", 4, "", "(not {bit})", "({bit} and {bit})", "({bit} or {bit})", "({bit} != {bit})", "({bit} if {bit} else {bit})"),
	row("bit", 5, "", "({count} {@compare} {@few})", "({count} in ({@few}, {@few}))", "({count} % 2 == 1)", "({count} + me.{@truthField} > {@few})"),
	row("count", 1, "", "len([n for n in me.neighbors(shape = {@shape}) if n.{@truthField}])", "sum([n.{@truthField} for n in me.neighbors()])"),

	row("pair", 1, "", "(1, 0.5)", "({int}, {float})", "({pair} if {truth} else {pair})"),
	row("vec", 1, "", "vec(1, -2)", "{@cell}.{@vecField}", "{@cell}.{@vecField}", "vec({float}, {float})", "({vec} + {vec})", "({vec} - {vec})",
		"({vec} * {float})", "({vec} / 4)", "(-{vec})", "unit({vec})", "offset({cell}, {cell})", "({vec} if {truth} else {vec})"),
	row("vec", 1, "draws", "random_direction()"),

	row("ints", 3, "", "TABLE", "range(3)", "{@ints}", "{@ints}", "[{int}, {int}, {int}]", "range({int} % 5)", "range({int} % 7, {int} % 3 - 2, -2)"),
	row("ints", 3, "", "[{int*} for $int in {ints}]", "[{int*} for $int in {ints} if {truth*}]", "[{int*} for $int, $float in enumerate({floats})]",
		"[{int*} for $int in range(2) for $int2 in {ints}]", "sorted({ints})", "sorted({ints}, key = lambda $int: {pair*})", "sorted({ints}, reverse = True)"),
	row("ints", 2, "orrery", "[{int*} for $cell in {cells}]"),
	row("floats", 3, "", "[0.25, -1.5]", "{@floats}", "[{float}, {float}]", "[{float*} for $int in {ints}]", "[{float*} for $float in {floats} if {truth*}]", "sorted({floats})"),
	row("floats", 2, "orrery", "[{float*} for $cell in {cells}]"),

	row("cell", 4, "", "{@cell}", "{@cell}", "board[0]", "{@ant}.cell"),
	row("cell", 2, "", "board.at({int} % W, {int} % H)", "board[{int} % (W * H)]", "({cell} if {truth} else {cell})", "max({cells}, key = lambda $cell: {int*}, default = {cell})"),
	row("maybe", 1, "", "board.at(-1, 0)", "{@cell}.{@ref}", "board.at({@cell}.x + 1, {@cell}.y - 1)", "board.at({int}, {int} % 4)", "({cell} if {truth} else None)",
		"min({cells}, key = lambda $cell: {float*}, default = None)", "{@cell}.nearest(board, 2)"),
	row("maybe", 1, "draws", "pick({cells})", "pick(board)"),
	row("maybe", 1, "draws ants", "pick_empty(ants)"),
	row("cells", 6, "", "{@me}.neighbors()", "{@me}.neighbors({@radius}, shape = {@shape})"),
	row("cells", 2, "scalar", "board[0].neighbors()", "{@cells}", "{cell}.neighbors({int} & 3, shape = {@shape})", "[$cell for $cell in {cells} if {truth*}]",
		"sorted({cells}, key = lambda $cell: {int*})", "within(board, vec(0.5, 0.25), 1.5)"),
	row("cells", 1, "draws risky", "sample({cells}, 2)"),
	row("cells", 8, "whole", "board"),
	row("ants", 1, "", "board[0].here(ants)", "{@cell}.here(ants)", "{@cell}.neighbors(of = ants)", "{@ant}.neighbors(2)"),

	row("block", 8, "", "{write}"),
	row("block", 1, "", "pass"),
	row("block", 9, "", "{block}\n{block}", "{block}\n{write}", "$intVar = {int}\n{block+}", "$floatVar = {float}\n{block+}", "$truth = {truth}\n{block+}",
		"if {truth}:\n    {block}", "if {truth}:\n    {block}\nelif {truth}:\n    {block}\nelse:\n    {block}"),
	row("block", 1, "void", "if {truth}:\n    {block}\n    return"),
	row("block", 2, "", "if {truth}:\n    return {@result}", "for $int in range(3):\n    {pass*}"),
	row("block", 3, "orrery", "for $cell in {cells}:\n    {pass*}"),
	row("block", 4, "scalar", "for $int in {ints}:\n    {pass*}", "for $int, $float in enumerate({floats}):\n    {pass*}", "$ints = {ints}\n{block+}",
		"$floats = {floats}\n{block+}", "$intVar, $floatVar = {pair}\n{block+}", "$ints = {ints}\nif $ints:\n    $int = $ints[{int} % len($ints)] + $ints[-1]\n    {block+}"),
	row("block", 2, "scalar orrery", "$cell = {maybe}\nif $cell != None:\n    {block+}", "$cells = {cells}\n{block+}"),
	row("block", 2, "free", "$own = {cell}\n{block+}"),
	row("block", 2, "free ants", "for $ownAnt in {ants}:\n    {pass*}"),
	row("pass", 1, "", "pass", "{block}", "{block}\n{write}", "if {truth}:\n    continue\n{write}", "{write}\nif {truth}:\n    break"),

	row("write", 3, "", "{@intVar} = {int}", "{@intVar} += {int} % 100", "{@intVar} ^= {int}", "{@floatVar} = clamp({float}, -1e3, 1e3)", "{@floatVar} *= 0.5",
		"{@floatVar} -= clamp({float}, -9.0, 9.0)"),
	row("write", 1, "", "$int = {int}"),
	row("write", 12, "", "{@own}.{@truthField} = {truth}", "{@own}.{@wide} = {int}", "{@own}.{@wide} += {int}", "{@own}.{@u8} = {int} & 255", "{@own}.{@u8} = {int} % 7",
		"{@own}.{@u8} = clamp({int}, 0, 255)", "{@own}.{@i32} = {int} % 100003 - 50000", "{@own}.{@i32} = clamp({int}, -2147483648, 2147483647)",
		"{@own}.{@floatField} = clamp({float}, -1e3, 1e3)", "{@own}.{@floatField} = {float} / 1024 if {truth} else 0.5",
		"{@own}.{@choice} = {@option} if {truth} else {@cell}.{@choice}"),
	row("write", 4, "scalar", "{@own}.{@vecField} = unit({vec}) * 3", "{@own}.{@vecField} += unit({vec})", "{@own}.{@ref} = {maybe}",
		"{@own}.{@array}[{int} % 3] = {int}", "{@own}.{@array}[-1] += {int}"),
	row("write", 2, "free", "world.count += {int}", "world.level = clamp({float}, -1e3, 1e3)", "world.flag = {truth}"),
	row("write", 1, "free", "emit(later, {cell}, {int}, after = {int} % 3 / 2, priority = {int} % 2)"),
	row("write", 8, "", "{@ownAnt}.food += {int} % 9", "{@ownAnt}.move_to({cell})"),
	row("write", 2, "ants void", "if len(ants) < 40 and {@ownAnt}.id % 2 == 0:\n    spawn(ants, at = {cell}, food = {int})", "if {truth}:\n    remove({@mortal})\n    return"),
	row("write", 2, "risky", "{@own}.{@u8} += {int} % 100", "{@own}.{@i32} = {int}", "{@own}.{@floatField} = {float}", "{@own}.{@array}[{int} % 4] = 1"),
}
