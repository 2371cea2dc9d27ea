package live

import (
	"context"
	"errors"
	"fmt"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/ir"
)

// A Failure is an error as a client gets it.
type Failure struct {
	Message     string         `json:"message"`
	Code        string         `json:"code,omitempty"`
	Diagnostics ir.Diagnostics `json:"diagnostics,omitempty"`
	// Input names the one that has no file, with the code needs-input.
	Input string `json:"input,omitempty"`
}

func (f *Failure) Error() string { return f.Message }

func refuse(code, format string, args ...any) *Failure {
	return &Failure{Message: fmt.Sprintf(format, args...), Code: code}
}

func interrupted(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

func failureOf(err error) *Failure {
	if f, ok := errors.AsType[*Failure](err); ok {
		return f
	}
	if interrupted(err) {
		return refuse("interrupted", "it was interrupted before it could finish")
	}
	if errors.Is(err, ErrConflict) {
		return refuse("conflict", "%v", err)
	}
	if fault, ok := errors.AsType[*engine.Fault](err); ok {
		return &Failure{Message: fault.Diagnostic.Message, Code: "fault", Diagnostics: ir.Diagnostics{fault.Diagnostic}}
	}
	diagnostics, _ := errors.AsType[ir.Diagnostics](err)
	if d, ok := errors.AsType[ir.Diagnostic](err); ok && diagnostics == nil {
		diagnostics = ir.Diagnostics{d}
	}
	for _, d := range diagnostics {
		if d.Severity == ir.Error {
			return &Failure{Message: d.Message, Diagnostics: diagnostics}
		}
	}
	return &Failure{Message: err.Error()}
}

// safely turns a panic, which is our own bug or a plugin's, into an error.
func safely[R any](do func() (R, error)) (result R, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = refuse("internal", "internal error, please report it: %v", cause)
		}
	}()
	return do()
}

func attempt(do func() error) error {
	_, err := safely(func() (nothing, error) { return nothing{}, do() })
	return err
}
