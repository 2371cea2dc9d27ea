#!/bin/sh
# A magnet fails at a temperature of 2.269. The line is Onsager's and Yang's, for an
# endless lattice. Flags are passed on to the sweep.
set -e
LC_ALL=C awk 'BEGIN {
	print "temperature,magnetization"
	for (i = 0; i <= 1000; i++) {
		t = 1 + i / 400
		m = 1 - ((exp(2 / t) - exp(-2 / t)) / 2) ^ -4
		print t "," (m > 0 ? m ^ (1 / 8) : 0)
	}
}' >ising-theory.csv
orrery sweep ising --vary temperature=1:3.5:0.1 --set size=64 --steps 600 --replicates 8 \
	--out ising.csv --plot ising.png --y magnetization \
	--reference ising-theory.csv --reference-label 'exact, for an endless lattice' "$@"
