package buildfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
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

// mayHaveLadder reports whether a line looks like a case or an elif on the ROCm version.
func mayHaveLadder(p *pass) bool {
	for line := range p.amdLines() {
		hasVersion := mayNameVersion(line)
		isTag := strings.Contains(line, "rocm") && eval.LeadingVersion(line[strings.LastIndex(line, "rocm"):]) != 0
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
	const unheardOf rules.Version = 99_00_00 // ROCm 99
	future := s.In(eval.Situation{OnROCm: true, Release: rules.Release{Version: unheardOf, HIP: unheardOf}, DefaultOptions: true})
	provided := providedFor(s)
	for _, chain := range s.Chains {
		if chain.HasElse || slices.ContainsFunc(chain.Branches, func(b *eval.Branch) bool { return future.Holds(b.Test) != eval.No }) {
			continue
		}
		if variable := pickedBy(s, chain, provided); variable != "" {
			p.report(chain.Head,
				fmt.Sprintf("this picks %s by listing ROCm versions, so the next release gets no value", variable),
				"add a last branch for all later releases, or one that stops with a message")
		}
	}
}

// providedFor returns the variables that may safely be unset: the script tests them, or reads them with a default.
func providedFor(s *eval.Script) map[string]bool {
	provided := map[string]bool{}
	for _, c := range s.Comparisons {
		if c.Operator == eval.IsSet || c.Operator == eval.Equal && c.Right.Text == "" {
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

// pickedBy returns a variable that is set in two branches for single releases and nowhere outside the chain, or "".
func pickedBy(s *eval.Script, chain *eval.Chain, provided map[string]bool) string {
	writes, branches := map[string]int{}, map[string]int{}
	var picked []string
	for _, branch := range chain.Branches {
		forOneRelease, set := listsVersion(s, branch.Test), map[string]bool{}
		for _, statement := range branch.Statements {
			variable := statement.Variable
			writes[variable]++
			picks := statement.Effect == eval.Set && !statement.Keyed || statement.Effect == eval.Return
			if forOneRelease && picks && variable != "" && !set[variable] {
				if set[variable], branches[variable] = true, branches[variable]+1; branches[variable] == 2 {
					picked = append(picked, variable)
				}
			}
		}
	}
	for _, variable := range picked {
		if writes[variable] == len(s.Writers(variable)) && !provided[variable] {
			return variable
		}
	}
	return ""
}

// listsVersion reports whether a test asks for one release, as against a range.
func listsVersion(s *eval.Script, c *eval.Condition) bool {
	if c.Operator == eval.And || c.Operator == eval.Or {
		return slices.ContainsFunc(c.Parts, func(part *eval.Condition) bool { return listsVersion(s, part) })
	}
	return c.Operator == eval.Equal && s.TestsVersion(c)
}
