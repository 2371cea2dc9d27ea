package codegen

import (
	"errors"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/engine/state"
)

// Available reports whether kernels become machine code here.
func Available() bool { return false }

func base(*engine.Sim) uint32 { return 0 }

type (
	host     struct{}
	instance struct{}
)

func newHost(*engine.Sim) (*host, error) {
	return nil, errors.New("this build has only the reference back end")
}

func (*host) load(*kernel) (*instance, error)                              { return nil, errors.ErrUnsupported }
func (*host) close()                                                       {}
func (*instance) call(*engine.Thread, uint32, uint32, uint64) *state.Abort { return nil }
func (*instance) close()                                                   {}
