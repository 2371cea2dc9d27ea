package engine

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/plugin"
)

// texts numbers pieces of text, so that words can stand for them. Labels join
// as they are first read, on any thread. Their numbers are only ever compared,
// so that order does not show.
type texts struct {
	mutex   sync.RWMutex
	list    []string
	numbers map[string]uint64
}

func (t *texts) start(constants []string) {
	t.list, t.numbers = slices.Clone(constants), map[string]uint64{}
	for i, text := range slices.Backward(constants) {
		t.numbers[text] = uint64(i)
	}
}

func (t *texts) intern(text string) uint64 {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	number, ok := t.numbers[text]
	if !ok {
		number = uint64(len(t.list))
		t.list, t.numbers[text] = append(t.list, text), number
	}
	return number
}

// Text returns the text that a word stands for.
func (s *Sim) Text(word int) string {
	s.texts.mutex.RLock()
	defer s.texts.mutex.RUnlock()
	return s.texts.list[word]
}

// label returns what a file calls an entity, or else its id.
func (k *kind) label(id int64) string {
	if id < int64(len(k.labels)) {
		return k.labels[id]
	}
	if label := k.laterLabel(id); label != "" {
		return label
	}
	return strconv.FormatInt(id, 10)
}

// laterLabel returns what a system calls an entity that it added, or "".
func (k *kind) laterLabel(id int64) string {
	if k.labeller == nil {
		return ""
	}
	return k.labeller.Label(plugin.Entity{Kind: k.labelledAs, ID: id})
}

// withLabel returns the id that has a label, or -1.
func (k *kind) withLabel(label string) int64 {
	if id, ok := k.byLabel()[label]; ok {
		return id
	}
	if k.labeller != nil {
		if e, ok := k.labeller.Labelled(label); ok && e.Kind == k.labelledAs {
			return e.ID
		}
	}
	return -1
}

func (k *kind) indexLabels() map[string]int64 {
	ids := make(map[string]int64, len(k.labels))
	for id, label := range slices.Backward(k.labels) {
		ids[label] = int64(id)
	}
	return ids
}

// labelled returns the id that a label stands for, or aborts.
func (s *Sim) labelled(k *kind, text uint64) int64 {
	label := s.Text(int(text))
	if id := k.withLabel(label); id >= 0 {
		return id
	}
	id, err := strconv.ParseInt(strings.TrimSpace(label), 10, 64)
	if err != nil || id < int64(len(k.labels)) || id >= k.state.NextID {
		s.mem.Fail(state.NoSuchLabel, text)
	}
	return id
}
