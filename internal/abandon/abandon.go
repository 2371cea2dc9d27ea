// Package abandon keeps an interruption prompt during work that cannot heed one,
// such as a plugin's, by leaving it to finish alone.
package abandon

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"
)

// grace is the time that work gets to stop by itself, and to say where it was.
const grace = 200 * time.Millisecond

// A Panic is one that work raised, passed on to its caller.
type Panic struct {
	Cause any
	Stack []byte
}

// Error describes the cause.
func (p *Panic) Error() string { return fmt.Sprint(p.Cause) }

// Await returns what work does, or the error of ctx soon after that ends. Work
// that succeeds too late hands its result to discard, unless that is nil. So it
// must use nothing that the caller may change or free meanwhile.
func Await[T any](ctx context.Context, work func() (T, error), discard func(T)) (T, error) {
	if ctx.Done() == nil {
		return work()
	}
	type outcome struct {
		value T
		err   error
		bug   *Panic
	}
	done, left := make(chan outcome), make(chan struct{})
	go func() {
		var o outcome
		defer func() {
			if cause := recover(); cause != nil {
				o.bug = &Panic{cause, debug.Stack()}
			}
			select {
			case done <- o:
			case <-left:
				if o.err == nil && o.bug == nil && discard != nil {
					discard(o.value)
				}
			}
		}()
		o.value, o.err = work()
	}()
	var o outcome
	select {
	case o = <-done:
	case <-ctx.Done():
		select {
		case o = <-done:
		case <-time.After(grace):
			close(left)
			o.err = ctx.Err()
		}
	}
	if o.bug != nil {
		panic(o.bug)
	}
	return o.value, o.err
}
