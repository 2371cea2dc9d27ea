#!/bin/sh
# The mean wait in an M/M/c queue whose servers each serve one customer in a unit of
# time, against Erlang's C formula. Flags are passed on to the sweep.
set -e
LC_ALL=C awk 'BEGIN {
	print "servers,arrival_rate,mean_wait"
	for (c = 2; c <= 4; c++)
		for (i = 60; i <= 180; i++) {
			a = i / 100
			blocked = 1
			for (k = 1; k <= c; k++)
				blocked = a * blocked / (k + a * blocked)
			waits = blocked / (1 - a / c * (1 - blocked))
			print c "," a "," waits / (c - a)
		}
}' >queue-theory.csv
orrery sweep queue --vary arrival_rate=0.6:1.8:0.2 --vary servers=2,3,4 --set customers=100000 --replicates 10 \
	--out queue.csv --plot queue.png --y mean_wait --log-y --y-label 'mean wait' \
	--x-label 'arrival rate' --reference queue-theory.csv --reference-label 'Erlang C' "$@"
