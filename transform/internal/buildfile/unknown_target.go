package buildfile

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/hipshift/hipshift/transform/internal/source"
)

func init() {
	register(rule{
		page: source.Rule{
			Name:     "unknown-target",
			Severity: source.Warning,
			Summary:  "A list of GPU targets has a name that is no AMDGPU target.",
			Why: "The compiler rejects a target that it does not know, and a misspelt one in a table never matches a GPU. " +
				"Prefixes and patterns, such as `gfx94` and `gfx11*`, are not targets and give no finding.\n\n" +
				"It is a warning because the target may be newer than hipshift; a rule file can add it. " +
				"`hipshift targets` prints a list to paste. `--fix` mends only the case of a letter.",
			Language: "cmake",
			Bad:      `set(GPU_TARGETS "gfx908;gfx90A;gfx924")`,
			Good:     `set(GPU_TARGETS "gfx908;gfx90a;gfx942")`,
		},
		checkFile: checkUnknownTargets,
	})
}

func checkUnknownTargets(p *pass) {
	nearest := map[string]string{}
	for _, list := range p.targetLists() {
		for _, m := range list.mentions {
			if m.known {
				continue
			}
			s := p.statementOf(list, m)
			if s == nil {
				continue
			}
			if nearest[m.name] == "" {
				nearest[m.name] = p.nearestTarget(m.name)
			}
			at, meant := source.Span{Start: m.Start, End: m.Start + len(m.name)}, nearest[m.name]
			finding := p.report(at, m.name+" is not a known AMDGPU target",
				fmt.Sprintf("the nearest is %s; if %s is new, add it with a rule file", meant, m.name))
			if strings.EqualFold(meant, m.name) {
				finding.Help = fmt.Sprintf("write %s; targets are in lower case", meant)
				if list.option.ChoosesTargets() || p.script().SetsTargets(s) {
					finding.Fix = []source.Edit{{Span: finding.Span, Text: meant}}
				}
			}
		}
	}
}

// nearestTarget prefers, among equally near ones, a target that AMD supports and then one with the same characters.
func (p *pass) nearestTarget(word string) (nearest string) {
	word = strings.ToLower(word)
	best := 0
	for _, candidate := range p.targetNames() {
		distance := levenshtein.ComputeDistance(word, candidate)
		if distance == 2 && isSwap(word, candidate) {
			distance = 1
		}
		target, _ := p.Rules.Target(candidate)
		cost := 4*distance + 2*int(bit(target.SupportedSince == 0 || target.SupportedLast != 0)) + int(bit(!isSwap(word, candidate)))
		if nearest == "" || cost < best {
			nearest, best = candidate, cost
		}
	}
	return nearest
}

// isSwap reports whether two neighbouring characters of a have changed places in b.
func isSwap(a, b string) bool {
	for i := 1; i < len(a) && len(a) == len(b); i++ {
		if a[i-1] != b[i-1] {
			return a[i-1] == b[i] && a[i] == b[i-1] && a[i+1:] == b[i+1:]
		}
	}
	return false
}
