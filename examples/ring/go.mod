module example.com/ring

go 1.26.0

require github.com/orrery/orrery v0.0.0

replace github.com/orrery/orrery => ../..
