#!/bin/sh
# Flow against density on a ring road. At a top speed of 1 it is known exactly.
# Flags are passed on to the sweep.
set -e
LC_ALL=C awk 'BEGIN {
	print "p,density,flow"
	for (p = 0.25; p < 1; p += 0.25)
		for (i = 0; i <= 100; i++) {
			c = i / 100
			print p "," c "," (1 - sqrt(1 - 4 * (1 - p) * c * (1 - c))) / 2
		}
}' >traffic-theory.csv
orrery sweep nagel-schreckenberg --vary density=0.05:0.95:0.05 --vary p=0.25,0.5,0.75 \
	--set top_speed=1 --set size=5000 --steps 300 --replicates 10 \
	--out traffic.csv --plot traffic.png --y flow --y-label 'flow (cars a step)' \
	--x-label 'density (cars a cell)' --reference traffic-theory.csv --reference-label exact "$@"
