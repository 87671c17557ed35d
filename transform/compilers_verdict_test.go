package transform_test

import (
	"fmt"
	"sync"
	"testing"
)

type verdictKind uint8

const (
	verdictFailed verdictKind = iota
	verdictHeld
	verdictSkipped
)

// verdict is what came of holding one source, or one finding, against a compiler.
type verdict struct {
	kind verdictKind
	why  string
}

func (kind verdictKind) because(format string, args ...any) verdict {
	return verdict{kind, fmt.Sprintf(format, args...)}
}

// verdictTally reports verdicts, and logs their counts when its test ends.
type verdictTally struct {
	mutex  sync.Mutex
	counts map[verdictKind]int
}

func newVerdictTally(t *testing.T, held string) *verdictTally {
	tally := &verdictTally{counts: map[verdictKind]int{}}
	t.Cleanup(func() {
		t.Logf("%s: %d %s, %d skipped, %d failed", t.Name(), tally.counts[verdictHeld], held, tally.counts[verdictSkipped], tally.counts[verdictFailed])
	})
	return tally
}

// report makes the verdict a subtest of its own, so that a skip shows.
func (tally *verdictTally) report(t *testing.T, name string, v verdict) {
	tally.mutex.Lock()
	tally.counts[v.kind]++
	tally.mutex.Unlock()
	t.Run(name, func(t *testing.T) {
		switch v.kind {
		case verdictFailed:
			t.Error(v.why)
		case verdictHeld:
			if v.why != "" {
				t.Logf("%s: held by %s", t.Name(), v.why)
			}
		case verdictSkipped:
			t.Skipf("%s: %s", t.Name(), v.why)
		}
	})
}

func expectVerdict(t *testing.T, got verdict, want verdictKind) {
	t.Helper()
	if names := map[verdictKind]string{verdictFailed: "failed", verdictHeld: "held", verdictSkipped: "skipped"}; got.kind != want {
		t.Errorf("%s, want %s: %s", names[got.kind], names[want], got.why)
	}
}
