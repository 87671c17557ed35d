// Package suggest finds the word that a mistyped one was meant to be.
// It is plumbing that hipshift's packages share, not part of the stable API.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the choice closest to word, or "" if none is close.
func Nearest(word string, choices []string) string {
	best, bestDistance := "", max(2, len(word)/3)+1
	for _, choice := range choices {
		if max(len(word)-len(choice), len(choice)-len(word)) >= bestDistance {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(choice)); d < bestDistance {
			best, bestDistance = choice, d
		}
	}
	return best
}

// Hint returns the end of an error message about word: "; did you mean X?", or "".
func Hint(word string, choices []string) string {
	if nearest := Nearest(word, choices); nearest != "" {
		return "; did you mean " + nearest + "?"
	}
	return ""
}
