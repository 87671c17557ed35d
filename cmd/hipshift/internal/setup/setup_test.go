package setup

import (
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform/infer"
)

func TestFileNamesCannotSteerTheTerminal(t *testing.T) {
	const name = "a\x1b[2J"
	var out strings.Builder
	printSummary(&out, name, &infer.Proposal{
		Settings: []infer.Setting{{Key: "converter_maps", Groups: []infer.Group{{Values: []string{name}, Why: name}}}},
		Doubts:   []string{name},
	})
	if got := strings.Count(out.String(), `a\x1b[2J`); got != 4 {
		t.Errorf("%d of 4 names are escaped in %q", got, out.String())
	}
}
