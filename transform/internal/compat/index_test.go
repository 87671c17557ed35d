package compat

import (
	"testing"

	"github.com/hipshift/hipshift/rules"
)

// Conversion looks only at the words that the rules know.
func TestTheRulesKnowEveryReplacedName(t *testing.T) {
	set := rules.New()
	for name := range loadIndex().byCUDAName {
		if !set.Knows(name) {
			t.Errorf("%s has a helper, but is missing from names.toml", name)
		}
	}
}
