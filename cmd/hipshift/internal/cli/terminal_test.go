package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// drawnIn returns what a run of this length draws, on a simulated clock.
func drawnIn(t *testing.T, length time.Duration) string {
	var screen strings.Builder
	synctest.Test(t, func(*testing.T) {
		p := &progress{stopped: make(chan struct{})}
		p.drawing.Go(func() { p.draw(&screen, "Checking") })
		p.update(3, 8)
		time.Sleep(length)
		p.stop()
	})
	return screen.String()
}

func TestProgressAppearsAfterASecondAndIsErased(t *testing.T) {
	if got := drawnIn(t, 999*time.Millisecond); got != "" {
		t.Errorf("a quick run drew %q", got)
	}
	if got, want := drawnIn(t, 1001*time.Millisecond), eraseLine+"Checking 3 of 8 files"+eraseLine; got != want {
		t.Errorf("a slow run drew %q, want %q", got, want)
	}
}
