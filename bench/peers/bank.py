"""An M/M/1 queue on SimPy: bank.py CUSTOMERS RATE. Prints the seconds taken, the number served and their mean time."""

import random
import sys
import time

import simpy

served, time_inside = 0, 0.0


def visit(env, teller):
    global served, time_inside
    arrived = env.now
    with teller.request() as turn:
        yield turn
        yield env.timeout(random.expovariate(1))
    served += 1
    time_inside += env.now - arrived


def open_doors(env, customers, rate):
    teller = simpy.Resource(env)
    for _ in range(customers):
        yield env.timeout(random.expovariate(rate))
        env.process(visit(env, teller))


random.seed(1)
began = time.perf_counter()
bank = simpy.Environment()
bank.process(open_doors(bank, int(sys.argv[1]), float(sys.argv[2])))
bank.run()
print(time.perf_counter() - began, served, time_inside / served)
