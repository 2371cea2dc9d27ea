#!/bin/sh
# The chance that water spans a lattice. Curves of every size cross near the threshold.
# Flags are passed on to the sweep.
set -e
printf 'p,spans\n0.592746,0\n0.592746,1\n' >percolation-theory.csv
orrery sweep percolation --vary p=0.5:0.7:0.01 --vary size=16,32,64 --replicates 400 \
	--out percolation.csv --plot percolation.png --y spans --y-label 'chance of spanning' \
	--x-label 'share of open sites, p' --reference percolation-theory.csv --reference-label threshold "$@"
