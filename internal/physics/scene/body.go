package scene

import (
	"errors"
	"strings"

	"github.com/orrery/orrery/internal/physics"
)

// ParseBody reads one body, as a world's list holds it. Where it stands is for the caller to check.
func ParseBody(content []byte) (physics.Body, error) {
	top, err := open(content)
	if err != nil {
		return physics.Body{}, err
	}
	f := top.object(bodyKeys)
	f.need("id").name()
	b := body(f)
	if refusals := top.file.refusals; len(refusals) > 0 {
		first := refusals[0]
		return b, errors.New(strings.TrimSuffix(strings.Replace(first.Message, "the world", "the body", 1)+": "+first.Fix, ": "))
	}
	return b, nil
}
