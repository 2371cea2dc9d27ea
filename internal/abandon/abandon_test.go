package abandon

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
)

func TestWorkThatEndsGivesItsResult(t *testing.T) {
	if n, err := Await(t.Context(), func() (int, error) { return 7, io.EOF }, nil); n != 7 || !errors.Is(err, io.EOF) {
		t.Errorf("got %d, %v", n, err)
	}
}

func TestDeafWorkIsLeftAndItsResultDiscarded(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, discarded := make(chan int), make(chan int)
	_, err := Await(ctx, func() (int, error) {
		cancel()
		return <-result, nil
	}, func(n int) { discarded <- n })
	result <- 7
	if n := <-discarded; n != 7 || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, and discarded %d", err, n)
	}
}

func TestAPanicReachesTheCallerWithItsStack(t *testing.T) {
	defer func() {
		if bug, ok := recover().(*Panic); !ok || bug.Error() != "broken" || !strings.Contains(string(bug.Stack), "abandon_test.go") {
			t.Errorf("got %v", bug)
		}
	}()
	_, _ = Await(t.Context(), func() (int, error) { panic("broken") }, nil)
}
