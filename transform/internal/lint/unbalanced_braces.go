package lint

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/units"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "unbalanced-braces",
		Severity: source.Error,
		Summary:  "A branch that a ROCm build takes opens or closes a brace that the others do not.",
		Why: `An #endif that is a line too early or too late does no harm as long as every build takes the other branch.
For the release or target that takes this one, the file's braces do not match, and it does not compile.
It is reported for a condition inside a function, class or namespace, where the other conditions of the file do not make up for it.`,
		Bad: `__device__ int pick(int n) {
  if (n > 0) {
#ifdef __HIP_PLATFORM_AMD__
    n *= 2;
#else
    n *= 4;
  }
#endif
  return n;
}`,
		Good: `__device__ int pick(int n) {
  if (n > 0) {
#ifdef __HIP_PLATFORM_AMD__
    n *= 2;
#else
    n *= 4;
#endif
  }
  return n;
}`,
	},
	Cue:   func(f *syntax.File, s *units.Summary) bool { return len(unevenGroups(s, bracesByBranch(f, s))) > 0 },
	Check: checkBraces,
})

// bracesByBranch returns how many more braces each branch opens than it closes, outside the branches in it.
func bracesByBranch(f *syntax.File, s *units.Summary) []int32 {
	opened, before, branch := make([]int32, s.Branches), int32(0), preproc.Branch(0)
	for n, directive := range f.Directives {
		opened[branch] += directive.Braces - before
		before, branch = directive.Braces, s.Steps[n].After
	}
	opened[branch] += f.Braces - before
	return opened
}

// unevenGroups returns the first step of each group whose branches differ in that number.
func unevenGroups(s *units.Summary, opened []int32) (groups []int) {
	for n, step := range s.Steps {
		if step.Op != preproc.If || n == s.GuardStep() {
			continue
		}
		_, hasElse := s.Tests(n)
		uneven := !hasElse && opened[step.After] != 0
		for next := int(step.Next); next < len(s.Steps) && s.Steps[next].Op != preproc.Endif; next = int(s.Steps[next].Next) {
			uneven = uneven || opened[s.Steps[next].After] != opened[step.After]
		}
		if uneven {
			groups = append(groups, n)
		}
	}
	return groups
}

func checkBraces(p *Pass) {
	opened, file := bracesByBranch(p.File.File, p.Node.Summary), p.Node
	unbalanced := func(unit *units.Unit) matrix.Set { return whereUnbalanced(unit, file, opened) }
	groups := unevenGroups(p.Node.Summary, opened)
	// A template's own branches may open and close braces too. And a number, such as that of dimensions, may have a value that no build gives it.
	if p.IsTemplate || slices.ContainsFunc(groups, p.comparesOwnNumber) {
		return
	}
	for _, group := range groups {
		// At the top of a file, a brace may be left open for another file to close.
		if directive := p.Directives[group]; directive.Braces > 0 {
			p.Report(directive.Operands(), "the branches of this condition open and close different numbers of braces, and on ROCm the file's braces do not match",
				"move the #else or #endif, or the brace, so that each branch closes what it opens").OnlyIf(unbalanced).Cause = "braces"
		}
	}
}

func (p *Pass) comparesOwnNumber(group int) bool {
	condition := p.Node.Steps[group].Condition
	for n := 1; n < len(condition); n++ {
		if slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, condition[n]) && len(p.Graph().Definitions(condition[n-1])) > 0 {
			return true
		}
	}
	return false
}

// whereUnbalanced returns the configurations in which a file surely opens more or fewer braces than it closes.
// A file that is included again under other macros takes other branches, so each reading counts by itself.
func whereUnbalanced(unit *units.Unit, file *units.File, opened []int32) (in matrix.Set) {
	for n := range unit.Visits {
		if unit.Visits[n].File == file {
			in = in.Or(whereReadingIsUnbalanced(unit, unit.Visits[n].Branches, opened))
		}
	}
	return in
}

func whereReadingIsUnbalanced(unit *units.Unit, branches []matrix.Activity, opened []int32) (in matrix.Set) {
	sums, unsure := make([]int32, len(unit.Model.Matrix.Configs)), matrix.Set{}
	for branch, count := range opened {
		if count == 0 {
			continue
		}
		active := branches[branch]
		unsure = unsure.Or(active.Possible.Minus(active.Sure))
		for config := range sums {
			if active.Sure.Has(config) {
				sums[config] += count
			}
		}
	}
	for config, sum := range sums {
		if sum != 0 && !unsure.Has(config) {
			in.Add(config)
		}
	}
	return in
}
