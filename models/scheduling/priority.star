# The lowest number goes first. With each task's period as its priority,
# this is rate-monotonic scheduling.

model("Priority", about = "One processor always runs the job with the lowest priority number.")

quantum = param("quantum", 1.0, min = 0.001, max = 1000000.0, about = "How long a job runs before the processor chooses again.")

table = input("jobs", "jobs.csv")
jobs = agents(
    "jobs",
    source = table,
    arrival = column(table, "arrival", 0.0),
    work = column(table, "work", 0.0),
    deadline = column(table, "deadline", 0.0),
    priority = column(table, "priority", 0),
    state = choice("absent", "waiting", "running", "done"),
    ticket = 0,
    ran = 0.0,
    finish = 0.0,
)
cpu = state(busy = False, tickets = 0)

# The waiting job with the least key runs next. The earlier row wins a tie.
def key(job):
    return job.priority

def line_up(job):
    job.state = "waiting"
    job.ticket = cpu.tickets
    cpu.tickets += 1

def arrive(job):
    line_up(job)
    if not cpu.busy:
        cpu.busy = True
        emit(serve, priority = 1)  # it chooses after all the arrivals of an instant

def serve():
    while True:
        job = min([job for job in jobs if job.state == "waiting"], key = key, default = None)
        if job == None:
            cpu.busy = False
            return
        job.state = "running"
        left = job.work - job.ran
        if left > quantum * 1.000001:  # a crumb left by rounding earns no further turn
            wait(quantum)
            job.ran += quantum
            line_up(job)
        else:
            wait(left)
            job.ran = job.work
            job.state = "done"
            job.finish = now()

def finished():
    return [job for job in jobs if job.state == "done"]

setup(jobs, lambda job: emit(arrive, job, at = job.arrival))
metric("done", lambda: len(finished()))
metric("missed", lambda: len([job for job in finished() if job.finish > job.deadline]))
metric("mean_turnaround", lambda: sum([job.finish - job.arrival for job in finished()]) / max(len(finished()), 1))
record("jobs", jobs, ["label", "arrival", "deadline", "finish"])
show(jobs, color = "state", view = "timeline", palette = ["#1f1c18", "#8a6d3b", "#5fd08a", "#1f1c18"])
