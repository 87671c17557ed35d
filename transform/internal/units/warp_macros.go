package units

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/preproc"
)

// HasWarpSizeMacros reports whether MayReadWarpSize holds for any macro. It needs a [Model].
func (g *Graph) HasWarpSizeMacros() bool { return len(g.warpSizeMacros()) > 0 }

// MayReadWarpSize reports whether some definition of a macro has warpSize, itself or through other macros. It needs a [Model].
func (g *Graph) MayReadWarpSize(macro string) bool { return g.warpSizeMacros()[macro] }

func (g *Graph) findWarpSizeMacros() map[string]bool {
	found := map[string]bool{}
	var pending []string
	for name, facts := range g.macros {
		if slices.ContainsFunc(facts.definitions, func(m *preproc.Macro) bool { return strings.Contains(m.Text, "warpSize") }) {
			found[name], pending = true, append(pending, name)
		}
	}
	if len(pending) == 0 {
		return nil
	}
	for users := g.macroUsers(); len(pending) > 0; pending = pending[1:] {
		for _, user := range users[pending[0]] {
			if !found[user] {
				found[user], pending = true, append(pending, user)
			}
		}
	}
	return found
}

// macroUsers returns, for each macro, those whose definitions name it.
func (g *Graph) macroUsers() map[string][]string {
	users := map[string][]string{}
	for name, facts := range g.macros {
		for _, macro := range facts.definitions {
			for _, word := range macro.Body() {
				if g.macros[word] != nil {
					users[word] = append(users[word], name)
				}
			}
		}
	}
	return users
}
