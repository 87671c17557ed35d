package buildfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

func init() {
	register(rule{
		page: source.Rule{
			Name:     "closed-version-ladder",
			Severity: source.Warning,
			Summary:  "A chain of tests picks a value by listing ROCm versions, and has no last branch.",
			Why: "The next release matches no branch, so the variable stays unset and the build fails somewhere else. " +
				"Let the last branch take every later release, or make it stop with a message.\n\n" +
				"A single test for one release is fine, and so is a variable that has a default or is tested afterwards.",
			Language: "sh",
			Bad:      "case $ROCM_VERSION in\n  6.3) LIBDIR=lib64 ;;\n  6.4) LIBDIR=lib ;;\nesac",
			Good:     "case $ROCM_VERSION in\n  6.3) LIBDIR=lib64 ;;\n  *) LIBDIR=lib ;;\nesac",
		},
		checkFile: checkVersionLadders,
	})
}

func mayHaveLadder(p *pass) bool {
	for line := range p.amdLines() {
		hasVersion := mayNameVersion(line)
		isTag := strings.Contains(line, "rocm") && leadingVersion(line[strings.LastIndex(line, "rocm"):]) != 0
		switch {
		case p.Language == outline.Python && !strings.Contains(line, "elif"):
			if strings.Contains(line, ":") && (hasVersion && strings.HasPrefix(line, "match ") || isTag && strings.HasPrefix(line, "case ")) {
				return true
			}
		case hasVersion && strings.Contains(line, "case "), isTag && strings.Contains(line, ")") && !strings.Contains(line, "("):
			return true
		case (hasVersion || isTag) && containsAny(line, "elif", "elseif", "else if") && strings.ContainsAny(line, "0123456789") &&
			containsAny(line, "==", " = ", "=~", "eq", "matches", " in ", "startswith"):
			return true
		}
	}
	return false
}

func checkVersionLadders(p *pass) {
	if !mayHaveLadder(p) {
		return
	}
	s := p.script()
	const unheardOf = 99 * majorStep
	future := s.in(situation{onROCm: true, release: rules.Release{Version: unheardOf, HIP: unheardOf}, defaults: true})
	provided := s.providedFor()
	for _, chain := range s.Chains {
		if chain.HasElse || slices.ContainsFunc(chain.Branches, func(b *outline.Branch) bool { return future.holds(b.Test) != no }) {
			continue
		}
		if variable := s.pickedBy(chain, provided); variable != "" {
			p.report(chain.Head,
				fmt.Sprintf("this picks %s by listing ROCm versions, so the next release gets no value", variable),
				"add a last branch for all later releases, or one that stops with a message")
		}
	}
}

// providedFor returns the variables that the script is prepared to find unset.
func (s *script) providedFor() map[string]bool {
	provided := map[string]bool{}
	for _, c := range s.Comparisons {
		if c.Operator == outline.IsSet || c.Operator == outline.Equal && c.Right.Text == "" {
			provided[c.Left.Text] = true
		}
	}
	for _, statement := range s.Statements {
		for _, read := range statement.Reads {
			provided[read.Name] = provided[read.Name] || read.HasFallback
		}
	}
	return provided
}

// pickedBy returns a variable that branches for listed versions set, and that nothing outside the chain does.
func (s *script) pickedBy(chain *outline.Chain, provided map[string]bool) string {
	writes, rungs := map[string]int{}, map[string]int{}
	var picked []string
	for _, branch := range chain.Branches {
		isRung, set := s.listsVersion(branch.Test), map[string]bool{}
		for _, statement := range branch.Statements {
			variable := statement.Variable
			writes[variable]++
			picks := statement.Effect == outline.Set && !statement.Keyed || statement.Effect == outline.Return
			if isRung && picks && variable != "" && !set[variable] {
				if set[variable], rungs[variable] = true, rungs[variable]+1; rungs[variable] == 2 {
					picked = append(picked, variable)
				}
			}
		}
	}
	for _, variable := range picked {
		if writes[variable] == len(s.writers[variable]) && !provided[variable] {
			return variable
		}
	}
	return ""
}

func (s *script) listsVersion(c *outline.Condition) bool {
	if c.Operator == outline.And || c.Operator == outline.Or {
		return slices.ContainsFunc(c.Parts, s.listsVersion)
	}
	return c.Operator == outline.Equal && s.meaningOf(c).version != nil
}
