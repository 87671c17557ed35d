package suggest_test

import (
	"testing"

	"github.com/hipshift/hipshift/rules/suggest"
)

func TestHint(t *testing.T) {
	choices := []string{"defines", "undefines", "include_dirs"}
	for word, want := range map[string]string{
		"define": "; did you mean defines?", "undefine": "; did you mean undefines?", "INCLUDE-DIRS": "; did you mean include_dirs?", "warp": "", "": "",
	} {
		if got := suggest.Hint(word, choices); got != want {
			t.Errorf("%q gives %q, want %q", word, got, want)
		}
	}
}
