"""The agent models on Mesa: abm.py MODEL STEPS [FILE]. Prints the seconds taken, then the outcomes."""

import sys
import time

import mesa
import numpy as np
from mesa.discrete_space import CellAgent, OrthogonalMooreGrid
from mesa.experimental.continuous_space import ContinuousSpace, ContinuousSpaceAgent


class Person(CellAgent):
    def judge(self, town):
        near = self.cell.get_neighborhood(radius=2).agents
        self.happy = len([other for other in near if other.group == self.group]) >= 8
        if not self.happy:
            self.cell = town.select_random_empty_cell()


def schelling(model, steps):
    town = OrthogonalMooreGrid((100, 100), capacity=1, random=model.random)
    for number, home in enumerate(model.random.sample(town.all_cells.cells, 8000)):
        person = Person(model)
        person.cell, person.group = home, number % 2
    for _ in range(steps):
        model.agents.shuffle_do("judge", town)
    return [np.mean([person.happy for person in model.agents])]


class Animal(CellAgent):
    def __init__(self, model, cell, energy):
        super().__init__(model)
        self.cell, self.energy = cell, energy

    def live(self, wait):
        self.cell = self.cell.neighborhood.select_random_cell()
        self.energy += self.gain * self.eat(wait) - 1
        if self.energy < self.least:
            self.remove()
        elif self.random.random() < self.fertility:
            self.energy /= 2
            type(self)(self.model, self.cell, self.energy)


class Sheep(Animal):
    gain, least, fertility = 5, 1, 0.4

    def eat(self, wait):
        grown = not wait[self.cell.coordinate]
        if grown:
            wait[self.cell.coordinate] = 10
        return grown


class Wolf(Animal):
    gain, least, fertility = 13, 0, 0.2

    def eat(self, _):
        flock = [other for other in self.cell.agents if type(other) is Sheep]
        if flock:
            self.random.choice(flock).remove()
        return bool(flock)


def wolf_sheep(model, steps):
    land = OrthogonalMooreGrid((100, 100), random=model.random).all_cells
    wait = model.rng.integers(2, size=(100, 100)) * model.rng.integers(1, 11, size=(100, 100))
    for species, count in (Sheep, 1000), (Wolf, 500):
        for _ in range(count):
            species(model, land.select_random_cell(), model.random.randint(1, 2 * species.gain))
    herds = [model.agents_by_type[species] for species in (Sheep, Wolf)]
    for _ in range(steps):
        for herd in herds:
            herd.shuffle_do("live", wait)
        wait[wait > 0] -= 1
    return [len(herd) for herd in herds]


class Bird(ContinuousSpaceAgent):
    def steer(self):
        near, distances = self.get_neighbors_in_radius(5)
        self.wish = self.velocity
        if near:
            offsets = self.space.calculate_difference_vector(self.position, agents=near)
            match = np.sum([other.velocity for other in near], axis=0)
            pull = 0.03 * offsets.sum(axis=0) - 0.015 * offsets[distances < 1].sum(axis=0) + 0.05 * match
            self.wish = self.velocity + pull / len(near)

    def fly(self):
        self.velocity = self.wish / np.linalg.norm(self.wish)
        self.position = self.position + self.velocity


def boids(model, steps, path):
    """The file holds x, y, and the velocity's two parts, for each bird."""
    start = np.fromfile(path, "<f8").reshape(-1, 4)
    side = 2 * np.sqrt(len(start))
    sky = ContinuousSpace([[0, side]] * 2, torus=True, random=model.random, n_agents=len(start))
    for row in start:
        bird = Bird(sky, model)
        bird.position, bird.velocity = row[:2], row[2:]
    for _ in range(steps):
        model.agents.do("steer")
        model.agents.do("fly")
    return [np.linalg.norm(np.mean([bird.velocity for bird in model.agents], axis=0))]


run = {"schelling": schelling, "wolf_sheep": wolf_sheep, "boids": boids}[sys.argv[1]]
began = time.perf_counter()
outcomes = run(mesa.Model(seed=1), int(sys.argv[2]), *sys.argv[3:])
print(time.perf_counter() - began, *outcomes)
